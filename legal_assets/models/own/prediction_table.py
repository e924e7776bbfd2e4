"""A table of predictions, by item id."""

import ast
import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from legal_assets.core.errors import ConfigError, InputError, Problem
from legal_assets.core.records import Form, Request, Response, TaskSplit
from legal_assets.core.sources import Source, SourceError, read_sources
from legal_assets.files.keys import find_key
from legal_assets.files.tables import find_columns, read_table
from legal_assets.models.own.layouts import ItemIds, Layout, result_reader
from legal_assets.models.own.replies import own_reply, some_of

_ID = ("id", "item_id", "question_id", "doc_id")
# Beside one of these, `answer` is likely to hold the right answers.
_PREDICTION = ("prediction", "predicted", "predicted_answer", "model_answer")
_ANSWER = ("answer", *_PREDICTION, "output", "reply", "response")


@dataclass(frozen=True, slots=True)
class Prediction:
    item_id: str
    # None where the table has no such column.
    answer: Any
    # None also for an empty cell, which may not have been filled in. `[]` says that nothing was found.
    sources: list[Source] | None
    # None where other rows have a cost, and this one has none.
    cost_usd: float | None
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


class PredictionTable(Layout):
    def __init__(self, path: Path, column: str | None = None) -> None:
        self._path = path
        self._by_id, self._problems = _read(path, column)

    @classmethod
    def read(cls, path: Path) -> Self | None:
        is_header = partial(_is_header, column=None)
        with suppress(InputError):  # Another layout may be no table at all.
            if is_header(find_columns(path, is_header)):
                return cls(path)
        return None

    def cache_key(self, request: Request) -> object:
        # Replies that were cached without their sources are not used.
        given = [(row.sources, row.cost_usd, row.seconds) for row in self._rows_for(request)]
        return request.task, request.split, request.item_id, request.mode, request.labels, request.options, given

    def lacks(self, item_id: str) -> bool:
        return plain_id(item_id) not in self._by_id

    def check(self, requests: Sequence[Request]) -> None:
        needs_answers = any(request.form is not Form.SOURCES for request in requests)
        if needs_answers and all(row.answer is None for rows in self._by_id.values() for row in rows):
            raise ConfigError(f"{self._path} has sources but no answers, which is enough only for a retrieval task.")

    def respond(self, request: Request) -> Response:
        rows, name = self._rows_for(request), self._path.name
        if any((row.answer, row.sources) != (rows[0].answer, rows[0].sources) for row in rows):
            places = "; ".join(row.place for row in rows)
            return Response.failure(f"{name} has different answers for the id {request.item_id} ({places})")
        reader = result_reader(request.form)
        if reader and (response := reader.from_cell(request, rows[0].answer if rows else None)):
            return response
        if not rows:
            return Response.failure(f"{name} has no answer for the id {request.item_id}")
        row = rows[0]
        given = {"answer": _as_label(row.answer, request), "sources": row.sources}
        return replace(own_reply(given, request, row.cost_usd), seconds=row.seconds)

    def _rows_for(self, request: Request) -> list[Prediction]:
        task_split, mode = TaskSplit(request.task, request.split), str(request.mode)
        rows = self._by_id.get(plain_id(request.item_id), [])
        return [row for row in rows if (not request.task or row.fits(task_split)) and row.mode in ("", mode)]

    def review(self, item_ids: Callable[[], ItemIds]) -> list[Problem]:
        by_id, problems, path = self._by_id, self._problems, str(self._path)
        tasks = {each: {plain_id(name): asked for name, asked in known.items()} for each, known in item_ids().items()}
        unknown, repeated = [], []
        for item_id, rows in by_id.items():
            for row in rows:
                fitting = [str(each) for each, known in tasks.items() if row.fits(each) and item_id in known]
                if len(fitting) > 1:
                    raise ConfigError(
                        f"{path}, {row.place}: the id {item_id} is in both {fitting[0]} and {fitting[1]}. "
                        "Choose one with --task or --split, or add a column `task` or `split`."
                    )
                unknown += [item_id] if not fitting and any(map(row.fits, tasks)) else []
            repeated += [item_id] if max(Counter((row.task, row.split, row.mode) for row in rows).values()) > 1 else []
        named = {"ids that no item has": unknown, "ids that it gives more than once": repeated}
        for task_split, known in tasks.items():
            asked = (item_id for item_id, is_asked in known.items() if is_asked)
            missing = [each for each in asked if not any(row.fits(task_split) for row in by_id.get(each, ()))]
            named[f"ids of {task_split} that it lacks"] = missing
        # An item that is asked and has no one answer fails, so these need only warn.
        return problems + [Problem(path, f"{kind}: {some_of(ids)}", warning=True) for kind, ids in named.items() if ids]


def _as_label(answer: Any, request: Request) -> Any:
    """An option's own text stands for its letter, and a list for its members."""
    if isinstance(answer, list) and all(isinstance(each, str) for each in answer):
        return ", ".join(answer)
    if request.form is Form.CHOICE and answer not in request.labels and request.options.count(answer) == 1:
        return request.labels[request.options.index(answer)]
    return answer


def _is_header(names: Sequence[str], column: str | None) -> bool:
    return bool(find_key(names, *_ID) and find_key(names, *([column] if column else (*_ANSWER, "sources"))))


def _read(path: Path, column: str | None) -> tuple[dict[str, list[Prediction]], list[Problem]]:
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
    filled = {name for name in (answers, sources, cost) if name and any(row.cells[name] != "" for row in table.rows)}
    rows, problems = defaultdict(list), list(table.problems)
    for row in table.rows:
        item_id, *within = (plain_id(str(row.cells[name])) if name else "" for name in (ids, *narrowing))
        if not item_id:
            problems.append(Problem(str(path), f"{row.place}: has no id, so it is left out", warning=True))
            continue
        try:
            given = (
                row.cells[answers] if answers in filled else None,
                _sources(row.cells[sources]) if sources and row.cells[sources] != "" else None,
                _number(row.cells[cost], cost) if cost in filled else 0.0,
                (_number(row.cells[seconds], seconds) or 0.0) if seconds else 0.0,
            )
        except ValueError as error:
            raise ConfigError(f"{path}, {row.place}: {error}.") from None
        rows[item_id].append(Prediction(item_id, *given, row.place, *within))
    if not rows:
        raise InputError(path, "holds no predictions")
    if not filled - {cost}:
        raise ConfigError(
            f"{path}: the column {answers or sources!r} is empty in every row. Fill it in, "
            "or name the column that holds the predictions as the setting `column` in models.yaml."
        )
    if empty := [key for key, found in rows.items() if all(row.answer == "" for row in found)]:
        problems.append(Problem(str(path), f"ids with an empty answer: {some_of(empty)}", warning=True))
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


def _number(cell: Any, column: str) -> float | None:
    text = unicodedata.normalize("NFKC", str(cell)).strip("$ ")
    # A comma before three digits may separate thousands.
    if not re.fullmatch(r"(\d*[.,]?\d+([eE]-?\d\d?)?)?", text) or re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise ValueError(f"`{column}` must be a number from 0, such as 0.25, not {cell!r:.80}")
    return float(text.replace(",", ".")) if text else None
