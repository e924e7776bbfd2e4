"""JSON and JSON Lines, told apart by content."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError
from legal_assets.files.text import read_text

_VALUE_START = re.compile(r"\S")


def _values(path: Path) -> Iterator[tuple[int, Any]]:
    text = read_text(path)
    decoder = json.JSONDecoder()
    position, line, counted = 0, 1, 0
    while start := _VALUE_START.search(text, position):
        line += text.count("\n", counted, start.start())
        counted = start.start()
        try:
            value, position = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise InputError(path, f"is not valid JSON, or is cut off ({error.msg})", error.lineno) from error
        yield line, value


def read_json(path: Path) -> Any:
    """The file's one JSON value."""
    values = [value for _, value in _values(path)]
    if len(values) != 1:
        raise InputError(path, f"holds {len(values)} JSON values where one is expected" if values else "is empty")
    return values[0]


def read_records(path: Path) -> Iterator[tuple[int, Any]]:
    """Each record of a JSON array or of JSON Lines, with the line on which its top-level value starts."""
    for line, value in _values(path):
        for record in value if isinstance(value, list) else [value]:
            yield line, record
