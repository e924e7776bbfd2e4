"""Data files: rows with `instruction`, `question` and `answer`."""

from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError, Problem
from legal_assets.core.records import TaskSplit
from legal_assets.files.candidate import Candidate
from legal_assets.files.json_files import read_records
from legal_assets.files.keys import has_keys, lookup
from legal_assets.files.tables import find_columns, read_table
from legal_assets.tasks.base import ItemSet
from legal_assets.tasks.lawbench.catalog import PUBLISHED_ROWS, Definition
from legal_assets.tasks.lawbench.identify import split_of_rows, task_of_rows
from legal_assets.tasks.lawbench.items import Row, build_items, prompt_text

_COLUMNS = ("instruction", "question", "answer")
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")
_ROWS_TO_RECOGNISE = 5
_PROBLEMS_SHOWN = 5


def _has_columns(names: Any) -> bool:
    return has_keys(names, *_COLUMNS)


def _is_table(path: Path) -> bool:
    return path.suffix.lower() in _TABLE_SUFFIXES


def _records(path: Path) -> Iterator[tuple[int, Any]]:
    if _is_table(path):
        return ((row.line, row.cells) for row in read_table(path, _has_columns).rows)
    return read_records(path)


def _may_be_dataset(candidate: Candidate) -> bool:
    if not _is_table(candidate.path):
        return candidate.has_keys(*_COLUMNS)
    try:
        return _has_columns(find_columns(candidate.path, _has_columns))
    except InputError:  # Whoever takes the table says what is wrong with it.
        return False


def recognise_dataset(candidate: Candidate) -> TaskSplit | None:
    if not _may_be_dataset(candidate):
        return None
    path = candidate.path
    records = [record for _, record in islice(_records(path), _ROWS_TO_RECOGNISE) if isinstance(record, Mapping)]
    instructions, questions, references = ([str(lookup(each, name)) for each in records] for name in _COLUMNS)
    definition = task_of_rows(path, list(map(prompt_text, instructions, questions)), references)
    return TaskSplit(definition.name, split_of_rows(path, instructions)) if definition else None


def read_dataset(definition: Definition, path: Path) -> ItemSet:
    """The rows in file order. A row that cannot be used is reported and left out."""
    rows, problems = [], []
    for position, (line, record) in enumerate(_records(path)):
        try:
            rows.append(_row(definition, position, record))
        except ValueError as error:
            problems.append(InputError(path, str(error), line).problem)
    if (hidden := len(problems) - _PROBLEMS_SHOWN) > 0:
        problems[_PROBLEMS_SHOWN:] = [Problem(str(path), f"{hidden} more rows cannot be used")]
    if len(rows) != PUBLISHED_ROWS:
        cause = f"has {len(rows)} rows where the published set has {PUBLISHED_ROWS}, so results are incomplete"
        problems.append(Problem(str(path), cause, warning=True))
    return ItemSet(build_items(definition, rows, str(path)), problems, published_size=PUBLISHED_ROWS)


def _row(definition: Definition, position: int, record: object) -> Row:
    if not isinstance(record, Mapping):
        raise ValueError("the row is not a JSON object")
    for name in _COLUMNS:
        if not isinstance(value := lookup(record, name), str):
            raise ValueError(f"the row has no `{name}`" if value is None else f"`{name}` must be text")
        if name != "answer" and not value.strip():
            raise ValueError(f"the row's `{name}` is empty")
    row = Row(position, *(lookup(record, name) for name in _COLUMNS))
    check_reference(definition, row.reference)
    return row


def check_reference(definition: Definition, reference: str) -> None:
    if not definition.fits(reference):
        task = f"LawBench's task {definition.number} ({definition.title})"
        raise ValueError(f"the reference {reference[:40]!r} is not in the form of {task}")
