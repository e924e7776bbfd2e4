"""Adding an entry to the home's `models.yaml`, with the comments and entries that it has left as they are."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from legal_assets.core.atomic import replacing
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.files.text import read_text
from legal_assets.models.model_file import FILE_NAME, read_entries
from legal_assets.models.registry import backends, open_backend, remember_model, resolve_model


def add_entry(home: Home, name: str, model: str, settings: Mapping[str, Any], *, auto_spend: bool) -> Path:
    """Add or replace it, and return the file's path. An entry that cannot be used changes nothing."""
    found = resolve_model(model, home)
    spec = replace(
        found, name=name, settings={**found.settings, **settings}, auto_spend=auto_spend, defined_in=FILE_NAME
    )
    entry = {
        "model": f"{spec.backend}:{spec.target}".removesuffix(":"),
        "auto_spend": auto_spend,
        "settings": spec.settings,
    }
    path, yaml = home.root / FILE_NAME, YAML()
    yaml.preserve_quotes = True
    with home.lock("models-file"):
        read_entries(path, backends(), backends())  # A fault that the file already has is reported with its line.
        content = (yaml.load(read_text(path)) if path.exists() else None) or {}
        content["models"] = content.get("models") or {}
        content["models"][name] = {key: value for key, value in entry.items() if value}
        with replacing(path) as scratch:
            yaml.dump(content, scratch)
            try:
                read_entries(scratch, backends(), backends())
            except ConfigError as error:
                raise ConfigError(str(error).replace(str(scratch), str(path))) from None
            open_backend(spec, home)
            # Automation takes an entry that was never named for an order to run it on all data.
            remember_model(spec, home)
    return path
