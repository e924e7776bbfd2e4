"""Reading a table of predictions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from legal_assets.core.errors import ConfigError, InputError, Problem
from legal_assets.core.records import TaskSplit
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
    answer: Any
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
    return bool(find_key(names, *_ID) and find_key(names, *([column] if column else _ANSWER)))


def read_predictions(path: Path, column: str | None) -> tuple[dict[str, list[Prediction]], list[Problem]]:
    """The rows by id, and a problem for each row that is left out."""
    table = read_table(path, lambda names: _is_header(names, column))
    ids, answers = find_key(table.columns, *_ID), find_key(table.columns, *([column] if column else _ANSWER))
    if not ids or not answers:
        raise ConfigError(f"{path} needs the columns id and {column or 'answer'}, but has {', '.join(table.columns)}.")
    if not column and (rival := find_key(table.columns, *_PREDICTION)) not in (None, answers):
        raise ConfigError(
            f"{path} has both {answers!r} and {rival!r}. Remove the one that does not hold the predictions, "
            "or name the other as the setting `column` in models.yaml."
        )
    narrowing = [find_key(table.columns, name) for name in ("task", "split", "mode")]
    rows, problems = defaultdict(list), list(table.problems)
    for row in table.rows:
        item_id, *within = (plain_id(str(row.cells[name])) if name else "" for name in (ids, *narrowing))
        if item_id:
            rows[item_id].append(Prediction(item_id, row.cells[answers], row.place, *within))
        else:
            problems.append(Problem(str(path), f"{row.place}: has no id, so it is left out", warning=True))
    if not rows:
        raise InputError(path, "holds no predictions")
    blank = [item_id for item_id, found in rows.items() if all(row.answer == "" for row in found)]
    if len(blank) == len(rows):
        raise ConfigError(
            f"{path}: the column {answers!r} is empty in every row. Fill it in, "
            "or name the column that holds the predictions as the setting `column` in models.yaml."
        )
    if blank:
        problems.append(Problem(str(path), f"ids with an empty answer: {some_of(blank)}", warning=True))
    return dict(rows), problems
