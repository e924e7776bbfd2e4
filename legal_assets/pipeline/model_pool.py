"""The models of one process."""

from dataclasses import replace

from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.models.base import Backend
from legal_assets.models.registry import open_backend, recall_model


class ModelPool:
    """Keeps back ends open across Dagster runs, so that a model loads once for all of its tasks."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._backends: dict[str, Backend] = {}

    def backend(self, model: str, options: RunOptions) -> Backend:
        spec = recall_model(model, self._home)
        spec = replace(spec, settings={**spec.settings, **options.model_settings})
        key = fingerprint(spec)
        if key not in self._backends:
            self._backends[key] = open_backend(spec, self._home)
        return self._backends[key]

    def close(self) -> None:
        """Give back weights and devices. A back end loads them again if it is asked again."""
        for backend in self._backends.values():
            backend.close()
