"""Documents to items."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic_core import to_json

from legal_assets.core.errors import InputError, Problem
from legal_assets.core.records import Item
from legal_assets.tasks.base import Check, ItemSet
from legal_assets.tasks.citations.documents import Document, read_documents
from legal_assets.tasks.citations.findings import CHECK_NAMES, Finding, Severity
from legal_assets.tasks.citations.layout import Dataset

_METADATA = ("court", "decision_date", "decision_type", "format")
_REQUIRED = ("id", "type", "start", "end")
_OFFENDERS_KEPT = 50


def read_items(datasets: Sequence[Dataset]) -> ItemSet:
    """The items stream. Once they are all read, the set also has its problems and its checks' verdicts."""
    result = ItemSet()
    result.streamed = _items(datasets, result)
    return result


def _items(datasets: Sequence[Dataset], result: ItemSet) -> Iterator[Item]:
    counts: Counter[tuple[str, Severity]] = Counter()
    firsts: dict[tuple[str, Severity], list[Finding]] = defaultdict(list)

    def report(finding: Finding) -> None:
        if finding.severity is Severity.FATAL:
            raise InputError(finding.path, finding.detail)
        group = finding.check, finding.severity
        counts[group] += 1
        if counts[group] <= _OFFENDERS_KEPT:
            firsts[group].append(finding)

    seen: Counter[str] = Counter()
    for document in read_documents(datasets, report):
        item_id = document.doc_id
        while seen[item_id]:
            seen[item_id] += 1
            item_id = f"{item_id}#{seen[item_id]}"
        seen[item_id] = 1
        yield _item(item_id, document)

    for (check, severity), (first, *_) in firsts.items():
        more = f" (and {counts[check, severity] - 1} more)" if counts[check, severity] > 1 else ""
        cause = f"{first.detail}{more}; see 'legal-assets citations validate'"
        result.problems.append(Problem(str(first.path), cause, warning=severity < Severity.MISLEADING))
    for check in CHECK_NAMES:
        groups = [(check, Severity.MISLEADING), (check, Severity.ERROR)]
        offenders = tuple(finding.detail for group in groups for finding in firsts[group])
        result.checks.append(Check(check, offenders, f"{sum(counts[group] for group in groups)} errors"))


def _without_blanks(gold: Mapping[str, Any]) -> dict[str, Any]:
    """Real annotations spell out a dozen empty fields for each citation, which is half of their size."""
    citations = [
        {name: value for name, value in each.items() if value or name in _REQUIRED} for each in gold["citations"]
    ]
    return {**gold, "citations": citations}


def _item(item_id: str, document: Document) -> Item:
    flags = {"no_annotation": document.gold is None, "repeated_document": item_id != document.doc_id}
    return Item(
        item_id=item_id,
        cluster_id=str(document.record.get("cluster_id") or document.doc_id),
        question=document.text,
        answer=to_json(document.gold and _without_blanks(document.gold)).decode(),
        flags=tuple(name for name, applies in flags.items() if applies),
        excluded=document.gold is None,
        source=str(document.path),
        row=document.line,
        metadata={name: str(document.record[name]) for name in _METADATA if document.record.get(name)},
        context={"doc_id": document.doc_id, "format": document.text_format},
    )
