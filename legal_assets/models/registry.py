"""From a model's name to its back end."""

import difflib
import pkgutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from legal_assets.core.bundled import RESOURCES
from legal_assets.core.errors import ConfigError, unknown_name
from legal_assets.core.home import Home
from legal_assets.models.additions import additions
from legal_assets.models.base import Backend, ModelSpec
from legal_assets.models.model_file import ENDPOINT, FILE_NAME, Entry, read_entries
from legal_assets.models.own.addresses import without_query_values
from legal_assets.models.own.callables import PASSED, function_spec, named_apart

ENTRY_POINT_GROUP = "legal_assets.backends"

_BUILT_IN = {
    "baseline": "legal_assets.models.baselines:Baseline",
    "hf": "legal_assets.models.hf.backend:HuggingFace",
    "openai": "legal_assets.models.openai.backend:OpenAICompatible",
    "vllm": "legal_assets.models.vllm.backend:Vllm",
    "python": "legal_assets.models.own.function:OwnFunction",
    "predictions": "legal_assets.models.own.predictions:Predictions",
    "http": "legal_assets.models.own.http:JsonEndpoint",
}
_TAKE_FOLDERS = ("hf", "vllm", "ner")
# These look for their target from the folder in which it was named, which they get as the setting `folder`.
_TAKE_RELATIVE_TARGETS = ("python", "predictions")
_BUNDLED_FILE = RESOURCES / FILE_NAME


@cache
def backends() -> dict[str, str]:
    added = {name: target for each in additions() for name, target in each.backends.items()}
    return {entry.name: entry.value for entry in entry_points(group=ENTRY_POINT_GROUP)} | _BUILT_IN | added


def resolve_models(names: Iterable[object], home: Home) -> list[ModelSpec]:
    return named_apart([resolve_model(name, home) for name in names])


def resolve_model(name: object, home: Home) -> ModelSpec:
    """What a name means when the user types it now, in this working directory."""
    if callable(name):
        return function_spec(name)
    if not isinstance(name, str):
        raise ConfigError(f"A model is a function, or is named by a text such as 'openai:NAME', not by {name!r}.")
    remembered = _remembered(name, home)
    if remembered and (remembered.variant or PASSED in remembered.settings):
        return _reread(remembered, home) or _without_entry(remembered)
    if name.partition(":")[0] in backends() and not name.startswith(ENDPOINT):
        spec = spec_of(name, Entry(model=name), Path.cwd())
    else:
        defined = _from_file(name, Path.cwd() / FILE_NAME, home) or _from_file(name, home.root / FILE_NAME, home)
        if defined:
            return defined
        bundled = _entries(_BUNDLED_FILE).get(name)
        if remembered and (remembered.defined_in or not bundled):
            return _reread(remembered, home) or _without_entry(remembered)
        if not bundled and not name.startswith(ENDPOINT):
            raise _unknown_model(name, home)
        # The sample's sheets lie beside the bundled file. Weights are looked for where the user works.
        has_own_file = bundled and bundled.model.partition(":")[0] in _TAKE_RELATIVE_TARGETS
        spec = spec_of(name, bundled or Entry(model=name), RESOURCES if has_own_file else Path.cwd())
    # A folder that was found from another working directory must not turn into a Hub id.
    if remembered and spec.backend in _TAKE_FOLDERS and not Path(spec.target).is_dir():
        return replace(spec, target=remembered.target) if Path(remembered.target).is_dir() else spec
    return spec


def recall_model(name: str, home: Home) -> ModelSpec:
    """What a name meant when it was last run, whatever the working directory is now. An edited entry counts."""
    remembered = _remembered(name, home)
    if remembered is None:
        return resolve_model(name, home)
    return _reread(remembered, home) or _without_entry(remembered)


def remember_model(spec: ModelSpec, home: Home) -> None:
    with home.editing("models") as models:
        if spec.name in models and models[spec.name].get("variant") != spec.variant:
            raise ConfigError(f"The name {spec.name} belongs to another model of this home. Choose another --variant.")
        models[spec.name] = asdict(spec)
        if spec.backend == "http":
            models[spec.name]["settings"]["url"] = without_query_values(str(spec.settings["url"]))


