"""File names that are not UTF-8, as a zip archive from Windows leaves them. No table can store such a path."""

import os
from contextlib import suppress
from pathlib import Path

from legal_assets.core.hashing import fingerprint
from legal_assets.files.encodings import UnknownEncodingError, encoding_of_sample


def is_storable(path: Path | str) -> bool:
    return not any("\ud800" <= character <= "\udfff" for character in str(path))


def storable_path(path: Path, links: Path) -> Path:
    """The path itself, or a link to it under `links`. The link keeps the folder's name, which can tell the task."""
    if is_storable(path):
        return path
    link = links / fingerprint(str(path))[:12] / _repaired(path.parent.name) / _repaired(path.name)
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(path)
    return link


def _repaired(name: str) -> str:
    raw = os.fsencode(name)
    try:
        return raw.decode("utf-8" if is_storable(name) else encoding_of_sample(raw), "replace")
    except UnknownEncodingError:
        return raw.decode("utf-8", "replace")
