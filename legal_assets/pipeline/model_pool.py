"""The models of one process."""

from dataclasses import replace

from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.models.base import Backend, ModelSpec
from legal_assets.models.devices import Gpus
from legal_assets.models.registry import backend_class, open_backend, recall_model


def with_overrides(spec: ModelSpec, options: RunOptions) -> ModelSpec:
    """`--dtype` is for the local models of a call, so the others beside them pass over it."""
    overrides = dict(options.model_settings)
    if not backend_class(spec.backend).uses_gpu:
        overrides.pop("dtype", None)
    return replace(spec, settings={**spec.settings, **overrides})


class ModelPool:
    """Keeps back ends open across Dagster runs, so that a model loads once for all of its tasks."""

    def __init__(self, home: Home, gpus: Gpus | None = None) -> None:
        self._home = home
        self.gpus = gpus or Gpus()
        self._backends: dict[str, Backend] = {}

    def backend(self, model: str, options: RunOptions) -> Backend:
        spec = with_overrides(recall_model(model, self._home), options)
        key = fingerprint(spec)
        if key not in self._backends:
            self._backends[key] = open_backend(spec, self._home)
            self._backends[key].gpus = self.gpus
        return self._backends[key]

    def close(self) -> None:
        """Give back weights and devices. A back end loads them again if it is asked again."""
        for backend in self._backends.values():
            backend.close()
