"""The citations of one document, whether annotated or predicted."""

from collections.abc import Mapping
from typing import Any, NamedTuple

TYPES = ("law", "case")


class RecordError(ValueError):
    """A record cannot be read as citations."""


class Citation(NamedTuple):
    start: int
    end: int
    type: str
    id: str = ""
    # What the record says stands between `start` and `end`.
    quote: str | None = None
    # The whole record, for `book`, `court` and the like.
    fields: Mapping[str, Any] = {}


class Relation(NamedTuple):
    source_id: str
    target_id: str
    label: str


class Annotation(NamedTuple):
    citations: list[Citation]
    relations: list[Relation]

    def scorable(self) -> "Annotation":
        """Gold without the types, such as literature, that the benchmark does not ask for."""
        return Annotation([each for each in self.citations if each.type in TYPES], self.relations)


def parse_annotation(record: Mapping[str, Any]) -> Annotation:
    citations, relations = record.get("citations") or [], record.get("relations") or []
    if not isinstance(citations, list) or not isinstance(relations, list):
        raise RecordError("citations and relations must be lists")
    return Annotation(list(map(parse_citation, citations)), list(map(parse_relation, relations)))


def parse_citation(record: Any) -> Citation:
    try:
        span = record.get("span", record)
        start, end, kind = span["start"], span["end"], record["type"]
    except (AttributeError, KeyError, TypeError) as error:
        raise RecordError(f"a citation needs a type and a span with start and end: {record!r:.120}") from error
    if type(start) is not int or type(end) is not int:
        start, end = _whole_number(start), _whole_number(end)
    quote = span.get("text")
    return Citation(start, end, str(kind), str(record.get("id", "")), quote if type(quote) is str else None, record)


def parse_relation(record: Any) -> Relation:
    try:
        return Relation(str(record["source_id"]), str(record["target_id"]), str(record["relation"]))
    except (KeyError, TypeError) as error:
        raise RecordError(f"a relation needs source_id, target_id and relation: {record!r:.120}") from error


def _whole_number(value: object) -> int:
    """Tables that were saved as JSON spell 12 as 12.0 or "12"."""
    try:
        return int(str(value).removesuffix(".0"))
    except ValueError as error:
        raise RecordError(f"the offset {value!r:.40} is not a whole number") from error
