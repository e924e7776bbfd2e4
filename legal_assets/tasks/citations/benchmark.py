"""The citation benchmark, as the pipeline sees it."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from legal_assets.core.records import TaskSplit
from legal_assets.files.candidate import Candidate
from legal_assets.tasks.base import Benchmark, ItemSet, Recognition, Source, Task
from legal_assets.tasks.citations import versions
from legal_assets.tasks.citations.causes import TOTALS_QUERY
from legal_assets.tasks.citations.layout import group_files, kind_of, split_of
from legal_assets.tasks.citations.task import TASK, CitationTask
from legal_assets.tasks.presentation import ReportText

if TYPE_CHECKING:
    from legal_assets.core.downloads import Downloadable

# Data that names no split can be tuned on, so it becomes the sealed split only on request.
_UNNAMED_SPLIT = "validation"


class Citations(Benchmark):
    name = "citations"
    title = "German citations"
    checks = MappingProxyType(
        {
            "citation_records": "Documents and annotations follow the JSON schemas, with valid types and ranges.",
            "citation_documents": "There are documents; each has its own id, a text and at most one annotation line.",
            "citation_ids": "Citation ids are unique in their document.",
            "citation_spans": "Each span lies in its text, quotes it exactly, and is not empty, repeated or nested.",
            "citation_vocabulary": "Types, kinds, structure keys and relation labels are known ones.",
            "citation_links": "Relations and resolves_to lead to another citation of the same document.",
        }
    )

    def __init__(self) -> None:
        self.levels = {"total": (TASK,)}

    def report_text(self) -> ReportText:
        return super().report_text().model_copy(update={"tables": {"Kinds of citation error": TOTALS_QUERY}})

    @property
    def reader_version(self) -> str:
        return versions.READER.value

    def recognise(self, candidate: Candidate) -> Recognition | None:
        kind = kind_of(candidate)
        return Recognition(kind, (TaskSplit(TASK, split_of(candidate.path) or _UNNAMED_SPLIT),)) if kind else None

    def read(self, wanted: TaskSplit, sources: Sequence[Source]) -> ItemSet:
        from legal_assets.tasks.citations.items import read_items

        return read_items(group_files((source.path, source.kind) for source in sources if wanted in source.feeds))

    def task(self, name: str, settings: Mapping[str, Any]) -> Task:
        return CitationTask()

    def downloads(self) -> "Mapping[str, Downloadable]":
        from legal_assets.core.github import PublishedSet

        published = PublishedSet(
            "openlegaldata/legal-reference-extraction",
            "9e6e078dd4bf4158b894ab9695adcfa3c5c2616e",
            "benchmarks/fixtures",
            "openlegaldata/legal-reference-extraction is under the MIT licence.",
        )
        return {self.name: published}


BENCHMARK = Citations()
