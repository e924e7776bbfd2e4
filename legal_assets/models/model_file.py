"""Reading a `models.yaml`."""

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from pydantic import Field, JsonValue

from legal_assets.core.errors import ConfigError, InputError, unknown_name
from legal_assets.core.options import typed_options
from legal_assets.core.regexes import lazy_regex
from legal_assets.files.yaml_files import YamlFile, read_yaml
from legal_assets.models.base import Settings
from legal_assets.models.prompt_files import prompt_template

FILE_NAME = "models.yaml"
# A model of this kind is nothing but its entry, so the entry is also found by the model's name.
ENDPOINT = "http:"
_SECRET = lazy_regex(r"((\w+_)?api_?key|key|(hf_|access_)?token|secret|password|authorization)", re.IGNORECASE)


class Entry(Settings):
    # As on the command line, such as `hf:Qwen/Qwen2.5-72B-Instruct`.
    model: str
    # Weights to use instead, where this folder exists.
    folder: str | None = Field(default=None, min_length=1)
    auto_spend: bool = Field(default=False, strict=True)
    settings: dict[str, JsonValue] | None = None
    # Options of `run`, such as `system` or `samples`. `prompt` is a file beside this one, or a text with placeholders.
    options: dict[str, JsonValue] | None = None


class _File(Settings):
    models: dict[str, JsonValue] | None


def read_entries(path: Path, backends: Collection[str], take_folders: Collection[str]) -> dict[str, Entry]:
    """The entries by name; none if there is no such file. Each back end checks its own settings when it is opened."""
    if not path.exists():
        return {}
    try:
        file = read_yaml(path)
        if file.value is None:
            return {}
        if secret := next(_secret_places(file.value), None):
            cause = (
                f"{secret[-1]!r} cannot stand here. Keys come from the environment: name the variable in api_key_env"
            )
            raise file.error(cause, *secret)
        if not isinstance(file.value, Mapping) or "models" not in file.value:
            raise file.error("the entries must stand under a top-level key 'models'")
        listed = file.validate(_File, file.value).models or {}
        return {name: _entry(file, name, value, backends, take_folders) for name, value in listed.items()}
    except InputError as error:
        raise ConfigError(str(error)) from None


def _entry(file: YamlFile, name: str, value: object, backends: Collection[str], take_folders: Collection[str]) -> Entry:
    place = ("models", name)
    if name.startswith(ENDPOINT) and isinstance(value, Mapping):
        value = {"model": name, **value}
    elif ":" in name or name in backends or not name.strip():
        raise file.error(f"{name!r} cannot name an entry: it is empty, holds a colon or names a back end", *place)
    entry = file.validate(Entry, value if isinstance(value, Mapping) else {"model": value}, *place)
    backend = entry.model.partition(":")[0]
    if backend not in backends:
        raise file.error(str(unknown_name("back end", backend, backends)), *place, "model")
    if entry.folder and backend not in take_folders:
        raise file.error(f"the back end {backend!r} reads no folder", *place, "folder")
    return entry.model_copy(update={"options": _options(file, entry.options or {}, *place, "options")})


def _options(file: YamlFile, given: Mapping[str, JsonValue], *place: str) -> dict[str, JsonValue]:
    try:
        prompt = {"prompt": prompt_template(str(given["prompt"]), file.path.parent)} if given.get("prompt") else {}
        options = typed_options({**given, **prompt})
    except ConfigError as error:
        raise file.error(str(error), *place) from None
    if other := options.model_dump(exclude_defaults=True).keys() - options.shaping().keys():
        raise file.error(f"{min(other)!r} belongs to a run and not to a model", *place)
    return options.model_dump(mode="json", exclude_defaults=True)


def is_secret_name(name: str) -> bool:
    return bool(_SECRET.fullmatch(name))


def _secret_places(value: object, *place: str) -> Iterator[tuple[str, ...]]:
    if isinstance(value, Mapping):
        for key, inner in value.items():
            # An entry may be called anything.
            if place != ("models",) and is_secret_name(str(key)):
                yield (*place, key)
            yield from _secret_places(inner, *place, str(key))
