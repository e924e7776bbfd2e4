"""The models of one process."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NoReturn

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Request
from legal_assets.engine.asking.answering import Answer, Send, answer_requests, ask_here
from legal_assets.engine.asking.driver import Ask
from legal_assets.engine.asking.paying import attach_meter, refuse_unpriced
from legal_assets.models.base import Backend, ModelSpec
from legal_assets.models.devices import Gpus
from legal_assets.models.meter import Budget
from legal_assets.models.registry import backend_class, open_backend, recall_model
from legal_assets.store.partitions import Key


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
        # For each result whose outputs were made through this pool, the counts of its requests.
        self.tallies: dict[Key, Mapping[str, float]] = {}
        # The same for each judge, over all the results that it graded.
        self.judge_tallies: dict[str, Counter[str]] = {}

    def backend(self, model: str, options: RunOptions) -> Backend:
        spec = with_overrides(recall_model(model, self._home), options)
        key = fingerprint(spec)
        if key not in self._backends:
            self._backends[key] = attach_meter(open_backend(spec, self._home), self.budget)
            self._backends[key].gpus = self.gpus
        return self._backends[key]

    def answer(
        self,
        backend: Backend,
        requests: Sequence[Request],
        *,
        use_cache: bool = True,
        not_from_cache: Collection[str] = (),
    ) -> list[Answer]:
        refuse_unpriced(backend)
        send = _refuse if self.unattended and not backend.may_run_unattended else self._send
        return answer_requests(backend, requests, use_cache=use_cache, not_from_cache=not_from_cache, send=send)

    def asker(self, backend: Backend, *, use_cache: bool = True) -> Ask:
        return partial(self.answer, backend, use_cache=use_cache)

    def close(self) -> None:
        """Give back weights and devices. A back end loads them again if it is asked again."""
        for backend in self._backends.values():
            backend.close()
