"""Content hashes, which decide what is computed again."""

import dataclasses
import hashlib
import json
from pathlib import Path


def fingerprint(*parts: object) -> str:
    """A 128-bit hash of JSON-like values and of dataclasses' compared fields, the same in every process."""
    encoded = json.dumps(parts, sort_keys=True, separators=(",", ":"), default=_plain)
    return hashlib.sha256(encoded.encode("ascii")).hexdigest()[:32]


def _plain(value: object) -> object:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.compare}
    if isinstance(value, Path):
        return str(value)
    raise TypeError(f"cannot fingerprint a {type(value).__name__}")


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
