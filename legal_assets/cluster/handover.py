"""Requests on their way to workers, and the responses on their way back: one folder in the shared home.

The requests lie in batches, and each worker takes the next free one under an OS lock. So a fast worker takes more of
them, and the batch of a worker that dies is free again at once, with the responses it already has.
"""

import json
import math
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from legal_assets.core.atomic import write_json
from legal_assets.core.errors import ConfigError, LegalAssetsError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.records import Request, Response, Status
from legal_assets.engine.asking.answering import response_cache
from legal_assets.engine.asking.paying import metered_answers
from legal_assets.models.base import Backend, ModelSpec
from legal_assets.models.conversation import plain_text
from legal_assets.store.garbage import HANDOVERS
from legal_assets.store.presence import Presence
from legal_assets.store.response_cache import ResponseLogs

_REQUESTS = TypeAdapter(dict[str, Request])
_ERRORS = {"configuration": ConfigError, "failure": LegalAssetsError}
_BATCHES_PER_WORKER = 4
# Each batch ends with a few requests that run alone, and a prefix is shared only within a batch.
_SMALL_BATCH = 256


@dataclass(frozen=True)
class Batch:
    folder: Path

    @property
    def requests(self) -> dict[str, Request]:
        return _REQUESTS.validate_json((self.folder / "requests.json").read_bytes())

    @property
    def responses(self) -> ResponseLogs:
        return ResponseLogs(self.folder)

    @property
    def is_done(self) -> bool:
        return (self.folder / "done").exists()


class Handover:
    def __init__(self, home: Home, name: str) -> None:
        self.home, self.name = home, name
        self._folder = home.root / HANDOVERS / name
        self._presence = Presence(home, HANDOVERS)

    @classmethod
    @contextmanager
    def opened(cls, backend: Backend, requests: Mapping[str, Request], workers: int) -> Iterator["Handover"]:
        """`requests` are by cache key."""
        handover = cls(backend.home, uuid.uuid4().hex)
        with handover._presence.holding(handover.name):
            try:
                handover._fill(backend, requests, workers)
                yield handover
            finally:
                handover._presence.remove(handover.name)
                shutil.rmtree(handover._folder, ignore_errors=True)

    def _fill(self, backend: Backend, requests: Mapping[str, Request], workers: int) -> None:
        spec = backend.spec_for_workers()
        model = {"spec": asdict(spec), "identity": asdict(backend.identity()), "requests": len(requests)}
        write_json(self._folder / "model.json", model | {"cache_scope": backend.cache_scope})
        # In prompt order, requests that share a prefix go to the same worker.
        keys = sorted(requests, key=lambda key: plain_text(requests[key]))
        each = max(1, min(_BATCHES_PER_WORKER, len(keys) // (workers * _SMALL_BATCH)))
        size = math.ceil(len(keys) / (workers * each))
        for start in range(0, len(keys), size):
            folder = self._folder / f"batch-{start:09}"
            folder.mkdir()
            batch = {key: requests[key] for key in keys[start : start + size]}
            (folder / "requests.json").write_bytes(_REQUESTS.dump_json(batch))

    @property
    def spec(self) -> ModelSpec:
        return ModelSpec(**json.loads((self._folder / "model.json").read_bytes())["spec"])

    @property
    def size(self) -> int:
        return int(json.loads((self._folder / "model.json").read_bytes())["requests"])

    @property
    def batches(self) -> list[Batch]:
        return [Batch(folder) for folder in sorted(self._folder.glob("batch-*"))]

    @property
    def is_wanted(self) -> bool:
        """False once the run that asked has ended or died, or a worker has met an error that all would meet."""
        return self._presence.is_alive(self.name) and not (self._folder / "error.json").exists()

    @property
    def needs_workers(self) -> bool:
        return self.is_wanted and not all(batch.is_done for batch in self.batches)

    def work_on(self, backend: Backend) -> int:
        """Answer free batches until there are none, and return how many requests that took."""
        model = json.loads((self._folder / "model.json").read_bytes())
        asked_for, backend.cache_scope = model["identity"], model["cache_scope"]
        if fingerprint(asked_for) != fingerprint(asdict(backend.identity())):
            raise ConfigError(
                f"A worker finds another {backend.spec.name} than the run asked for: {asdict(backend.identity())} "
                f"instead of {asked_for}. Give its revision and dtype in models.yaml."
            )
        answered = 0
        for batch in self.batches:
            if self.is_wanted:
                with suppress(Timeout), FileLock(batch.folder / "claim.lock", blocking=False):
                    answered += 0 if batch.is_done else self._answer(batch, backend)
        return answered

    def _answer(self, batch: Batch, backend: Backend) -> int:
        requests, answered = batch.requests, 0
        known = batch.responses.lookup(requests)
        missing = [key for key in requests if key not in known]
        with response_cache(backend).writer() as remember, batch.responses.writer() as hand_back:
            for position, response in metered_answers(backend, [requests[key] for key in missing]) if missing else ():
                if response.status is not Status.FAILED:
                    remember(missing[position], response, requests[missing[position]].origin)
                if not self.is_wanted:
                    return answered
                hand_back(missing[position], response)
                answered += 1
        (batch.folder / "done").touch()
        return answered

    def report(self, error: BaseException) -> None:
        """Stop all workers, and tell the run why."""
        if self.is_wanted:
            kind = next((name for name, kind in _ERRORS.items() if isinstance(error, kind)), None)
            cause = str(error) if kind else f"A worker failed: {error!r}"
            write_json(self._folder / "error.json", {"kind": kind or "failure", "cause": cause})

    def responses(self, keys: Mapping[str, Request]) -> dict[str, Response]:
        """Raises the error that a worker reported, if one did."""
        with suppress(FileNotFoundError):
            error = json.loads((self._folder / "error.json").read_bytes())
            raise _ERRORS[error["kind"]](error["cause"])
        return {key: response for batch in self.batches for key, response in batch.responses.lookup(keys).items()}
