"""The citation benchmark, as the pipeline sees it."""

from collections.abc import Mapping, Sequence
from typing import Any

from legal_assets.core.records import TaskSplit
from legal_assets.files.candidate import Candidate
from legal_assets.tasks.base import Benchmark, ItemSet, Recognition, Source, Task
from legal_assets.tasks.citations import versions
from legal_assets.tasks.citations.items import read_items
from legal_assets.tasks.citations.layout import group_files, kind_of, split_of
from legal_assets.tasks.citations.task import TASK, CitationTask

# Data that names no split can be tuned on, so it is never taken for the sealed one unasked.
_UNNAMED_SPLIT = "validation"


class Citations(Benchmark):
    name = "citations"

    def __init__(self) -> None:
        self.levels = {"total": (TASK,)}

    @property
    def reader_version(self) -> str:
        return versions.READER.value

    def recognise(self, candidate: Candidate) -> Recognition | None:
        kind = kind_of(candidate)
        return Recognition(kind, (TaskSplit(TASK, split_of(candidate.path) or _UNNAMED_SPLIT),)) if kind else None

    def read(self, wanted: TaskSplit, sources: Sequence[Source]) -> ItemSet:
        return read_items(group_files((source.path, source.kind) for source in sources if wanted in source.feeds))

    def task(self, name: str, settings: Mapping[str, Any]) -> Task:
        return CitationTask()


BENCHMARK = Citations()
