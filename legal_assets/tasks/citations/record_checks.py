"""The checks on one document and its annotation. Each yields the check's name, the cause and the severity."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter, ValidationError

from legal_assets.tasks.citations.findings import Severity
from legal_assets.tasks.citations.spans.offsets import offset_fault
from legal_assets.tasks.citations.spans.records import Annotation, Citation

Fault = tuple[str, str, Severity]


def schema_faults(schema: TypeAdapter[Any], record: Mapping[str, Any]) -> Iterator[Fault]:
    try:
        schema.validate_python(record)
    except ValidationError as error:
        for each in error.errors():
            place = _place(record, each["loc"])
            if each["type"] == "missing":
                yield "citation_records", f"{place} is missing", Severity.ERROR
            else:
                check = "citation_vocabulary" if each["type"] == "literal_error" else "citation_records"
                wanted = each["msg"].removeprefix("Input ")
                yield check, f"{place} is {each['input']!r:.60}, but {wanted[0].lower()}{wanted[1:]}", Severity.ERROR


def _place(record: Mapping[str, Any], steps: Sequence[int | str]) -> str:
    if len(steps) < 3:
        return ".".join(map(str, steps))
    entry = record[str(steps[0])][steps[1]]
    name = entry.get("id") or f"number {int(steps[1]) + 1}"
    field = "a structure key" if steps[-1] == "[key]" else ".".join(map(str, steps[2:]))
    return f"{str(steps[0]).removesuffix('s')} {name}: {field}"


def annotation_faults(text: str, raw: str, annotation: Annotation, record: Mapping[str, Any]) -> Iterator[Fault]:
    ids: set[str] = set()
    for citation in annotation.citations:
        if citation.id and citation.id in ids:
            yield "citation_ids", f"the citation id {citation.id} is repeated", Severity.ERROR
        ids.add(citation.id)
    span_causes = [*_span_causes(text, annotation.citations), *_relation_span_causes(text, record)]
    if span_causes and (cause := offset_fault(text, annotation.citations, raw)):
        yield "citation_spans", cause, Severity.MISLEADING
    for cause in (*span_causes, *_shared_spans(len(text), annotation.citations)):
        yield "citation_spans", cause, Severity.ERROR
    for cause in _link_causes(annotation, ids):
        yield "citation_links", cause, Severity.ERROR


def _span_causes(text: str, citations: Sequence[Citation]) -> Iterator[str]:
    for start, end, _, name, quote, _ in citations:
        if cause := _span_cause(text, start, end, quote):
            yield f"citation {name}: {cause}"


def _span_cause(text: str, start: int, end: int, quote: object) -> str | None:
    if start < 0 or end > len(text):
        return f"the span {start}-{end} is out of bounds for a text of {len(text)} characters"
    if start >= end:
        return f"the span {start}-{end} is {'empty' if start == end else 'reversed'}"
    if quote is not None and text[start:end] != quote:
        return f"the span {start}-{end} holds {text[start:end]!r:.80}, which does not match its text {quote!r:.80}"
    return None


def _relation_span_causes(text: str, record: Mapping[str, Any]) -> Iterator[str]:
    relations = record.get("relations")
    for number, relation in enumerate(relations if isinstance(relations, list) else (), 1):
        match relation:
            case {"span": {"start": int(start), "end": int(end), **rest}}:
                if cause := _span_cause(text, start, end, rest.get("text")):
                    yield f"relation number {number}: {cause}"


def _shared_spans(length: int, citations: Sequence[Citation]) -> Iterator[str]:
    widest = previous = None
    for citation in sorted(citations, key=lambda each: (each.start, -each.end)):
        if not 0 <= citation.start < citation.end <= length:
            continue
        if previous and previous[:2] == citation[:2]:
            yield f"citation {citation.id} repeats the span {citation.start}-{citation.end} of {previous.id}"
        elif widest and citation.end <= widest.end:
            yield f"citation {citation.id} is nested in {widest.id}"
        else:
            widest = citation
        previous = citation


def _link_causes(annotation: Annotation, ids: set[str]) -> Iterator[str]:
    for citation in annotation.citations:
        target = citation.fields.get("resolves_to")
        if target is not None and str(target) not in ids:
            yield f"citation {citation.id}: resolves_to names {target}, which is no citation of this document"
        elif target is not None and str(target) == citation.id:
            yield f"citation {citation.id}: resolves_to names the citation itself"
    for number, (source, target, _) in enumerate(annotation.relations, 1):
        for role, name in (("source_id", source), ("target_id", target)):
            if name not in ids:
                yield f"relation number {number}: {role} names {name}, which is no citation of this document"
        if source == target and source in ids:
            yield f"relation number {number} links {source} to itself"
