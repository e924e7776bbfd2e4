"""LawBench, as the pipeline sees it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from legal_assets.core.errors import InputError, NearMissError, Problem
from legal_assets.core.records import Item, TaskSplit
from legal_assets.files.candidate import Candidate
from legal_assets.tasks.base import IMPORTED, Benchmark, ItemSet, Recognition, Source, Task
from legal_assets.tasks.hooks import Importer
from legal_assets.tasks.lawbench import catalog, versions
from legal_assets.tasks.lawbench.catalog import DEFINITIONS
from legal_assets.tasks.lawbench.datasets import read_dataset, recognise_dataset
from legal_assets.tasks.lawbench.imports import HEADER_KEY, PredictionImporter, read_copy
from legal_assets.tasks.lawbench.predictions import holds_predictions

if TYPE_CHECKING:
    from legal_assets.core.downloads import Downloadable

_ROWS = "lawbench rows"
_TERMS = (
    "LawBench is under Apache-2.0, and asks users to follow the licence of each source dataset."
    " Some rows give real names and birth dates."
)


class LawBench(Benchmark):
    name = catalog.NAME
    title = "LawBench"
    levels = catalog.LEVELS
    # Its instructions are surer evidence than any other benchmark's columns.
    precedence = -1

    @property
    def reader_version(self) -> str:
        return versions.READER.value

    def published_size(self, task: str) -> int | None:
        return catalog.PUBLISHED_ROWS

    def recognise(self, candidate: Candidate) -> Recognition | None:
        record = candidate.first_record
        if (task := record.get(HEADER_KEY)) in tuple(DEFINITIONS):
            return Recognition(IMPORTED, (TaskSplit(task, str(record.get("split"))),))
        if holds_predictions(record):
            raise NearMissError(candidate.path, "holds LawBench predictions; score them with 'legal-assets import'")
        fed = recognise_dataset(candidate)
        return Recognition(_ROWS, (fed,)) if fed else None

    def read(self, wanted: TaskSplit, sources: Sequence[Source]) -> ItemSet:
        definition = DEFINITIONS[wanted.task]
        feeding = [source for source in sources if wanted in source.feeds]
        if files := [source for source in feeding if source.kind == _ROWS]:
            found = read_dataset(definition, files[-1].path)
            found.problems += [
                Problem(str(each.path), f"{files[-1].path} replaces it", warning=True)
                for each in files
                if each.sha256 != files[-1].sha256
            ]
        else:
            found = _imported_items(feeding)
        found.official_note = definition.official_note
        return found

    def task(self, name: str, settings: Mapping[str, Any]) -> Task:
        from legal_assets.tasks.lawbench.task import LawBenchTask

        return LawBenchTask(DEFINITIONS[name])

    def downloads(self) -> "Mapping[str, Downloadable]":
        from legal_assets.core.github import PublishedSet

        commit = "e30981bb3ff54c41571f222e0b23e92d27375388"
        return {self.name: PublishedSet("open-compass/LawBench", commit, "data", _TERMS)}

    def importer(self) -> Importer:
        return PredictionImporter()


def _imported_items(sources: Sequence[Source]) -> ItemSet:
    """They are there to be looked up. Each imported result is scored against the items of its own file."""
    items: dict[str, Item] = {}
    problems = []
    for source in sources:
        try:
            for item in read_copy(source.path)[1].items(source.path):
                items.setdefault(item.item_id, item)
        except InputError as error:
            problems.append(error.problem)
    return ItemSet(list(items.values()), problems)


BENCHMARK = LawBench()
