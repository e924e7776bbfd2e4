"""A user's list of authorities: lines of text, a table with columns, or CourtListener's bulk files."""

import bz2
import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

from legal_assets.core.errors import InputError, Problem
from legal_assets.core.regexes import lazy_regex
from legal_assets.documents import read_document
from legal_assets.files.keys import find_key, fold_key
from legal_assets.files.tables import TABLE_SUFFIXES, Row, find_columns, stream_rows
from legal_assets.files.text import opened, read_lines
from legal_assets.tasks.open.authorities.case_names import VERSUS
from legal_assets.tasks.open.authorities.finding import authorities_in
from legal_assets.tasks.open.authorities.index import AuthorityIndex, Entry
from legal_assets.tasks.open.authorities.list_files import index_name, list_files
from legal_assets.tasks.open.authorities.reporters import case_key, standard_reporter

# The real citations file of CourtListener has a little more than ten million.
MOST_ROWS = 20_000_000
_NAMES = ("case_name", "name_abbreviation", "case_title", "style_of_cause", "name", "parties", "case", "title")
_DATES = ("year", "date_decision", "decision_date", "date_decided", "date_filed", "judgment_date", "decided", "date")
_COURTS = ("court_id", "court", "court_name_abbreviation", "court_name", "court_full_name")
_CITATION_COLUMN = lazy_regex(r"(?!.*(?:count|by$|cites_to|^cited))(?:.*(?:cite|citation|ecli)|reference$|authority$)")
# Not the Commonwealth's reports, whose letters some US reporters have too.
_PLAIN_CITATION = lazy_regex(r"(\d{1,4}) (?!C\.?L\.?R|[AF]LR|VR|[OE]R\b)(\D.{0,24}?) (\d{1,8})")
_PLAIN_LINE = lazy_regex(r"([^\d;]+ v\. [^\d;]+?), (\d[^()]*\d)(?: \(([^()]*?) ?(\d{4})\))?\.?")


class _Columns(NamedTuple):
    name: str | None
    citations: list[str]
    # Volume, reporter and page, where they stand apart.
    parts: list[str]
    date: str | None
    court: str | None


def build_index(path: Path, index: Path) -> list[Problem]:
    """Reads the list only if `index` is not there yet."""

    def entries() -> Iterator[Entry]:
        yield from reader.entries()
        if index_name(path) != index.name:
            raise InputError(path, "changed while it was read; run the task again")

    if not index.exists():
        reader = ListReader(path)
        AuthorityIndex.write(index, entries(), reader.warnings)
    return [Problem(str(path), cause, warning=True) for cause in AuthorityIndex.open(index).warnings()]


def entries_of_lines(lines: Iterable[str]) -> Iterator[Entry]:
    return ListReader(Path()).of_lines(lines)


@dataclass
class ListReader:
    path: Path
    # Filled when the entries have been read.
    warnings: list[str] = field(default_factory=list)
    _ids: Iterator[int] = field(default_factory=count)
    _rows: int = 0
    _unread: int = 0
    _first_unread: str = ""

    def entries(self) -> Iterator[Entry]:
        yield from self._entries()
        if self._unread == self._rows:
            raise InputError(self.path, "holds no citation and no case name, so it is no list of authorities")
        if self._unread:
            cause = f"{self._unread:,} of {self._rows:,} rows hold no citation that can be read"
            self.warnings.append(f"{cause}, such as {self._first_unread[:120]!r}")

    def _entries(self) -> Iterator[Entry]:
        suffix = self.path.suffix.lower()
        if len(files := list_files(self.path)) == 2:
            return self._of_bulk_files(*files)
        if suffix in (".bz2", ".gz", ".zip"):
            raise InputError(self.path, "is compressed; unpack it, or keep CourtListener's own names for its files")
        if suffix in (".txt", ".md"):
            return self.of_lines(line for _, line in read_lines(self.path))
        if suffix not in TABLE_SUFFIXES:
            return self.of_lines(read_document(self.path).text.splitlines())
        if columns := _columns(names := find_columns(self.path, _is_header)):
            return self._of_table(columns)
        if find_key(names, "cluster_id"):
            raise InputError(self.path, "holds no case names; put CourtListener's opinion-clusters file beside it")
        if suffix in (".csv", ".tsv"):
            # Such a list is often typed by hand, with commas that part no cells.
            rows: Iterable[Iterable[Any]] = (re.split(r'["\t;|]|,(?! )', line) for _, line in read_lines(self.path))
        else:
            body = (row.cells.values() for row in stream_rows(self.path, lambda names: True) if isinstance(row, Row))
            rows = chain([find_columns(self.path, lambda names: True)], body)
        lines = map(_as_line, rows)
        # The first row may be an authority and not a header.
        return self.of_lines(chain(filter(authorities_in, [next(lines, "")]), lines))

    def of_lines(self, lines: Iterable[str]) -> Iterator[Entry]:
        for line in filter(None, map(str.strip, lines)):
            plain = _PLAIN_LINE.fullmatch(line)
            if plain and (keys := _plain_keys(plain[2].split(", "))):
                found = [Entry(next(self._ids), keys, plain[1], _year(plain[4] or ""), plain[3] or "", line)]
            else:
                cited = (each for each in authorities_in(line) if each.keys or each.name)
                found = [Entry(next(self._ids), each.keys, each.name, each.year, each.court, line) for each in cited]
            self._count(None if found else line)
            yield from found

    def _of_table(self, columns: _Columns) -> Iterator[Entry]:
        has_names, dates, undated, first_undated = False, 0, 0, ""
        for row in stream_rows(self.path, _is_header):
            if isinstance(row, Problem):
                self._count(None if row.warning else row.cause)
                continue
            name, date, court = (
                _text(row.cells.get(each or "")) for each in (columns.name, columns.date, columns.court)
            )
            cells = [" ".join(_text(row.cells.get(each)) for each in columns.parts).strip()]
            cells = list(filter(None, [*cells, *(_text(row.cells.get(each)) for each in columns.citations)]))
            keys = _plain_keys([each for cell in cells for each in re.split("[;,] ", cell)])
            found = [] if keys else authorities_in("; ".join([name, *cells]))
            keys = keys or tuple(key for each in found for key in each.keys)
            cited = next((each for each in found if each.keys), None)
            if cited and (cited.kind != "case" or not name or (cited.name and cited.name in name)):
                name = cited.name
            self._count(None if keys or (not cells and VERSUS.search(name)) else f"{row.place}: {name} {cells}")
            year = _year(date) or (cited.year if cited else None)
            has_names, dates = has_names or bool(name), dates + bool(date)
            if date and not year:
                undated, first_undated = undated + 1, first_undated or date
            yield Entry(next(self._ids), keys, name, year, court or (cited.court if cited else ""))
        if not has_names:
            self.warnings.append("has no names in a column `case_name`, so the parties are not compared")
        if undated:
            cause = f"{undated:,} of {dates:,} dates have no year of four digits, such as {first_undated[:40]!r}"
            # A spreadsheet may have saved them all as 5/17/54 or 19861, and then every wrong year would pass.
            if 2 * undated > dates:
                raise InputError(self.path, f"{cause}; save the column {columns.date!r} with dates such as 1954-05-17")
            self.warnings.append(cause)

    def _of_bulk_files(self, clusters: Path, citations: Path) -> Iterator[Entry]:
        for cluster, name, full_name, date in _bulk_rows(clusters, "id", "case_name", "case_name_full", "date_filed"):
            yield Entry(int(cluster), (), name or full_name, _year(date))
        for cluster, *parts in _bulk_rows(citations, "cluster_id", "volume", "reporter", "page"):
            self._count(None)
            yield Entry(int(cluster), (case_key(*parts),))

    def _count(self, unread: str | None) -> None:
        self._rows += 1
        self._unread += unread is not None
        self._first_unread = self._first_unread or unread or ""
        if self._rows > MOST_ROWS:
            raise InputError(self.path, f"passes the limit of {MOST_ROWS:,} rows")


