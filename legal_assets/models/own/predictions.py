"""`predictions:FILE`: answers that were made elsewhere, by item id."""

import json
from collections import Counter
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from legal_assets.core.errors import ConfigError, Problem
from legal_assets.core.records import Form, Request, Response, TaskSplit
from legal_assets.files.candidate import Candidate
from legal_assets.files.keyed_records import KeyedRecords
from legal_assets.models.base import Identity
from legal_assets.models.extractors.predictions import PredictionsFile
from legal_assets.models.extractors.results import user_record
from legal_assets.models.own.prediction_table import Prediction, is_prediction_table, plain_id, read_predictions
from legal_assets.models.own.replies import CELL, own_reply, some_of
from legal_assets.models.own.review_sheet import ReviewSheet


class Predictions(PredictionsFile):
    """A table of ids and answers for any task, a filled-in review table, or annotation lines for a citation task."""

    @cached_property
    def _is_table(self) -> bool:
        if not self.path.is_file():
            return False
        if not Candidate(self.path).opens_object and self.path.suffix.lower() not in (".json", ".jsonl"):
            return True
        return is_prediction_table(self.path, self.settings.column) or not _holds_documents(Candidate(self.path))

    @cached_property
    def _table(self) -> tuple[dict[str, list[Prediction]], list[Problem]]:
        return ({}, []) if self._sheet else read_predictions(self.path, self.settings.column)

    @cached_property
    def _sheet(self) -> ReviewSheet | None:
        has_no_ids = self._is_table and not self.settings.column and not is_prediction_table(self.path, None)
        return ReviewSheet.read(self.path) if has_no_ids else None

    @property
    def forms(self) -> frozenset[Form]:  # type: ignore[override]
        if self._sheet:
            return frozenset({Form.FIELDS})
        return frozenset(Form) if self._is_table else PredictionsFile.forms

    @property
    def reads_prompts(self) -> bool:  # type: ignore[override]
        return not self._is_table

    @property
    def known_ids(self) -> Container[str] | KeyedRecords:
        return self._table[0] if self._is_table else super().known_ids

    def identity(self) -> Identity:
        identity = super().identity()
        if self._is_table:
            self.load()  # A table that cannot be used is refused before any work is done.
        return replace(identity, settings={"column": self.settings.column}) if self.settings.column else identity

    def load(self) -> None:
        if not (self._is_table and self._table):
            super().load()

    def cache_key(self, request: Request) -> object:
        if not self._is_table:
            return super().cache_key(request)
        if self._sheet:
            return request.extra[CELL]
        # Replies that were cached without their sources are not used.
        given = [(row.sources, row.cost_usd, row.seconds) for row in self._rows_for(request)]
        return request.task, request.split, request.item_id, request.mode, request.labels, request.options, given

    def check(self, requests: Sequence[Request]) -> None:
        if any(request.rotation for request in requests):
            raise ConfigError(f"{self.spec.name} holds answers to one order of the options, so leave --rotations out.")
        if self._sheet:
            self._sheet.check(requests)
            return
        needs_answers = self._is_table and not all(request.form is Form.SOURCES for request in requests)
        if needs_answers and all(row.answer is None for rows in self._table[0].values() for row in rows):
            raise ConfigError(f"{self.path} has sources but no answers, which is enough only for a retrieval task.")

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        self.check(requests)
        return super().answer(requests)

    def respond(self, request: Request) -> Response:
        if not self._is_table:
            return super().respond(request)
        if self._sheet:
            return self._sheet.respond(request)
        rows = self._rows_for(request)
        if any((row.answer, row.sources) != (rows[0].answer, rows[0].sources) for row in rows):
            places = "; ".join(row.place for row in rows)
            return Response.failure(f"{self.path.name} has different answers for the id {request.item_id} ({places})")
        if request.form is Form.SPANS and not (rows and isinstance(_decoded(rows[0].answer), str)):
            return super().respond(request)
        if not rows:
            return Response.failure(f"{self.path.name} has no answer for the id {request.item_id}")
        row = rows[0]
        given = {"answer": _as_label(row.answer, request), "sources": row.sources, "cost_usd": row.cost_usd}
        return replace(own_reply(given, request), seconds=row.seconds)

    def extract(self, request: Request) -> Any:
        if not self._is_table:
            return super().extract(request)
        return user_record(next((_decoded(row.answer) for row in self._rows_for(request)), []))

    def _rows_for(self, request: Request) -> list[Prediction]:
        task_split, mode = TaskSplit(request.task, request.split), str(request.mode)
        rows = self._table[0].get(plain_id(request.item_id), [])
        return [row for row in rows if (not request.task or row.fits(task_split)) and row.mode in ("", mode)]

    def review(self, item_ids: Callable[[], Mapping[TaskSplit, Mapping[str, bool]]]) -> list[Problem]:
        if not self._is_table:
            return []
        if self._sheet:
            return self._sheet.review(item_id for known in item_ids().values() for item_id in known)
        (by_id, problems), path = self._table, str(self.path)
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


def _holds_documents(file: Candidate) -> bool:
    return not file.first_record or any(map(file.has_keys, ("doc_id", "citations")))


def _as_label(answer: Any, request: Request) -> Any:
    """An option's own text stands for its letter, and a list for its members."""
    if isinstance(answer, list) and all(isinstance(each, str) for each in answer):
        return ", ".join(answer)
    if request.form is Form.CHOICE and answer not in request.labels and request.options.count(answer) == 1:
        return request.labels[request.options.index(answer)]
    return answer


def _decoded(cell: Any) -> Any:
    """Citations with offsets, where the cell holds them. Else its text, which is read like a model's reply."""
    with suppress(ValueError, RecursionError):
        value = json.loads(cell if isinstance(cell, str) else json.dumps(cell), object_hook=_with_offsets)
        citations = value.get("citations") if isinstance(value, dict) else value
        if isinstance(citations, list) and all(
            isinstance(each, dict) and each.keys() & {"start", "span"} for each in citations
        ):
            return value
    return cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False)


def _with_offsets(record: dict[str, Any]) -> dict[str, Any]:
    """A table's numbers are read as text."""
    return record | {key: int(record[key]) for key in ("start", "end") if str(record.get(key)).isdecimal()}
