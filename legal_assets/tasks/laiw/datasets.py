"""A dataset file's rows as items."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError, Problem
from legal_assets.core.records import Item
from legal_assets.files.candidate import Candidate
from legal_assets.files.columnar import is_columnar, read_columnar
from legal_assets.files.json_files import read_records
from legal_assets.files.keys import lookup
from legal_assets.tasks.base import ItemSet
from legal_assets.tasks.laiw.catalog import DEFINITIONS

COLUMNS = ("query", "answer")
_FLAGS = {
    "unknown_label": "have an answer that is none of the task's labels, so that no reply can be officially right",
    "gold_mismatch": "have a `gold` that does not point at their `answer`, which is what is scored",
    "repeated_id": "repeat an earlier row's id",
}
_PROBLEMS_SHOWN = 5


def text_field(record: object, name: str, path: Path, line: int) -> str:
    """A field as text. A label such as 264 may have been saved as a number."""
    if not isinstance(record, Mapping):
        raise InputError(path, "the row is not a JSON object", line)
    value = lookup(record, name)
    if value is None:
        raise InputError(path, f"the row has no `{name}`", line)
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InputError(path, f"`{name}` must be text, not {type(value).__name__}", line)
    return _as_text(value)


def _as_text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _records(path: Path) -> Iterator[tuple[int, Any]]:
    return read_columnar(path) if is_columnar(Candidate(path).head) else read_records(path)


def read_rows(task: str, shards: Sequence[Path]) -> ItemSet:
    """The rows in file order. A row that cannot be used is reported and left out."""
    items: dict[str, Item] = {}
    problems = []
    records = ((shard, line, record) for shard in shards for line, record in _records(shard))
    for position, (path, line, record) in enumerate(records):
        try:
            item = _item(task, record, position, path, line)
        except InputError as error:
            problems.append(error.problem)
            continue
        if item.item_id in items:
            name = f"{item.item_id}#{position}"
            item = replace(item, item_id=name, cluster_id=name, flags=(*item.flags, "repeated_id"))
        items[item.item_id] = item
    where = str(shards[0])
    if (hidden := len(problems) - _PROBLEMS_SHOWN) > 0:
        problems[_PROBLEMS_SHOWN:] = [Problem(where, f"{hidden} more rows cannot be used")]
    for flag, meaning in _FLAGS.items():
        if flagged := [name for name, item in items.items() if flag in item.flags]:
            problems.append(Problem(where, f"{len(flagged)} rows {meaning} (first: {flagged[0]})", warning=True))
    return ItemSet(list(items.values()), problems)


def _item(task: str, record: Any, position: int, path: Path, line: int) -> Item:
    query, answer = (text_field(record, name, path, line) for name in COLUMNS)
    if not query.strip():
        raise InputError(path, "the row's `query` is empty", line)
    given_id = lookup(record, "id")
    name = f"{task}:{_as_text(position if given_id in (None, '') else given_id)}"
    flags = label_flags(task, answer) + (("gold_mismatch",) if _gold_differs(record, answer) else ())
    return Item(name, name, query, answer, flags=flags, source=str(path), row=line)


def label_flags(task: str, answer: str) -> tuple[str, ...]:
    labels = DEFINITIONS[task].labels
    return ("unknown_label",) if labels and answer.lower() not in map(str.lower, labels) else ()


def _gold_differs(record: Mapping[str, Any], answer: str) -> bool:
    choices, gold = lookup(record, "choices"), lookup(record, "gold")
    if not isinstance(choices, list) or not isinstance(gold, int):
        return False
    return not 0 <= gold < len(choices) or _as_text(choices[gold]).lower() != answer.lower()
