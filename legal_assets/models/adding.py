"""Adding an entry to the home's `models.yaml`, with the comments and entries that it has left as they are."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from legal_assets.core.atomic import replacing
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.files.text import read_text
from legal_assets.models.model_file import FILE_NAME, read_entries
from legal_assets.models.registry import backends, open_backend, remember_model, resolve_model, spec_of


def add_entry(home: Home, name: str, model: str, settings: Mapping[str, Any], *, auto_spend: bool | None) -> Path:
    """Add it or change what is given, and return the file's path. An entry that cannot be used changes nothing."""
    found = resolve_model(model, home)
    path, yaml = home.root / FILE_NAME, YAML()
    yaml.preserve_quotes = True
    with home.lock("models-file"):
        # A fault that the file already has is reported with its line.
        earlier = read_entries(path, backends(), backends()).get(name)
        content = (yaml.load(read_text(path)) if path.exists() else None) or {}
        content["models"] = content.get("models") or {}
        target = f"{found.backend}:{found.target}".removesuffix(":")
        entry = content["models"].get(name)
        # A copy, because through an anchor another entry may share these mappings.
        entry = deepcopy(entry) if isinstance(entry, dict) else {}
        kept = entry.get("settings") or {}
        if earlier is None or earlier.model.partition(":")[0] != found.backend:
            kept = dict(found.settings)  # Those of another back end mean nothing to this one.
        elif earlier.model != target:
            _merge(kept, found.settings)
        if earlier and earlier.model != target:
            entry.pop("folder", None)  # It holds the other model's weights.
        _merge(kept, settings)
        auto_spend = entry.get("auto_spend") if auto_spend is None else auto_spend
        entry.update({"model": target, "auto_spend": auto_spend, "settings": kept})
        for key in [key for key, value in entry.items() if not value]:
            del entry[key]
        content["models"][name] = entry
        with replacing(path) as scratch:
            yaml.dump(content, scratch)
            try:
                written = read_entries(scratch, backends(), backends())[name]
            except ConfigError as error:
                raise ConfigError(str(error).replace(str(scratch), str(path))) from None
            spec = replace(spec_of(name, written, home.root), defined_in=FILE_NAME)
            open_backend(spec, home)
            # Automation takes an entry that was never named for an order to run it on all data.
            remember_model(spec, home)
    return path


def _merge(into: dict[str, Any], given: Mapping[str, Any]) -> None:
    for key, value in given.items():
        if isinstance(value, Mapping) and isinstance(into.get(key), dict):
            _merge(into[key], value)
        else:
            into[key] = value
