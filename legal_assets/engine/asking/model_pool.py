"""The models of one process."""

import shutil
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NoReturn

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Request
from legal_assets.engine.asking.answering import Answer, Send, answer_requests, ask_here, response_cache
from legal_assets.engine.asking.driver import Ask
from legal_assets.engine.asking.paying import attach_meter, refuse_unpriced
from legal_assets.models.base import Backend, ModelSpec
from legal_assets.models.devices import Gpus
from legal_assets.models.meter import Budget
from legal_assets.models.registry import backend_class, open_backend, recall_model
from legal_assets.store.partitions import Key
from legal_assets.store.response_cache import ResponseCache


def with_overrides(spec: ModelSpec, options: RunOptions) -> ModelSpec:
    """`--dtype` is for the local models of a call, so the others beside them pass over it."""
    overrides = dict(options.model_settings)
    if not backend_class(spec.backend).uses_gpu:
        overrides.pop("dtype", None)
    return replace(spec, settings={**spec.settings, **overrides})


def _refuse(backend: Backend, requests: Mapping[str, Request]) -> NoReturn:
    raise LegalAssetsError(f"{len(requests)} requests are not cached, and {backend.spec.name} may not be asked.")


class ModelPool:
    """Keeps back ends open, so that a model loads once for all of its tasks. Every request goes through `answer`."""

    def __init__(self, home: Home, gpus: Gpus | None = None, send: Send = ask_here) -> None:
        self._home = home
        self.gpus = gpus or Gpus()
        self._send = send
        # One cap for every model that is asked through this pool.
        self.budget = Budget()
        self._backends: dict[str, Backend] = {}
        # True where a sensor or a schedule asks, which may not pay for every model.
        self.unattended = False
        # False where the replies that an interrupted run got from a system with no revision are not to be used.
        self.resumes = True
        # The systems with no revision that were asked, by the name of their cache, and those that had one already.
        self._asked_afresh: set[str] = set()
        self.resumed: list[str] = []
        # For each result whose outputs were made through this pool, the counts of its requests.
        self.tallies: dict[Key, Mapping[str, float]] = {}
        # The same for each judge, over all the results that it graded.
        self.judge_tallies: dict[str, Counter[str]] = {}

    def backend(self, model: str, options: RunOptions) -> Backend:
        spec = with_overrides(recall_model(model, self._home), options)
        key = fingerprint(spec)
        if key not in self._backends:
            backend = attach_meter(open_backend(spec, self._home), self.budget)
            backend.gpus = self.gpus
            if not backend.is_versioned:
                backend.cache_scope = f"unfinished-{fingerprint(spec.name, backend.identity())}"
            self._backends[key] = backend
        return self._backends[key]

    def has_opened(self, model: str) -> bool:
        return any(backend.spec.name == model for backend in self._backends.values())

    def files(self) -> list[Path]:
        return [file for backend in self._backends.values() for file in backend.files()]

    def answer(
        self,
        backend: Backend,
        requests: Sequence[Request],
        *,
        use_cache: bool = True,
        not_from_cache: Collection[str] = (),
    ) -> list[Answer]:
        refuse_unpriced(backend)
        if backend.cache_scope and backend.cache_scope not in self._asked_afresh:
            self._asked_afresh.add(backend.cache_scope)
            if self.unattended or not self.resumes:
                self._drop_replies(backend.cache_scope)
            elif response_cache(backend).count():
                self.resumed.append(backend.spec.name)
        send = _refuse if self.unattended and not backend.may_run_unattended else self._send
        return answer_requests(
            backend,
            requests,
            use_cache=use_cache,
            not_from_cache=not_from_cache,
            send=send,
            may_improve=not self.unattended,
        )

    def asker(self, backend: Backend, *, use_cache: bool = True) -> Ask:
        return partial(self.answer, backend, use_cache=use_cache)

    @contextmanager
    def for_one_run(self) -> Iterator[None]:
        """The next run asks a system with no revision afresh, unless this one is interrupted or reaches its cap."""
        try:
            yield
        except Exception:
            self._end_run()
            raise
        self._end_run()

    def _end_run(self) -> None:
        while self._asked_afresh and not self.budget.is_reached:
            self._drop_replies(self._asked_afresh.pop())

    def _drop_replies(self, scope: str) -> None:
        shutil.rmtree(ResponseCache(self._home, scope).folder, ignore_errors=True)

    def close(self) -> None:
        """Give back weights and devices. A back end loads them again if it is asked again."""
        for backend in self._backends.values():
            backend.close()
