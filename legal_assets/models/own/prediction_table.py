"""Reading a table of predictions."""

import ast
import json
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from legal_assets.core.errors import ConfigError, InputError, Problem
from legal_assets.core.records import TaskSplit
from legal_assets.core.sources import Source, SourceError, read_sources
from legal_assets.files.keys import find_key
from legal_assets.files.tables import find_columns, read_table
from legal_assets.models.own.replies import some_of

_ID = ("id", "item_id", "question_id", "doc_id")
# Beside one of these, `answer` is likely to hold the right answers.
_PREDICTION = ("prediction", "predicted", "predicted_answer", "model_answer")
_ANSWER = ("answer", *_PREDICTION, "output", "reply", "response")


@dataclass(frozen=True, slots=True)
class Prediction:
    item_id: str
    # Each is None where the table has no such column.
    answer: Any
    sources: list[Source] | None
    cost_usd: str | None
    seconds: float
    place: str
    # Each is empty where the row holds for all.
    task: str
    split: str
    mode: str

    def fits(self, task_split: TaskSplit) -> bool:
        return self.task in ("", task_split.task) and self.split in ("", task_split.split)


def plain_id(text: str) -> str:
    """A program that read a column of whole numbers with a gap writes them back as 12.0."""
    whole = text.removesuffix(".0")
    return whole if whole.isdigit() else text


def is_prediction_table(path: Path, column: str | None) -> bool:
    def is_header(names: Sequence[str]) -> bool:
        return _is_header(names, column)

    return is_header(find_columns(path, is_header))


def _is_header(names: Sequence[str], column: str | None) -> bool:
    return bool(find_key(names, *_ID) and find_key(names, *([column] if column else (*_ANSWER, "sources"))))


def read_predictions(path: Path, column: str | None) -> tuple[dict[str, list[Prediction]], list[Problem]]:
    """The rows by id, and a problem for each row that is left out."""
    table = read_table(path, lambda names: _is_header(names, column))
    ids, answers = find_key(table.columns, *_ID), find_key(table.columns, *([column] if column else _ANSWER))
    if not _is_header(table.columns, column):
        raise ConfigError(f"{path} needs the columns id and {column or 'answer'}, but has {', '.join(table.columns)}.")
    if not column and (rival := find_key(table.columns, *_PREDICTION)) not in (None, answers):
        raise ConfigError(
            f"{path} has both {answers!r} and {rival!r}. Remove the one that does not hold the predictions, "
            "or name the other as the setting `column` in models.yaml."
        )
    narrowing = [find_key(table.columns, name) for name in ("task", "split", "mode")]
    sources, cost, seconds = (find_key(table.columns, name) for name in ("sources", "cost_usd", "seconds"))
    # A sheet may keep a column that was not filled in.
    filled = {name for name in (answers, sources) if name and any(row.cells[name] != "" for row in table.rows)}
    rows, problems = defaultdict(list), list(table.problems)
    for row in table.rows:
        item_id, *within = (plain_id(str(row.cells[name])) if name else "" for name in (ids, *narrowing))
        if not item_id:
            problems.append(Problem(str(path), f"{row.place}: has no id, so it is left out", warning=True))
            continue
        try:
            given = (
                row.cells[answers] if answers in filled else None,
                _sources(row.cells[sources]) if sources in filled else None,
                (row.cells[cost] or None) if cost else None,
                _seconds(row.cells[seconds]) if seconds else 0.0,
            )
        except ValueError as error:
            raise ConfigError(f"{path}, {row.place}: {error}.") from None
        rows[item_id].append(Prediction(item_id, *given, row.place, *within))
    if not rows:
        raise InputError(path, "holds no predictions")
    if not filled:
        raise ConfigError(
            f"{path}: the column {answers or sources!r} is empty in every row. Fill it in, "
            "or name the column that holds the predictions as the setting `column` in models.yaml."
        )
    empty = {
        "an empty answer": [key for key, found in rows.items() if all(row.answer == "" for row in found)],
        "no sources": [key for key, found in rows.items() if all(row.sources == [] for row in found)],
    }
    problems += [
        Problem(str(path), f"ids with {kind}: {some_of(its)}", warning=True) for kind, its in empty.items() if its
    ]
    return dict(rows), problems


def _sources(cell: Any) -> list[Source]:
    """A list as JSON or Python writes it, or ids on separate lines or between semicolons."""
    if isinstance(cell, str) and cell.startswith(("[", "{")):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                cell = parse(cell)
                break
        else:
            raise SourceError(f"`sources` starts like JSON, but cannot be read as that: {cell!r:.200}")
    elif isinstance(cell, str):
        cell = [name.strip() for name in re.split(r"[\n;]", cell) if name.strip()]
    return read_sources([cell] if isinstance(cell, dict) else cell)


def _seconds(cell: Any) -> float:
    if not re.fullmatch(r"(\d*[.,]?\d+(e-?\d\d?)?)?", str(cell)):
        raise ValueError(f"`seconds` must be a number from 0, not {cell!r:.80}")
    return float(cell.replace(",", ".") or 0)
