"""Arguments that several functions take."""

from pathlib import Path

from legal_assets.core.arguments import Location, Names, several, texts

__all__ = ["HomeArgument", "Location", "Names", "path_or_none", "several", "texts"]

HomeArgument = str | Path | None


def path_or_none(given: Location | None) -> Path | None:
    return None if given is None else Path(given).expanduser()
