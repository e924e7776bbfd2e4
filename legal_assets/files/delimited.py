"""CSV and TSV files. The caller tries each delimiter, because sniffers misjudge titles and commas in prose."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from legal_assets.core.errors import InputError
from legal_assets.files import limits
from legal_assets.files.cells import RawRow
from legal_assets.files.text import read_lines

DELIMITERS = ",;\t|"

csv.field_size_limit(limits.MAX_LINE_CHARACTERS)


def delimited_rows(
    path: Path, delimiter: str, *, strict: bool = False, quoted: bool = True, encoding: str | None = None
) -> Iterator[RawRow]:
    # The csv module skips spaces before an opening quotation mark, but refuses those after a closing one.
    padded = re.compile(f'(?<!")((?:"")*") +(?={re.escape(delimiter)}|$)')
    reader = csv.reader(
        ((padded.sub(r"\1", line) if '" ' in line else line) + "\n" for _, line in read_lines(path, encoding)),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            cause = f"a cell is longer than the limit of {limits.MAX_LINE_CHARACTERS:,} characters"
        else:
            cause = 'a quotation mark is not closed at the end of its cell; within a quoted cell, write it twice ("")'
        raise InputError(path, cause, start) from error


def delimited_body(
    path: Path, delimiter: str, header_line: int, width: int, encoding: str | None = None
) -> Iterator[RawRow]:
    """The rows below the header. A stray quotation mark is refused, because it would swallow the rows after it."""
    rows, quoted = partial(delimited_rows, path, delimiter, encoding=encoding), True
    if delimiter == "\t":
        try:
            deque(rows(strict=True), maxlen=0)
        except InputError:
            # Many programs write tabs with no quoting at all, so a cell may start with a quotation mark of its own.
            bare = (row[1] for row in rows(quoted=False) if row[0] > header_line)
            quoted = any(len(cells) != width and "".join(cells).strip() for cells in bare)
    yield from (row for row in rows(strict=True, quoted=quoted) if row[0] > header_line)
