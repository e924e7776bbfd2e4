"""Table cells that stay text, whatever a model wrote into them."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from typing import TextIO

from legal_assets.core.regexes import lazy_regex

# Apostrophes that are there already count too, so that removing one always gives the text back.
_FORMULA = lazy_regex(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_NUMBER = lazy_regex(r"-[0-9]+(\.[0-9]+)?")
_CONTROL = lazy_regex(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """The text with control characters spelled out, because a terminal would obey them."""
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)


def write_csv(file: TextIO, rows: Iterable[Sequence[object]]) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. Nested values are written as JSON."""
    line = io.StringIO()
    # The writer quotes a carriage return only if its own line ending has one.
    writer = csv.writer(line, lineterminator="\r\n")
    for row in rows:
        writer.writerow(map(_csv_cell, row))
        file.write(line.getvalue()[:-2] + "\n")
        line.seek(0)
        line.truncate()


def _csv_cell(value: object) -> object:
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return "'" + value
    return value
