"""The cells of a table, made alike whichever format they come from."""

import math
import unicodedata
from datetime import datetime, time
from typing import Any

# The line or row on which a row starts, and its cells.
RawRow = tuple[int, list[Any]]

_STRAY = "\0\ufeff\u200b"


def cell_text(value: Any) -> str:
    """What a spreadsheet would show: `3` for 3.0, and nothing for a missing value."""
    if isinstance(value, str):
        for stray in _STRAY:
            value = value.replace(stray, "")
        return unicodedata.normalize("NFC", value).replace("\r\n", "\n").replace("\r", "\n").strip()
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float):
        # Spreadsheets keep 15 digits, and what lies beyond is rounding error.
        return f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time.min:
        return value.date().isoformat()
    return cell_text(str(value))


def clean_cell(value: Any) -> Any:
    """Text for a single value. Lists and objects stay what they are, with text inside."""
    if isinstance(value, list | tuple):
        return [clean_cell(each) for each in value]
    if isinstance(value, dict):
        return {cell_text(key): clean_cell(each) for key, each in value.items()}
    return cell_text(value)