def _columns(names: Sequence[str]) -> _Columns | None:
    name = find_key(names, *_NAMES)
    citations = [each for each in names if _CITATION_COLUMN.match(fold_key(each)) and not re.search(r"\d\D+\d", each)]
    found = [find_key(names, *each) for each in (("volume", "vol"), ("reporter",), ("page", "first_page"))]
    parts = list(filter(None, found)) if all(found) else []
    if (name and (citations or parts)) or (parts and not find_key(names, "cluster_id")):
        return _Columns(name, citations, parts, find_key(names, *_DATES), find_key(names, *_COURTS))
    return None


def _is_header(names: Sequence[str]) -> bool:
    return _columns(names) is not None


def _plain_keys(citations: Sequence[str]) -> tuple[str, ...]:
    """Empty unless all have the form "347 U.S. 483". It spares the rows of a database the slow search of prose."""
    found = [_PLAIN_CITATION.fullmatch(each) for each in citations]
    keys = tuple(case_key(*each.groups()) for each in found if each and standard_reporter(each[2]))
    return keys if len(keys) == len(found) else ()


def _year(date: str) -> int | None:
    found = re.search(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)", date)
    return int(found[1]) if found else None


def _text(cell: Any) -> str:
    """A cell may hold a list of citations, or of records with one in each."""
    if isinstance(cell, dict):
        return _text(cell.get("cite") or cell.get("name") or " ".join(map(_text, list(cell.values())[:3])))
    return "; ".join(map(_text, cell)) if isinstance(cell, list) else " ".join((cell or "").split())


def _as_line(cells: Iterable[Any]) -> str:
    texts = filter(None, (_text(cell).strip(" ,") for cell in cells))
    return re.sub(r", (\d{4})(?=,|$)", r" (\1)", ", ".join(texts))


def _bulk_rows(path: Path, *wanted: str) -> Iterator[list[str]]:
    """PostgreSQL wrote them, with a backslash before a quotation mark, and in some years with backticks for quotes."""
    with opened(path) as raw:
        lines = (line.decode() for line in (bz2.open(raw) if path.suffix == ".bz2" else raw))  # noqa: SIM115
        try:
            start = [next(lines, ""), next(lines, "")]
            quote = "`" if start[1].startswith("`") else '"'
            rows = csv.reader(chain(start, lines), quotechar=quote, escapechar="\\", strict=True)
            header = next(rows)
            if missing := next((name for name in wanted if name not in header), None):
                raise InputError(path, f"has no column {missing!r}, which CourtListener's file of that name has")
            places = [header.index(name) for name in wanted]
            for row in filter(None, rows):
                if len(row) != len(header) or not row[places[0]].isdecimal():
                    raise InputError(path, "does not fit the header; download the file again", rows.line_num)
                yield [row[place] for place in places]
        except (csv.Error, EOFError, UnicodeError) as error:
            raise InputError(path, f"is damaged or cut short ({error}); download it again") from error
