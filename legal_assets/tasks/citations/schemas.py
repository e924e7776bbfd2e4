"""The shape of the records. The files in resources/schemas are this module's `published_schemas`."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import ConfigDict, Field, TypeAdapter, with_config
from typing_extensions import TypedDict

_STRICT = ConfigDict(strict=True)

# The benchmark's keys, and those that refex adds.
StructureKey = Literal[
    "buch", "teil", "abschnitt", "unterabschnitt", "titel", "untertitel", "kapitel", "unterkapitel", "absatz", "satz",
    "halbsatz", "nummer", "buchstabe", "alternative", "variante", "anlage", "anhang", "stufe", "spiegelstrich",
    "doppelbuchstabe", "tabelle", "ziffer",
]  # fmt: skip
Name = Annotated[str, Field(min_length=1)]


@with_config(_STRICT)
class Document(TypedDict):
    """One line of documents.jsonl. Further keys are allowed and ignored."""

    doc_id: Name
    text: str
    raw: NotRequired[str | None]
    format: NotRequired[Literal["plain", "html", "markdown"] | None]
    language: NotRequired[Annotated[str, Field(pattern="^[a-z]{2}$")] | None]
    source: NotRequired[str | None]
    source_profile: NotRequired[str | None]
    court: NotRequired[str | None]
    decision_date: NotRequired[Annotated[str, Field(pattern=r"^(\d{4}-\d{2}-\d{2})?$")] | None]
    decision_type: NotRequired[str | None]


@with_config(_STRICT)
class Span(TypedDict):
    """Code points of the document's text, from `start` up to but not including `end`."""

    start: int
    end: int
    text: str


@with_config(_STRICT)
class Citation(TypedDict):
    """A citation of a law or a case."""

    id: Name
    type: Literal["law", "case"]
    span: Span
    kind: NotRequired[Literal["full", "short", "id", "ibid", "supra", "aao", "ebenda"]]
    confidence: NotRequired[Annotated[float, Field(ge=0, le=1)] | None]
    resolves_to: NotRequired[str | None]
    book: NotRequired[str | None]
    number: NotRequired[str | None]
    structure: NotRequired[dict[StructureKey, str | None] | None]
    unit: NotRequired[Literal["paragraph", "article"] | None]
    delimiter: NotRequired[str | None]
    court: NotRequired[str | None]
    file_number: NotRequired[str | None]
    date: NotRequired[str | None]
    reporter: NotRequired[str | None]
    reporter_volume: NotRequired[str | None]
    reporter_page: NotRequired[str | None]


@with_config(_STRICT)
class Relation(TypedDict):
    """A directed link between two citations of one document. The span holds the connecting words."""

    source_id: Name
    target_id: Name
    relation: Literal["ivm", "vgl", "aao", "ebenda", "siehe", "resolves_to", "parallel"]
    span: NotRequired[Span | None]


@with_config(_STRICT)
class Annotation(TypedDict):
    """One line of annotations.jsonl or of a predictions file. Further keys are allowed and ignored."""

    doc_id: Name
    citations: NotRequired[list[Citation] | None]
    relations: NotRequired[list[Relation] | None]


DOCUMENT: TypeAdapter[Any] = TypeAdapter(Document)
ANNOTATION: TypeAdapter[Any] = TypeAdapter(Annotation)


def published_schemas() -> dict[str, dict[str, Any]]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {
        "citation_document.schema.json": dialect | DOCUMENT.json_schema(),
        "citation_annotation.schema.json": dialect | ANNOTATION.json_schema(),
    }
