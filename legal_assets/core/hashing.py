"""Content hashes, which decide what is computed again."""

import dataclasses
import hashlib
import json
from pathlib import Path

# Marks a dataclass field that counts only where it is not empty, so that stored hashes without it still match.
HASHED_IF_SET = {"hashed_if_set": True}


def fingerprint(*parts: object) -> str:
    """A 128-bit hash of JSON-like values and of dataclasses' compared fields, the same in every process."""
    encoded = json.dumps(parts, sort_keys=True, separators=(",", ":"), default=_plain)
    return hashlib.sha256(encoded.encode("ascii")).hexdigest()[:32]


def _plain(value: object) -> object:
    if dataclasses.is_dataclass(value):
        compared = ((field, getattr(value, field.name)) for field in dataclasses.fields(value) if field.compare)
        return {field.name: its for field, its in compared if its or field.metadata != HASHED_IF_SET}
    if isinstance(value, Path):
        return str(value)
    raise TypeError(f"cannot fingerprint a {type(value).__name__}")


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
