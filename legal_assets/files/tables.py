"""Rows under named columns, from CSV, TSV, XLSX, JSON, JSON Lines, Parquet or Arrow, told apart by content."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from legal_assets.core.errors import InputError, Problem
from legal_assets.files import limits
from legal_assets.files.candidate import Candidate
from legal_assets.files.cells import RawRow, cell_text, clean_cell
from legal_assets.files.columnar import is_columnar, read_columnar
from legal_assets.files.delimited import DELIMITERS, delimited_body, delimited_rows
from legal_assets.files.json_files import read_records
from legal_assets.files.keys import find_key, fold_key, respell
from legal_assets.files.text import opened
from legal_assets.files.workbooks import OLD_OFFICE_START, ZIP_START, Workbook

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".json", ".jsonl", ".ndjson", ".parquet", ".arrow")

# Says whether these names are the header that the caller is looking for.
HeaderTest = Callable[[Sequence[str]], bool]
# A line, its wording for a person, and the record or the Problem that stands there.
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
        self.columns = list(dict.fromkeys([*self.columns, *cells]))
        if any(cells.values()):
            self.rows.append(Row(line, cells, place, sheet))
        if len(self.rows) > limits.MAX_ROWS or len(self.columns) > limits.MAX_COLUMNS:
            raise InputError(
                self.path, f"passes the limit of {limits.MAX_ROWS:,} rows or {limits.MAX_COLUMNS:,} columns"
            )

    def fill_gaps(self) -> None:
        for row in self.rows:
            row.cells.update({name: "" for name in self.columns if name not in row.cells})


class _Part(NamedTuple):
    """A header, and what stands under it, which is read only when it is asked for."""

    columns: list[str]
    records: Iterator[_Record]
    sheet: str = ""
    hidden: bool = False
    around: Any = None


def find_columns(
    path: Path, is_header: HeaderTest | None = None, sheet: str | None = None, encoding: str | None = None
) -> list[str]:
    """The header that passes the test, else the likeliest one. Only the start of the file is read."""
    return _parts(path, is_header, sheet, encoding)[0][0].columns


def read_table(
    path: Path, is_header: HeaderTest | None = None, sheet: str | None = None, encoding: str | None = None
) -> Table:
    """The rows under the header that `find_columns` gives; of a workbook, from every sheet that has such a header."""
    with opened(path, limits.MAX_WHOLE_BYTES):
        chosen, parts = _parts(path, is_header, sheet, encoding)
    table = Table(path, shared=_texts_of(chosen[0].around or {}))
    for part in parts:
        if part in chosen:
            table.add(0, dict.fromkeys(name for name in part.columns if find_key(table.columns, name) is None), "")
            for line, place, record in part.records:
                if isinstance(record, dict):
                    table.add(line, record, place, part.sheet)
                else:
                    fault = Problem(str(path), f"{place}: is not a JSON object")
                    table.problems.append(record if isinstance(record, Problem) else fault)
        elif sheet is None:
            table.problems.append(_skipped(path, part, chosen[0]))
    table.fill_gaps()
    return table


def stream_rows(path: Path, is_header: HeaderTest | None = None) -> Iterator[Row | Problem]:
    """The rows of `read_table` one at a time, for a table too large to hold."""
    for part in _parts(path, is_header, None, None)[0]:
        for line, place, record in part.records:
            if not isinstance(record, dict):
                yield record if isinstance(record, Problem) else Problem(str(path), f"{place}: is not a JSON object")
            elif any((cells := clean_cell(record)).values()):
                yield Row(line, cells, place, part.sheet)


def _skipped(path: Path, part: _Part, read: _Part) -> Problem:
    """A sheet with many of the same columns probably holds rows that the user expects to be read."""
    lacking = [name for name in read.columns if not find_key(part.columns, name)]
    if not part.hidden and 2 * len(lacking) <= len(read.columns):
        advice = "name its columns alike, or set `sheet:` in a task file"
        return Problem(
            str(path), f"the sheet {part.sheet!r} is like {read.sheet!r}, but lacks {', '.join(lacking)}; {advice}"
        )
    cause = f"the sheet {part.sheet!r} {'is hidden' if part.hidden else 'has other columns'}, so it is skipped"
    return Problem(str(path), cause, warning=True)


def _parts(path: Path, test: HeaderTest | None, sheet: str | None, encoding: str | None) -> tuple[list[_Part], ...]:
    """The parts to read, and all parts."""
    candidate = Candidate(path)
    is_header: HeaderTest = cache(test or (lambda names: False))
    if candidate.head.startswith(OLD_OFFICE_START):
        raise InputError(path, "is in the old .xls format, or has a password; save it as .xlsx without one")
    if candidate.head.startswith(ZIP_START):
        parts = list(_sheet_parts(path, is_header))
    elif is_columnar(candidate.head):
        parts = _record_parts(((n, f"row {n}", record) for n, record in read_columnar(path)), is_header)
    elif candidate.opens_object or path.suffix.lower() in (".json", ".jsonl", ".ndjson"):
        parts = _json_parts(read_records(path, encoding), is_header)
    else:
        parts = _delimited_parts(path, is_header, encoding)
    if not parts:
        raise InputError(path, "is empty")
    if sheet is not None and (names := [part.sheet for part in parts if part.sheet]):
        if (name := find_key(names, sheet)) is None:
            raise InputError(path, f"has no sheet {sheet!r}; its sheets are {', '.join(names)}")
        return [parts[names.index(name)]], parts
    shown = [part for part in parts if not part.hidden] or parts
    passing = [part for part in shown if is_header(tuple(part.columns))]
    return passing or [max(shown, key=lambda part: len(part.columns))], parts


def _names(cells: Iterable[Any]) -> tuple[str, ...]:
    return tuple(filter(None, map(cell_text, cells)))


def _header_among(rows: Iterable[RawRow], is_header: HeaderTest) -> RawRow | None:
    """The first row that passes the test, else the first of the widest: titles and notes above it are shorter."""
    filled = [row for row in islice(rows, _HEADER_WITHIN) if any(map(cell_text, row[1]))]
    passing = next((row for row in filled if is_header(_names(row[1]))), None)
    return passing or max(filled, key=lambda row: max(n for n, c in enumerate(row[1]) if cell_text(c)), default=None)


def _delimited_parts(path: Path, is_header: HeaderTest, encoding: str | None) -> list[_Part]:
    found = {each: _header_among(delimited_rows(path, each, encoding=encoding), is_header) for each in DELIMITERS}
    if not (headers := [(each, header, _names(header[1])) for each, header in found.items() if header]):
        return []
    # Commas in prose can make a wide row too, but only further down than the real header.
    delimiter, header, names = max(headers, key=lambda h: (is_header(h[2]), len(h[2]) > 1, -h[1][0], len(h[2])))
    body = delimited_body(path, delimiter, header[0], len(header[1]), encoding)
    return [_Part(list(names), _named_rows(path, header, body, "line", delimiter))]


def _sheet_parts(path: Path, is_header: HeaderTest) -> Iterator[_Part]:
    book = Workbook(path)
    for sheet in book.sheet_names:
        if header := _header_among(book.first_rows(sheet, _HEADER_WITHIN), is_header):
            rows = _named_rows(path, header, book.rows_below(sheet, header[0]), f"sheet {sheet}, row")
            yield _Part(list(_names(header[1])), rows, sheet, book.is_hidden(sheet))


def _named_rows(path: Path, header: RawRow, rows: Iterable[RawRow], unit: str, sign: str = "") -> Iterator[_Record]:
    """`sign` is the delimiter, if there is one."""
    names, filled_names = list(map(cell_text, header[1])), _names(header[1])
    folded, short = list(map(fold_key, filled_names)), []
    if repeated := next((name for name in folded if folded.count(name) > 1), None):
        raise InputError(path, f"{unit} {header[0]}: two columns are named {repeated!r}")
    for line, cells in rows:
        texts = list(map(cell_text, cells))
        if sign and any(texts[len(names) :]):
            cause = f"has {len(texts)} cells, but the header has {len(names)}; quote a cell that holds {sign!r}"
            yield line, "", Problem(str(path), f"line {line}: {cause}")
        # Joined exports repeat their header, and a table copied from a chat ends in a code fence.
        elif _names(texts) not in (filled_names, ("```",)):
            pairs = enumerate(zip_longest(names, texts, fillvalue=""), 1)
            yield line, f"{unit} {line}", {name or f"column {n}": text for n, (name, text) in pairs if name or text}
            if sign and any(texts) and any(names[len(texts) :]):
                short.append(line)
    if short:
        cause = f"line {short[0]}: has fewer cells than the header ({len(short)} such rows); the last count as empty"
        yield short[0], "", Problem(str(path), cause, warning=True)


def _record_parts(records: Iterator[_Record], is_header: HeaderTest, around: Any = None) -> list[_Part]:
    start, headers = [], []
    for record in islice(records, _HEADER_WITHIN):
        start.append(record)
        headers.append(_names(record[2]) if isinstance(record[2], dict) else ())
        if is_header(headers[-1]):
            break
    names = next(filter(is_header, headers), headers[0] if headers else ())
    return [_Part(list(names), chain(start, records), around=around)] if start else []


def _json_parts(records: Iterator[tuple[int, Any]], is_header: HeaderTest) -> list[_Part]:
    start = list(islice(records, 2))
    if len(start) == 1 and isinstance(whole := start[0][1], dict) and (inner := _unwrapped(whole, is_header)):
        return _record_parts(((n, f"record {n}", record) for n, record in enumerate(inner, 1)), is_header, whole)

    def placed(earlier: int) -> Iterator[_Record]:
        found = ((line, each) for line, outer in chain(start, records) for each in _nested(outer, is_header) or [outer])
        for number, (line, record) in enumerate(found, 1):
            yield line, f"line {line}, record {number}" if line == earlier else f"line {line}", record
            earlier = line

    return _record_parts(placed(start[1][0] if len(start) == 2 else 0), is_header)


def _unwrapped(document: dict[str, Any], is_header: HeaderTest) -> list[Any]:
    """The records of a file that is one object: `{"questions": [...]}`, or one entry for each column."""
    values = list(document.values())
    if is_header(tuple(document)):
        columns = [dict(enumerate(each)) if isinstance(each, list) else each for each in values]
        if not all(isinstance(each, dict) and each.keys() == columns[0].keys() for each in columns):
            return []
        return [{name: column[key] for name, column in zip(document, columns, strict=True)} for key in columns[0]]
    lists = [each for each in values if isinstance(each, list) and each and isinstance(each[0], dict)]
    inner = [record for each in values for record in _nested(each, is_header)]
    return inner or (lists[0] if len(lists) == 1 else [])


def _texts_of(record: dict[str, Any]) -> dict[str, str]:
    return {cell_text(key): cell_text(value) for key, value in record.items() if isinstance(value, str)}


def _nested(value: Any, is_header: HeaderTest) -> list[Any]:
    """The records with such a header at any depth, each with the texts of the objects around it, such as a passage."""
    if isinstance(value, dict):
        if is_header(tuple(value)):
            return [value]
        inner = (record for each in value.values() for record in _nested(each, is_header))
        return [_texts_of(value) | record if isinstance(record, dict) else record for record in inner]
    found = [(each, _nested(each, is_header)) for each in value] if isinstance(value, list) else []
    # Whatever stands in a list among records counts as one too, so that its fault is reported.
    among = any(inner and inner[0] is each for each, inner in found)
    return [record for each, inner in found for record in inner or [each] * among]
