"""The version of the home's layout."""

from legal_assets.core.atomic import write_json
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.files.json_files import read_json

FORMAT_VERSION = 1


def ensure_format(home: Home) -> None:
    """Stamp a new home, and refuse one that this release cannot read."""
    stamp = home.root / "format.json"
    if not stamp.exists():
        if home.database.exists() and not home.database.is_symlink():
            raise ConfigError(f"{home.database} was not made by legal-assets. Choose another --home.")
        write_json(stamp, {"format_version": FORMAT_VERSION})
    found = read_json(stamp)["format_version"]
    if found > FORMAT_VERSION:
        raise ConfigError(
            f"The home {home.root} has format {found}, and this release reads up to {FORMAT_VERSION}. "
            "Upgrade legal-assets."
        )
