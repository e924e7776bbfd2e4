"""Rows under named columns, from CSV, TSV, XLSX, JSON, JSON Lines, Parquet or Arrow, told apart by content."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError, Problem
from legal_assets.files.candidate import Candidate
from legal_assets.files.cells import RawRow, cell_text, clean_cell
from legal_assets.files.columnar import is_columnar, read_columnar
from legal_assets.files.delimited import DELIMITERS, delimited_body, delimited_rows
from legal_assets.files.json_files import read_records
from legal_assets.files.keys import find_key, fold_key, respell
from legal_assets.files.workbooks import OLD_OFFICE_START, ZIP_START, Workbook

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".json", ".jsonl", ".ndjson", ".parquet", ".arrow")

# Says whether these names are the header that the caller is looking for.
HeaderTest = Callable[[Sequence[str]], bool]

# A line, its wording for a person, and what stands there.
_Record = tuple[int, str, Any]

_HEADER_WITHIN = 50


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    # By column: text, or a list or object where the format has them. A missing value is the empty text.
    cells: dict[str, Any]
    # Where a person finds it, such as `line 3` or `sheet Torts, row 3`.
    place: str
    sheet: str = ""


@dataclass
class Table:
    path: Path
    columns: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    # One for each row or sheet that was left out.
    problems: list[Problem] = field(default_factory=list)
    # The texts that a JSON file states once, beside its list of records.
    shared: dict[str, str] = field(default_factory=dict)

    def add(self, line: int, record: dict[str, Any], place: str, sheet: str = "") -> None:
        cells = respell(clean_cell(record), self.columns)
        self.columns += [name for name in cells if name not in self.columns]
        if any(cells.values()):
            self.rows.append(Row(line, cells, place, sheet))

    def fill_gaps(self) -> None:
        for row in self.rows:
            row.cells.update({name: "" for name in self.columns if name not in row.cells})


@dataclass(frozen=True)
class _Part:
    """A header, and the way to read what stands under it."""

    columns: list[str]
    read_into: Callable[[Table], None]
    sheet: str = ""
    hidden: bool = False


def find_columns(path: Path, is_header: HeaderTest | None = None, sheet: str | None = None) -> list[str]:
    """The header that passes the test, else the likeliest one. Only the start of the file is read."""
    return _chosen(path, _parts(path, is_header), is_header, sheet)[0].columns


def read_table(path: Path, is_header: HeaderTest | None = None, sheet: str | None = None) -> Table:
    """The rows under the header that `find_columns` gives; of a workbook, from every sheet that has such a header."""
    parts = _parts(path, is_header)
    chosen, table = _chosen(path, parts, is_header, sheet), Table(path)
    for part in parts:
        if part in chosen:
            table.columns += [name for name in part.columns if find_key(table.columns, name) is None]
            part.read_into(table)
        elif sheet is None:
            cause = f"the sheet {part.sheet!r} {'is hidden' if part.hidden else 'has other columns'}, so it is skipped"
            table.problems.append(Problem(str(path), cause, warning=True))
    table.fill_gaps()
    return table


def _chosen(path: Path, parts: list[_Part], is_header: HeaderTest | None, sheet: str | None) -> list[_Part]:
    if not parts:
        raise InputError(path, "is empty")
    names = [part.sheet for part in parts if part.sheet]
    if sheet is not None and names:
        if (name := find_key(names, sheet)) is None:
            raise InputError(path, f"has no sheet {sheet!r}; its sheets are {', '.join(names)}")
        return [parts[names.index(name)]]
    shown = [part for part in parts if not part.hidden] or parts
    passing = [part for part in shown if is_header and is_header(part.columns)]
    return passing or [max(shown, key=lambda part: len(part.columns))]


def _parts(path: Path, is_header: HeaderTest | None) -> list[_Part]:
    candidate = Candidate(path)
    if candidate.head.startswith(OLD_OFFICE_START):
        raise InputError(path, "is in the old .xls format, or has a password; save it as .xlsx without one")
    if candidate.head.startswith(ZIP_START):
        return list(_sheet_parts(Workbook(path), is_header))
    if is_columnar(candidate.head):
        return _record_parts(((n, f"row {n}", record) for n, record in read_columnar(path)), is_header, {})
    if candidate.opens_object or path.suffix.lower() in (".json", ".jsonl", ".ndjson"):
        return _json_parts(path, is_header)
    return _delimited_parts(path, is_header)


def _names(cells: Iterable[Any]) -> list[str]:
    return [name for name in map(cell_text, cells) if name]


def _header_among(rows: Sequence[RawRow], is_header: HeaderTest | None) -> RawRow | None:
    """The first row that passes the test, else the first of the widest: titles and notes above it are shorter."""

    def width(row: RawRow) -> int:
        return max(index for index, cell in enumerate(row[1]) if cell_text(cell))

    filled = [row for row in rows if _names(row[1])]
    passing = (row for row in filled if is_header and is_header(_names(row[1])))
    return next(passing, None) or max(filled, key=width, default=None)


def _delimited_parts(path: Path, is_header: HeaderTest | None) -> list[_Part]:
    headers = {
        delimiter: header
        for delimiter in DELIMITERS
        if (header := _header_among(list(islice(delimited_rows(path, delimiter), _HEADER_WITHIN)), is_header))
    }
    if not headers:
        return []

    def fitness(delimiter: str) -> tuple[bool, bool, int, int]:
        # Commas in prose can make a wide row too, but only further down than the real header.
        line, names = headers[delimiter][0], _names(headers[delimiter][1])
        return bool(is_header and is_header(names)), len(names) > 1, -line, len(names)

    delimiter = max(headers, key=fitness)
    line, cells = headers[delimiter]

    def read_into(table: Table) -> None:
        _add_rows(table, (line, cells), delimited_body(path, delimiter, line, len(cells)), delimiter=delimiter)

    return [_Part(_names(cells), read_into)]


def _sheet_parts(book: Workbook, is_header: HeaderTest | None) -> Iterator[_Part]:
    def read_into(sheet: str, header: RawRow, table: Table) -> None:
        _add_rows(table, header, book.rows_below(sheet, header[0]), sheet=sheet)

    for sheet in book.sheet_names:
        if header := _header_among(book.first_rows(sheet, _HEADER_WITHIN), is_header):
            yield _Part(_names(header[1]), partial(read_into, sheet, header), sheet, book.is_hidden(sheet))


def _add_rows(table: Table, header: RawRow, rows: Iterable[RawRow], *, sheet: str = "", delimiter: str = "") -> None:
    unit = f"sheet {sheet}, row" if sheet else "line"
    names = [cell_text(name) for name in header[1]]
    filled_names = _names(names)
    folded = list(map(fold_key, filled_names))
    if repeated := next((name for name in folded if folded.count(name) > 1), None):
        raise InputError(table.path, f"{unit} {header[0]}: two columns are named {repeated!r}")
    short = []
    for line, cells in rows:
        texts = [cell_text(cell) for cell in cells]
        if delimiter and any(texts[len(names) :]):
            cause = f"has {len(texts)} cells, but the header has {len(names)}; quote a cell that holds {delimiter!r}"
            table.problems.append(Problem(str(table.path), f"line {line}: {cause}"))
        # Joined exports repeat their header, and a table copied from a chat ends in a code fence.
        elif _names(texts) not in (filled_names, ["```"]):
            pairs = enumerate(zip_longest(names, texts, fillvalue=""), 1)
            record = {name or f"column {number}": text for number, (name, text) in pairs if name or text}
            table.add(line, record, f"{unit} {line}", sheet)
            if delimiter and any(texts) and any(names[len(texts) :]):
                short.append(line)
    if short:
        cause = f"line {short[0]}: has fewer cells than the header ({len(short)} such rows); the last count as empty"
        table.problems.append(Problem(str(table.path), cause, warning=True))


def _record_parts(records: Iterator[_Record], is_header: HeaderTest | None, shared: dict[str, str]) -> list[_Part]:
    start, columns = [], []
    for record in islice(records, _HEADER_WITHIN):
        start.append(record)
        names = _names(record[2]) if isinstance(record[2], dict) else []
        if is_header is None or is_header(names):
            columns = names
            break
        columns = columns or names

    def read_into(table: Table) -> None:
        table.shared = shared
        for line, place, record in chain(start, records):
            if isinstance(record, dict):
                table.add(line, record, place)
            else:
                table.problems.append(Problem(str(table.path), f"{place}: is not a JSON object"))

    return [_Part(columns, read_into)] if start else []


def _json_parts(path: Path, is_header: HeaderTest | None) -> list[_Part]:
    records = read_records(path)
    start = list(islice(records, 2))
    if len(start) == 1 and isinstance(whole := start[0][1], dict) and (inner := _unwrapped(whole, is_header)):
        numbered = ((number, f"record {number}", record) for number, record in enumerate(inner, 1))
        return _record_parts(numbered, is_header, _texts_of(whole))

    def placed() -> Iterator[_Record]:
        number, earlier_line = 0, start[0][0] if len(start) == 2 and start[0][0] == start[1][0] else 0
        for line, outer in chain(start, records):
            nested = _nested(outer, is_header) if is_header else []
            for record in nested or [outer]:
                number += 1
                yield (
                    line,
                    f"line {line}" + (f", record {number}" if line == earlier_line or nested[1:] else ""),
                    record,
                )
            earlier_line = line

    return _record_parts(placed(), is_header, {})


def _unwrapped(document: dict[str, Any], is_header: HeaderTest | None) -> list[Any]:
    """The records of a file that is one object: `{"questions": [...]}`, or one entry for each column."""
    values = list(document.values())
    if is_header and is_header(list(document)):
        columns = [dict(enumerate(each)) if isinstance(each, list) else each for each in values]
        if not all(isinstance(each, dict) and each.keys() == columns[0].keys() for each in columns):
            return []
        return [{name: column[key] for name, column in zip(document, columns, strict=True)} for key in columns[0]]
    lists = [each for each in values if isinstance(each, list) and each and isinstance(each[0], dict)]
    return (_nested(values, is_header) if is_header else []) or (lists[0] if len(lists) == 1 else [])


def _texts_of(record: dict[str, Any]) -> dict[str, str]:
    return {cell_text(key): cell_text(value) for key, value in record.items() if isinstance(value, str)}


def _nested(value: Any, is_header: HeaderTest) -> list[Any]:
    """The records with such a header at any depth, each with the texts of the objects around it, such as a passage."""
    if isinstance(value, list):
        found = [_nested(each, is_header) for each in value]
        # An object that stands among records is one too, so that its fault is reported.
        among = any(inner and inner[0] is each for each, inner in zip(value, found, strict=True))
        kept = (inner or [each] * (among and isinstance(each, dict)) for each, inner in zip(value, found, strict=True))
        return list(chain.from_iterable(kept))
    if not isinstance(value, dict):
        return []
    if is_header(list(value)):
        return [value]
    return [_texts_of(value) | record for record in _nested(list(value.values()), is_header)]
