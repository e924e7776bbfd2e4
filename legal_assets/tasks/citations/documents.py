"""Datasets to documents with their annotations: one at a time, and checked on the way."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic_core import from_json

from legal_assets.core.errors import InputError
from legal_assets.files.columnar import read_columnar
from legal_assets.files.json_files import read_records
from legal_assets.files.keyed_records import KeyedRecords
from legal_assets.files.keys import respell
from legal_assets.tasks.citations import layout, schemas
from legal_assets.tasks.citations.conll import read_conll
from legal_assets.tasks.citations.findings import CHECK_NAMES, Finding, Report, Severity
from legal_assets.tasks.citations.markup import text_to_score
from legal_assets.tasks.citations.record_checks import annotation_faults, schema_faults
from legal_assets.tasks.citations.spans.records import Annotation, RecordError, parse_citation, parse_relation

_LISTS = ("citations", "relations")
_KEYS = ("doc_id", "text", "raw", "format", *_LISTS)
_READERS: dict[str, Callable[[Path], Iterator[tuple[int, Any]]]] = {
    layout.COLUMNAR: read_columnar,
    layout.CONLL: read_conll,
}
_Parsed = TypeVar("_Parsed")


@dataclass(frozen=True, slots=True)
class Document:
    doc_id: str
    path: Path
    text: str
    # `plain`, unless the spans point into markup.
    text_format: str
    record: Mapping[str, Any]
    # The lists `citations` and `relations` as they were read, or None if the document has no annotation.
    gold: Mapping[str, Any] | None
    line: int | None = None


@dataclass(frozen=True, slots=True)
class _Line:
    path: Path
    number: int
    doc_id: str
    record: dict[str, Any]

    def finding(self, check: str, cause: str, severity: Severity = Severity.ERROR) -> Finding:
        return Finding(check, self.path, self.number, self.doc_id, cause, severity)


def read_documents(datasets: Sequence[layout.Dataset], report: Report) -> Iterator[Document]:
    """Every document that can be read, in file order. Whatever is wrong goes to `report`, which may raise."""
    for dataset in datasets:
        documents = annotated = 0
        for line, annotation in _joined(dataset, report):
            documents += 1
            annotated += annotation is not None
            if document := _checked(line, annotation, report):
                yield document
        if not annotated:
            cause = "has no annotations that belong to its documents" if documents else "holds no documents"
            report(Finding("citation_documents", dataset.documents[0], None, "", cause, Severity.FATAL))


def _lines(path: Path, kind: str, report: Report) -> Iterator[_Line]:
    for number, value in _READERS.get(kind, read_records)(path):
        record = respell(value, _KEYS) if isinstance(value, dict) else {}
        if record.get("doc_id") in (None, ""):
            report(Finding("citation_records", path, number, "", "is not an object with a doc_id", Severity.FATAL))
        else:
            yield _Line(path, number, str(record["doc_id"]), record)


def _joined(dataset: layout.Dataset, report: Report) -> Iterator[tuple[_Line, _Line | None]]:
    with closing(KeyedRecords()) as annotations:
        for line in _lines(dataset.annotations, layout.ANNOTATIONS, report) if dataset.annotations else ():
            if line.doc_id in annotations:
                cause = f"has two annotation lines: line {annotations.line(line.doc_id)} and line {line.number}"
                report(line.finding("citation_documents", cause, Severity.FATAL))
            else:
                annotations.add(line.doc_id, line.number, line.record)
        first_lines: dict[str, int] = {}
        for line in (each for path in dataset.documents for each in _lines(path, dataset.kind, report)):
            if line.doc_id in first_lines:
                report(line.finding("citation_documents", f"repeats the doc_id of line {first_lines[line.doc_id]}"))
            first_lines.setdefault(line.doc_id, line.number)
            if not dataset.annotations:
                yield line, line if any(name in line.record for name in _LISTS) else None
            elif record := annotations.get(line.doc_id):
                yield line, _Line(dataset.annotations, annotations.line(line.doc_id), line.doc_id, record)
            else:
                yield line, None
        for doc_id in annotations:
            if dataset.annotations and doc_id not in first_lines:
                orphan = _Line(dataset.annotations, annotations.line(doc_id), doc_id, annotations.get(doc_id))
                report(orphan.finding("citation_documents", "is an annotation without a document"))
                _parsed(orphan, lambda finding: report(finding._replace(severity=Severity.ERROR)))


def _checked(line: _Line, annotation: _Line | None, report: Report) -> Document | None:
    gold, parsed = _parsed(annotation, report) if annotation else (None, Annotation([], []))
    text, text_format = text_to_score(line.record, parsed.citations)
    if text is None:
        report(line.finding("citation_documents", "its text is missing, null or no string", Severity.FATAL))
        return None
    for fault in schema_faults(schemas.DOCUMENT, line.record):
        report(line.finding(*fault))
    if annotation and gold:
        for fault in annotation_faults(text, str(line.record.get("raw") or ""), parsed, gold):
            report(annotation.finding(*fault))
    else:
        report(line.finding("citation_documents", "has no annotation, so it is not scored", Severity.WARNING))
    return Document(line.doc_id, line.path, text, text_format, line.record, gold, line.number)


def _parsed(line: _Line, report: Report) -> tuple[dict[str, Any], Annotation]:
    gold = {name: _listed(line, name, report) for name in _LISTS}
    annotation = Annotation(
        _parse_each(line, gold["citations"], parse_citation, report),
        _parse_each(line, gold["relations"], parse_relation, report),
    )
    # An entry that cannot be parsed has been reported already.
    readable = {"citations": [each.fields for each in annotation.citations]}
    if len(annotation.relations) == len(gold["relations"]):
        readable["relations"] = gold["relations"]
    for fault in schema_faults(schemas.ANNOTATION, {"doc_id": line.doc_id, **readable}):
        report(line.finding(*fault))
    return gold, annotation


def _listed(line: _Line, name: str, report: Report) -> list[Any]:
    """Arrow and Parquet keep each list as a string of JSON."""
    value = line.record.get(name) or []
    try:
        value = (from_json(value) or []) if isinstance(value, str) else value
    except ValueError as error:
        report(line.finding("citation_records", f"{name} is not valid JSON ({error})", Severity.FATAL))
        return []
    if not isinstance(value, list):
        report(line.finding("citation_records", f"{name} is not a list", Severity.FATAL))
        return []
    return value


def _parse_each(line: _Line, entries: list[Any], parse: Callable[[Any], _Parsed], report: Report) -> list[_Parsed]:
    parsed = []
    for entry in entries:
        try:
            parsed.append(parse(entry))
        except RecordError as error:
            report(line.finding("citation_records", str(error), Severity.FATAL))
    return parsed


def validate(datasets: Sequence[layout.Dataset]) -> tuple[int, list[Finding]]:
    """The number of documents, and every finding, check by check."""
    findings: list[Finding] = []
    documents = 0
    try:
        for _ in read_documents(datasets, findings.append):
            documents += 1
    except InputError as error:
        problem = error.problem
        findings.append(Finding("citation_records", Path(problem.path), None, "", problem.cause, Severity.FATAL))
    return documents, sorted(findings, key=lambda finding: CHECK_NAMES.index(finding.check))