def known_models(home: Home) -> list[str]:
    """The models that the Dagster UI offers, besides the baselines: those run before, and the user's own entries."""
    names = list(home.recall("models"))
    for folder in (home.root, Path.cwd()):
        # A broken file is reported when one of its names is used. It must not stop other models.
        with suppress(ConfigError):
            names += _entries(folder / FILE_NAME)
    return list(dict.fromkeys(names))


def is_defined_by_files(identity: Mapping[str, Any]) -> bool:
    """Whether a stored identity is that of a user's own system, other than a function that was passed in memory."""
    return identity["backend"] in ("predictions", "http") or "function" in identity["settings"]


def backend_class(name: str) -> type[Backend]:
    if name not in backends():
        raise unknown_name("back end", name, backends())
    found: type[Backend] = pkgutil.resolve_name(backends()[name])
    return found


def open_backend(spec: ModelSpec, home: Home) -> Backend:
    return backend_class(spec.backend)(spec, home)


def _remembered(name: str, home: Home) -> ModelSpec | None:
    fields = home.recall("models").get(name)
    return ModelSpec(**fields) if fields else None


def _reread(remembered: ModelSpec, home: Home) -> ModelSpec | None:
    name = remembered.base_name
    if (":" in name and not name.startswith(ENDPOINT)) or name in backends():
        return None
    in_own_file = remembered.defined_in and _from_file(name, home.root / remembered.defined_in, home)
    found = in_own_file or _from_file(name, home.root / FILE_NAME, home)
    return found.as_variant(remembered.variant) if found else None


def _without_entry(remembered: ModelSpec) -> ModelSpec:
    """Automation may pay for a model only while its entry in models.yaml says so."""
    return replace(remembered, auto_spend=False)


def _entries(path: Path) -> dict[str, Entry]:
    return read_entries(path, backends(), _TAKE_FOLDERS)


def _from_file(name: str, path: Path, home: Home) -> ModelSpec | None:
    entry = None if ":" in name else _entries(path).get(name)
    if name.startswith(ENDPOINT):
        entry = _endpoint_entry(name, path)
    if entry is None:
        return None
    # Only the bundled entries fall back on the Hub. A user's folder may hold other weights than the Hub has.
    if entry.folder and not (path.parent / Path(entry.folder).expanduser()).is_dir():
        raise ConfigError(f"The folder {entry.folder} of {name} in {path} does not exist. Mend or remove `folder`.")
    # The home's own file is remembered by a relative path, so that the home can move.
    return replace(spec_of(name, entry, path.parent), defined_in=FILE_NAME if path.parent == home.root else str(path))


def _endpoint_entry(name: str, path: Path) -> Entry | None:
    endpoints = {key: entry for key, entry in _entries(path).items() if entry.model.startswith(ENDPOINT)}
    if named := endpoints.get(name) or endpoints.get(name.removeprefix(ENDPOINT)):
        return named
    keys = [key for key, entry in endpoints.items() if entry.model == name]
    if len(keys) > 1:
        raise ConfigError(f"{path} has several entries for {name}. Name one of them: {', '.join(keys)}.")
    return endpoints[keys[0]] if keys else None


def spec_of(name: str, entry: Entry, named_in: Path) -> ModelSpec:
    backend, _, target = entry.model.partition(":")
    settings = dict(entry.settings or {})
    if backend in _TAKE_FOLDERS:
        folders = (named_in / Path(each).expanduser() for each in (entry.folder, target) if each)
        target = next((str(folder) for folder in folders if folder.is_dir()), target)
    elif backend in _TAKE_RELATIVE_TARGETS:
        settings.setdefault("folder", str(named_in))
    return ModelSpec(name, backend, target, settings, entry.auto_spend, options=entry.options or {})


def _unknown_model(name: str, home: Home) -> ConfigError:
    backend, colon, _ = name.partition(":")
    if colon:
        return unknown_name("back end", backend, backends())
    names = sorted({*known_models(home), *_entries(_BUNDLED_FILE)})
    if "/" in name:
        hint = f"Did you mean 'hf:{name}'?"
    elif close := difflib.get_close_matches(name, [*names, *backends()], n=1):
        hint = f"Did you mean {close[0]!r}?"
    else:
        hint = f"Give one, as in 'openai:{name}', or choose from: {', '.join(names)}."
    return ConfigError(f"The model {name!r} is in no {FILE_NAME} and names no back end. {hint}")
