"""Excel workbooks, read by openpyxl. python-calamine gives 0.05 for a typed 5%, and nothing for a formula error."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError
from legal_assets.core.regexes import lazy_regex
from legal_assets.files import limits
from legal_assets.files.cells import RawRow
from legal_assets.files.number_formats import formatted
from legal_assets.files.text import read_bytes

ZIP_START = b"PK\x03\x04"
# The container of .xls files, and of workbooks with a password.
OLD_OFFICE_START = b"\xd0\xcf\x11\xe0"
# Stands in a cell whose formula was never calculated, as in a workbook that a script wrote.
UNCALCULATED = "#UNCALCULATED!"
FORMULA_ERRORS = frozenset(
    {"#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", UNCALCULATED}
)

_MERGED = lazy_regex(rb'<(?:\w+:)?mergeCell [^>]*?ref="([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)"')
_NO_VALUE = lazy_regex(rb'<c r="([A-Z]{1,3}\d+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_HIDDEN = lazy_regex(rb'<(?:\w+:)?(row|col)((?: [^>]*?)? hidden="(?:1|true)"[^>]*)>')
_STRUCK = lazy_regex(rb'<(?:\w+:)?strike(?: val="(?:1|true)")? ?/?>')
_ESCAPED_CONTROL = lazy_regex("_x(00[01][0-9A-F])_")


class Workbook:
    def __init__(self, path: Path) -> None:
        import openpyxl

        self._path = path
        content = io.BytesIO(read_bytes(path))
        with self._reading():
            self._archive = zipfile.ZipFile(content)
            if sum(entry.file_size for entry in self._archive.infolist()) > limits.MAX_WHOLE_BYTES:
                limit = limits.in_megabytes(limits.MAX_WHOLE_BYTES)
                raise InputError(path, f"unpacks to more than the limit of {limit}")
            # From memory, because openpyxl judges a path by its suffix.
            book = openpyxl.load_workbook(content, read_only=True, data_only=True, keep_links=False)
        self._sheets = {sheet.title: sheet for sheet in book.worksheets}
        self.sheet_names = list(self._sheets)

    def is_hidden(self, name: str) -> bool:
        return bool(self._sheets[name].sheet_state != "visible")

    def hidden_rows_and_columns(self, name: str) -> tuple[set[int], set[int]]:
        rows, columns = set[int](), set[int]()
        with self._reading():
            for kind, settings in _HIDDEN.findall(self._archive.read(self._sheets[name]._worksheet_path)):
                numbers = [int(each) for each in re.findall(rb' (?:r|min|max)="(\d+)"', settings)]
                if kind == b"row":
                    rows.update(numbers)
                else:
                    columns.update(range(min(numbers), min(max(numbers), limits.MAX_COLUMNS) + 1))
        return rows, columns

    def has_struck_text(self) -> bool:
        with self._reading():
            parts = (name for name in self._archive.namelist() if name.endswith(".xml"))
            return any(_STRUCK.search(self._archive.read(name)) for name in parts)

    def first_rows(self, name: str, count: int) -> list[RawRow]:
        from openpyxl.cell.read_only import ReadOnlyCell
        from openpyxl.worksheet._reader import WorkSheetParser

        sheet, rows = self._sheets[name], dict[int, list[Any]]()
        book = sheet.parent
        # `iter_rows` would make every cell up to the last one that has a style, which can be 16,384 in each row.
        with self._reading(), self._archive.open(sheet._worksheet_path) as source:
            formats = {"date_formats": book._date_formats, "timedelta_formats": book._timedelta_formats}
            for row, cells in WorkSheetParser(source, sheet._shared_strings, True, book.epoch, **formats).parse():
                if row > count:
                    break
                for cell in (cell for cell in cells if cell["value"] not in (None, "")):
                    if cell["column"] > limits.MAX_COLUMNS:
                        cause = f"has a value beyond the limit of {limits.MAX_COLUMNS:,} columns"
                        raise InputError(self._path, f"sheet {name}, row {row}: {cause}")
                    _put(rows.setdefault(row, []), cell["column"], _shown(ReadOnlyCell(sheet, **cell)))
        return list(rows.items())

    def rows_below(self, name: str, header_row: int) -> Iterator[RawRow]:
        """A cell that is merged down several rows counts in each of them."""
        from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

        rows = {row: cells for row, cells in self.first_rows(name, limits.MAX_ROWS) if row > header_row}
        with self._reading():
            # The streaming reader reports neither merged cells nor formulas that lack a value.
            source = self._archive.read(self._sheets[name]._worksheet_path)
            for cell in _NO_VALUE.findall(source):
                row, column = coordinate_to_tuple(cell.decode())
                if row > header_row and column <= limits.MAX_COLUMNS:
                    _put(rows.setdefault(row, []), column, UNCALCULATED)
            last = max(rows, default=0)
            for cells in _MERGED.findall(source):
                column, top, _, bottom = range_boundaries(cells.decode())
                if len(rows.get(top, ())) >= column:
                    for row in range(top + 1, min(bottom, last) + 1):
                        if row in rows:
                            _put(rows[row], column, rows[top][column - 1])
        yield from sorted(rows.items())

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            # openpyxl warns of every style and extension that it leaves out.
            with warnings.catch_warnings(action="ignore"):
                yield
        except InputError:
            raise
        except Exception as error:  # The zip, XML and openpyxl layers share no base class.
            raise InputError(self._path, f"is not an Excel workbook, or is damaged ({error})") from error


def _put(cells: list[Any], column: int, value: Any) -> None:
    cells += [None] * (column - len(cells))
    cells[column - 1] = value


def _shown(cell: Any) -> Any:
    if isinstance(cell.value, str):
        return _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), cell.value)
    return formatted(cell.value, cell.number_format) if type(cell.value) in (int, float) else cell.value
