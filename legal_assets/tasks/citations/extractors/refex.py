"""`refex`: the regular expressions of the package legal-reference-extraction."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from importlib.metadata import version
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import Field

from legal_assets.core import versions
from legal_assets.core.errors import ConfigError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.processes import Processes, usable_cores
from legal_assets.core.records import Request, Response
from legal_assets.models.base import NOT_SENT, Identity, ModelSpec, Settings, parse_settings
from legal_assets.models.own.user_code import files_hash, files_in
from legal_assets.tasks.citations.extractors.base import Extractor
from legal_assets.tasks.citations.extractors.results import refex_record

_PACKAGE = "legal-reference-extraction"
# About a second's work, which is what starting the workers costs.
_CHARACTERS_FOR_WORKERS = 1_500_000
_REQUESTS_PER_CHUNK = 4


class RefexSettings(Settings):
    # Processes for a large job. Unset, one for each core.
    workers: int | None = Field(None, ge=1)


class Refex(Extractor):
    def __init__(self, spec: ModelSpec, home: Home) -> None:
        super().__init__(spec, home)
        self._worker_count = parse_settings(RefexSettings, spec).workers or usable_cores()
        if spec.target:
            raise ConfigError(f"The model refex takes nothing after its name, but got {spec.target!r}.")
        self._extractor: Any = None
        self._workers: Processes[Sequence[Request], list[Response]] | None = None
        self._characters = 0

    @cached_property
    def _identity(self) -> Identity:
        # Hashed, because whoever works on refex itself edits it without raising its version.
        (folder,) = find_spec("refex").submodule_search_locations  # type: ignore[union-attr, misc]
        code = fingerprint(files_hash(files_in(Path(folder))), versions.EXTRACTORS.value)
        return Identity("refex", f"{version(_PACKAGE)}+{code[:12]}")

    def destination(self) -> str:
        return NOT_SENT

    def identity(self) -> Identity:
        return self._identity

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        self._characters += sum(len(request.question) for request in requests)
        if self._worker_count == 1 or self._characters < _CHARACTERS_FOR_WORKERS:
            return super().answer(requests)
        if self._workers is None:
            self._workers = Processes(self.spec.name, self._worker_count, partial(_responder, self.spec, self.home))
        starts = range(0, len(requests), _REQUESTS_PER_CHUNK)
        chunks = (requests[start : start + _REQUESTS_PER_CHUNK] for start in starts)
        return enumerate(chain.from_iterable(self._workers.map(chunks)))

    def close(self) -> None:
        if self._workers:
            self._workers.close()
        self._workers, self._characters = None, 0

    def load(self) -> None:
        if self._extractor is None:
            from refex.orchestrator import CitationExtractor

            # It remarks on most documents, which would bury every other message.
            logging.getLogger("refex").setLevel(logging.ERROR)
            self._extractor = CitationExtractor()
            self._extractor.extract("§ 1 BGB; BGH, I ZR 1/10", fmt="plain")  # Its patterns compile on first use.

    def extract(self, request: Request) -> Any:
        if request.extra["format"] == "plain":
            return self._extractor.extract(request.question, fmt="plain")
        from refex.document import make_document, map_span_to_raw

        document = make_document(request.question, fmt=request.extra["format"])
        result = self._extractor.extract(document)
        for found in (result.citations, result.relations):
            found[:] = [replace(each, span=each.span and map_span_to_raw(each.span, document)) for each in found]
        return result

    def as_record(self, result: Any) -> dict[str, Any]:
        return refex_record(result)


def _responder(spec: ModelSpec, home: Home) -> Callable[[Sequence[Request]], list[Response]]:
    extractor = Refex(spec, home)
    extractor.load()
    return lambda requests: list(map(extractor.respond, requests))
