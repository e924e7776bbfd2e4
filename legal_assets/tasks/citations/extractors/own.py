"""A user's own extractor: what a function returns, a table's cell, or a file with a line for each document."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from legal_assets.core.errors import InputError
from legal_assets.core.records import Form, Request, Response
from legal_assets.files.candidate import Candidate
from legal_assets.files.json_files import read_records
from legal_assets.files.keyed_records import KeyedRecords
from legal_assets.files.keys import respell
from legal_assets.models.own.layouts import Layout, ResultReader
from legal_assets.tasks.citations.extractors.base import document_key, span_response
from legal_assets.tasks.citations.extractors.results import user_record
from legal_assets.tasks.citations.spans.records import RecordError, parse_annotation


class CitationReader(ResultReader):
    def cache_key(self, request: Request) -> object:
        return document_key(request)

    def from_call(self, request: Request, call: Callable[[], Any]) -> Response:
        return span_response(request, call, user_record)

    def from_cell(self, request: Request, cell: Any) -> Response | None:
        if (value := [] if cell is None else _citations_in(cell)) is None:
            return None
        return span_response(request, lambda: _as_sent(user_record(value), request))


class AnnotationLines(Layout):
    forms = frozenset({Form.SPANS})
    reads_prompts = True

    def __init__(self, path: Path) -> None:
        self._path = path

    @classmethod
    def read(cls, path: Path) -> Self | None:
        file = Candidate(path)
        is_json = file.opens_object or path.suffix.lower() in (".json", ".jsonl")
        holds_documents = is_json and (not file.first_record or any(map(file.has_keys, ("doc_id", "citations"))))
        return cls(path) if holds_documents else None

    @cached_property
    def _records(self) -> KeyedRecords:
        if not (records := _read(self._path)):
            raise InputError(self._path, "holds no predictions")
        return records

    def cache_key(self, request: Request) -> object:
        return request.extra["doc_id"], document_key(request)

    def respond(self, request: Request) -> Response:
        record = self._records.get(request.extra["doc_id"]) or {}
        return span_response(request, lambda: _as_sent(record, request))

    def lacks(self, item_id: str) -> bool:
        return item_id not in self._records

    def close(self) -> None:
        if (records := vars(self).pop("_records", None)) is not None:
            records.close()


def _as_sent(record: dict[str, Any], request: Request) -> dict[str, Any]:
    """A document that is sent as markup is scored by offsets into the markup."""
    citations = record.get("citations") or []
    if request.extra["format"] != "plain":
        citations = [each | {"span": each["raw_span"]} if "raw_span" in each else each for each in citations]
    return {"citations": citations, "relations": record.get("relations") or []}


def _citations_in(cell: Any) -> Any:
    """None where the cell holds no citations with offsets."""
    with suppress(ValueError, RecursionError):
        value = json.loads(cell if isinstance(cell, str) else json.dumps(cell), object_hook=_with_offsets)
        citations = value.get("citations") if isinstance(value, dict) else value
        if isinstance(citations, list) and all(
            isinstance(each, dict) and each.keys() & {"start", "span"} for each in citations
        ):
            return value
    return None


def _with_offsets(record: dict[str, Any]) -> dict[str, Any]:
    """A table's numbers are read as text."""
    return record | {key: int(record[key]) for key in ("start", "end") if str(record.get(key)).isdecimal()}


def _read(path: Path) -> KeyedRecords:
    records = KeyedRecords()
    for line, value in read_records(path):
        record = respell(value, ("doc_id", "citations", "relations")) if isinstance(value, dict) else {}
        if record.get("doc_id") is None:
            raise InputError(path, "is not an object with a doc_id", line)
        if "citations" not in record and "text" in record:
            raise InputError(path, "is a document, not a prediction: it has no citations", line)
        doc_id = str(record["doc_id"])
        if doc_id in records:
            raise InputError(path, f"{doc_id} has two predictions: line {records.line(doc_id)} and line {line}")
        try:
            parse_annotation(record)
        except RecordError as error:
            raise InputError(path, str(error), line) from error
        records.add(doc_id, line, record)
    return records
