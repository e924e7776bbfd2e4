"""A study file: data, models and the variants to run them in."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from legal_assets.core.errors import ConfigError, InputError
from legal_assets.files.yaml_files import YamlFile, read_yaml
from legal_assets.store import locations

# Other spellings of a key: those of the command line's flags.
_SYNONYMS = {"model": "models", "task": "tasks"}


class Study(BaseModel):
    """Keys that are not named here are options of `run` for every variant."""

    model_config = ConfigDict(frozen=True, extra="allow")

    max_cost: float | None = Field(default=None, ge=0)
    variants: dict[str, dict[str, Any] | None] = {}

    def calls(self) -> list[dict[str, Any]]:
        """For each variant, the arguments of `evaluate`. Without variants, the study is one plain call."""
        shared = self.model_extra or {}
        return [{**shared, **(its or {}), "variant": name} for name, its in self.variants.items()] or [dict(shared)]


def read_study(path: Path) -> Study:
    if not path.is_file():
        raise ConfigError(f"There is no study file {path}.")
    try:
        file = read_yaml(path)
        given = _arguments(file, file.value)
        if not isinstance(variants := given.get("variants") or {}, Mapping):
            raise file.error("`variants` gives each variant's name its options, as in `five: {fewshot: 5}`", "variants")
        given["variants"] = {str(name): _arguments(file, its or {}, "variants", name) for name, its in variants.items()}
        return file.validate(Study, given)
    except InputError as error:
        raise ConfigError(str(error)) from None


def _arguments(file: YamlFile, value: object, *place: str) -> dict[str, Any]:
    """With keys spelled as in Python, and paths that start from the study file."""
    if not isinstance(value, Mapping):
        raise file.error("must hold keys such as data, models and variants, or a variant's options", *place)
    names = (str(key).strip().lower().removeprefix("--").replace("-", "_") for key in value)
    given = {_SYNONYMS.get(name, name): inner for name, inner in zip(names, value.values(), strict=True)}
    if place and "max_cost" in given:
        raise file.error("a study has one cap, so max_cost stands at its top", *place)
    folder = file.path.absolute().parent
    if data := given.get("data"):
        listed = map(str, data if isinstance(data, list) else [data])
        given["data"] = [each if locations.is_remote(each) else folder / Path(each).expanduser() for each in listed]
    if prompt := given.get("prompt"):
        given["prompt"] = prompt if "{" in str(prompt) else folder / Path(str(prompt)).expanduser()
    return given
