"""LAiW, as the pipeline sees it."""

from collections.abc import Mapping, Sequence
from typing import Any

from legal_assets.core.errors import InputError, Problem
from legal_assets.core.hashing import code_version, file_sha256, fingerprint
from legal_assets.core.records import Item, TaskSplit
from legal_assets.files.candidate import Candidate
from legal_assets.tasks.base import SAMPLE_SPLIT, Benchmark, ItemSet, Recognition, Source, Task
from legal_assets.tasks.laiw import catalog
from legal_assets.tasks.laiw.catalog import DEFINITIONS, IMPORTED_SPLIT, TEST_SPLIT
from legal_assets.tasks.laiw.datasets import COLUMNS, read_rows
from legal_assets.tasks.laiw.file_names import split_in_name, split_of_path, task_in_name, task_of_path
from legal_assets.tasks.laiw.imports import HEADER_KEY, read_copy
from legal_assets.tasks.laiw.prompts import shuffle
from legal_assets.tasks.laiw.task import LaiwTask

_TEST_ROWS, _TRAIN_ROWS = f"{TEST_SPLIT} rows", "train rows"
# The sample shows that everything works, and must do so in seconds.
_SAMPLE_MAX_TOKENS = 12


class Laiw(Benchmark):
    name = catalog.NAME
    levels = catalog.LEVELS
    # A name such as legal_ar is surer evidence than any other benchmark's columns.
    precedence = -1

    @property
    def reader_version(self) -> str:
        return fingerprint(file_sha256(catalog.PUBLISHED_LEADERBOARD), code_version("tasks/laiw/*.py", "files/*.py"))

    def recognise(self, candidate: Candidate) -> Recognition | None:
        path, record = candidate.path, candidate.first_record
        if (task := record.get(HEADER_KEY)) in tuple(DEFINITIONS):
            return Recognition("imported outputs", (TaskSplit(task, IMPORTED_SPLIT),))
        missing = [column for column in COLUMNS if not candidate.has_keys(column)]
        task = task_of_path(path, short_names=not missing)
        if task is None or not record or candidate.has_keys("logit_0"):
            return None
        if missing:
            # Notes and results may lie beside a dataset, and carry its name too.
            if path.suffix.lower() != ".jsonl" or not (task_in_name(path.stem) or split_in_name(path.stem)):
                return None
            cause = f"lacks the column {' and '.join(missing)} of the LAiW task {task}; it has {', '.join(record)}"
            raise InputError(path, cause)
        split = split_of_path(path)
        return Recognition(f"{split} rows", () if split == "validation" else (TaskSplit(task, TEST_SPLIT),))

    def read(self, wanted: TaskSplit, sources: Sequence[Source]) -> ItemSet:
        feeding = [source for source in sources if wanted in source.feeds]
        if wanted.split == IMPORTED_SPLIT:
            return _imported_items(feeding)
        tests = [source for source in feeding if source.kind == _TEST_ROWS]
        if not tests:
            raise InputError(feeding[-1].path, f"holds train rows, and no file holds the test rows of {wanted.task}")
        *older, newest = tests
        found = read_rows(wanted.task, newest.path)
        shuffle(found.items)
        found.problems += [
            Problem(str(each.path), f"{newest.path} replaces it", warning=True)
            for each in older
            if each.sha256 != newest.sha256
        ]
        if trains := [source for source in feeding if source.kind == _TRAIN_ROWS]:
            found.settings["train"] = {"path": str(trains[-1].path), "sha256": trains[-1].sha256}
            found.problems += read_rows(wanted.task, trains[-1].path).problems
        if wanted.split == SAMPLE_SPLIT:
            found.settings["max_tokens"] = _SAMPLE_MAX_TOKENS
        elif (size := DEFINITIONS[wanted.task].rows) is not None:
            found.published_size = size
            if len(found.items) != size:
                cause = f"has {len(found.items)} rows where the published set has {size}, so results are incomplete"
                found.problems.append(Problem(str(newest.path), cause, warning=True))
        return found

    def task(self, name: str, settings: Mapping[str, Any]) -> Task:
        return LaiwTask(name, settings)

    def default_location(self, task: str) -> str:
        return f"hf://datasets/daishen/{task.replace('_', '-')}"

    def published_scores(self) -> list[dict[str, Any]]:
        return catalog.published_scores()


def _imported_items(sources: Sequence[Source]) -> ItemSet:
    items: dict[str, Item] = {}
    problems = []
    for source in sources:
        try:
            for item in read_copy(source.path).items(source.path):
                items.setdefault(item.item_id, item)
        except InputError as error:
            problems.append(error.problem)
    return ItemSet(list(items.values()), problems)


BENCHMARK = Laiw()
