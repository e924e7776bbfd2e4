"""From a model's name to its back end."""

import pkgutil
from dataclasses import asdict
from importlib.metadata import entry_points
from pathlib import Path

from legal_assets.core.errors import ConfigError, unknown_name
from legal_assets.core.home import Home
from legal_assets.models.base import Backend, ModelSpec

ENTRY_POINT_GROUP = "legal_assets.backends"

_BUILT_IN = {
    "baseline": "legal_assets.models.baselines:Baseline",
    "hf": "legal_assets.models.hf.backend:HuggingFace",
}
_TAKE_FOLDERS = ("hf",)


def backends() -> dict[str, str]:
    return {entry.name: entry.value for entry in entry_points(group=ENTRY_POINT_GROUP)} | _BUILT_IN


def resolve_model(name: str, home: Home) -> ModelSpec:
    """What a name means when the user types it now, in this working directory."""
    backend, _, target = name.partition(":")
    remembered = home.recall("models").get(name)
    if backend in _TAKE_FOLDERS and target and (folder := Path(target).expanduser()).is_dir():
        return ModelSpec(name, backend, str(folder.absolute()))
    if remembered:
        return ModelSpec(**remembered)
    if backend not in backends():
        if "/" in name and not target:
            raise ConfigError(f"The model {name!r} names no back end. Did you mean 'hf:{name}'?")
        raise unknown_name("back end", backend, backends())
    return ModelSpec(name, backend, target)


def recall_model(name: str, home: Home) -> ModelSpec:
    """What a name meant when it was last run, whatever the working directory is now."""
    remembered = home.recall("models").get(name)
    return ModelSpec(**remembered) if remembered else resolve_model(name, home)


def remember_model(spec: ModelSpec, home: Home) -> None:
    with home.editing("models") as models:
        models[spec.name] = asdict(spec)


def known_models(home: Home) -> list[str]:
    """The models that the Dagster UI offers, besides the baselines."""
    return list(home.recall("models"))


def open_backend(spec: ModelSpec, home: Home) -> Backend:
    if spec.backend not in backends():
        raise unknown_name("back end", spec.backend, backends())
    backend_class: type[Backend] = pkgutil.resolve_name(backends()[spec.backend])
    return backend_class(spec, home)
