"""The sheet that a reviewer fills in: written so that text stays text, and read back as a spreadsheet saves it."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from legal_assets.core.atomic import replacing
from legal_assets.core.cells import printable, write_csv
from legal_assets.core.errors import ConfigError, InputError, Problem
from legal_assets.core.regexes import lazy_regex
from legal_assets.files.keys import find_key, has_keys, lookup
from legal_assets.files.tables import find_columns, read_table

SUFFIXES = (".csv", ".xlsx")
# A spreadsheet's cell holds 32,767 units of UTF-16.
_CELL_CHARACTERS = 16_000
_GRADE = lazy_regex(r"(?P<number>[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d{1,2})?)\s*(?P<percent>%?)")
_NARROW = ("review_id", "item_id", "grade")


@dataclass(frozen=True)
class Filled:
    place: str
    review_id: str
    item_id: str
    answer: str
    grade: float
    comment: str
    reviewer: str


@dataclass(frozen=True)
class Sheet:
    filled: list[Filled]
    blank: int
    problems: list[Problem]


def write_sheet(path: Path, records: Sequence[Mapping[str, str]], lowest_grade: float) -> None:
    """Columns that are empty in every record are left out. A long text goes on in further columns."""
    columns: dict[str, list[str]] = {}
    for name in records[0]:
        texts = [printable(record[name].replace("\r\n", "\n")) for record in records]
        longest = max(*map(len, texts), name == "answer")
        for number, start in enumerate(range(0, longest, _CELL_CHARACTERS), 1):
            title = name if number == 1 else f"{name}, part {number}"
            columns[title] = [text[start : start + _CELL_CHARACTERS] for text in texts]
    # The grade is last, so that an unquoted 0,5 shows as one cell too many and is not read as 0.
    columns |= {name: [""] * len(records) for name in ("comment", "grade")}
    rows = [tuple(columns), *zip(*columns.values(), strict=True)]
    with replacing(path) as scratch:
        if path.suffix.lower() == ".xlsx":
            _write_workbook(scratch, rows, lowest_grade)
        else:
            # Excel takes a file for UTF-8 only if it starts with the byte order mark.
            with scratch.open("w", encoding="utf-8-sig", newline="") as file:
                write_csv(file, rows)


def _write_workbook(path: Path, rows: Sequence[Sequence[str]], lowest_grade: float) -> None:
    import openpyxl
    from openpyxl.styles import Alignment, Font
    from openpyxl.worksheet.datavalidation import DataValidation

    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Review", "A2"
    for number, row in enumerate(rows, 1):
        for column, text in enumerate(row, 1):
            cell = sheet.cell(number, column, re.sub("[\ufffe\uffff]", "\ufffd", text) or None)
            cell.alignment = Alignment(wrap_text=True, vertical="top")
            if text:
                cell.data_type, cell.quotePrefix = "s", text.startswith(("=", "+", "-", "@"))
    for cell in sheet[1]:
        cell.font = Font(bold=True)
        sheet.column_dimensions[cell.column_letter].width = 15 if cell.value in _NARROW else 60
    hint = "0 is worthless and 1 is fully right. With a rubric: the points earned, divided by the most points."
    rule = DataValidation(
        "decimal", f"{min(lowest_grade - 0.005, 0) if lowest_grade else 0:.3f}", "1", operator="between"
    )
    rule.prompt, rule.error, rule.showInputMessage, rule.showErrorMessage = hint, hint, True, True
    letter = sheet.cell(1, len(rows[0])).column_letter
    rule.add(f"{letter}2:{letter}{len(rows)}")
    sheet.add_data_validation(rule)
    book.save(path)


def _is_header(names: Sequence[str]) -> bool:
    return bool(find_key(names, "grade") and find_key(names, "review_id", "item_id"))


def is_review_sheet(path: Path) -> bool:
    with suppress(InputError):
        columns = find_columns(path, _is_header) if path.suffix.lower() in SUFFIXES else []
        return has_keys(columns, "review_id", "item_id", "answer", "grade")
    return False


def read_sheet(path: Path) -> Sheet:
    if not path.is_file():
        raise ConfigError(f"There is no file {path}.")
    table = read_table(path, _is_header)
    if not _is_header(table.columns):
        raise InputError(path, "is no review sheet: it needs the column grade, and review_id or item_id")
    filled, blank, problems = [], 0, list(table.problems)
    for row in table.rows:
        names = ("review_id", "item_id", "answer", "grade", "comment", "reviewer")
        review_id, item_id, answer, text, comment, reviewer = (str(lookup(row.cells, n, default="")) for n in names)
        if not (re.search(r"\d", review_id) or item_id or answer):
            continue  # A note or a total below the table.
        if not text:
            blank += 1
        elif found := _GRADE.fullmatch(unicodedata.normalize("NFKC", text).lstrip("'").replace("−", "-")):
            grade = float(found["number"].replace(",", ".")) / (100 if found["percent"] else 1)
            filled.append(Filled(row.place, review_id.lower(), item_id, answer, grade, comment, reviewer))
        else:
            problems.append(Problem(str(path), f"{row.place}: the grade {text[:40]!r} is not a number from 0 to 1"))
    return Sheet(filled, blank, problems)
