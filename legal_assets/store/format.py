"""The version of the home's layout."""

import json
from pathlib import Path

from legal_assets.core.atomic import write_json
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.store.migrations import MIGRATIONS

FORMAT_VERSION = 2


def ensure_format(home: Home) -> None:
    """Stamp a new home, migrate an older one, and refuse one that this release cannot read."""
    stamp = home.root / "format.json"
    if not stamp.exists():
        if home.database.exists() and not home.database.is_symlink():
            raise ConfigError(f"{home.database} was not made by legal-assets. Choose another --home.")
        write_json(stamp, {"format_version": FORMAT_VERSION})
    if _stamped(stamp) < FORMAT_VERSION:
        with home.lock("format"):
            for version in range(_stamped(stamp), FORMAT_VERSION):
                MIGRATIONS[version](home)
                write_json(stamp, {"format_version": version + 1})


def _stamped(stamp: Path) -> int:
    try:
        found = json.loads(stamp.read_bytes())["format_version"]
    except (ValueError, KeyError, TypeError):
        found = None
    if not isinstance(found, int) or found < 1:
        raise ConfigError(f"{stamp} names no format of legal-assets. Restore it, or choose another --home.")
    if found > FORMAT_VERSION:
        raise ConfigError(
            f"The home {stamp.parent} has format {found}, and this release reads up to {FORMAT_VERSION}. "
            "Upgrade legal-assets."
        )
    return found
