"""LAiW, as the pipeline sees it."""

from collections.abc import Mapping, Sequence
from typing import Any

from legal_assets.core.errors import InputError, Problem
from legal_assets.core.hashing import file_sha256, fingerprint
from legal_assets.core.records import Item, TaskSplit
from legal_assets.files.candidate import Candidate
from legal_assets.files.columnar import is_columnar, read_columnar
from legal_assets.files.keys import has_keys
from legal_assets.tasks.base import (
    IMPORTED,
    IMPORTED_SPLIT,
    SAMPLE_SPLIT,
    Benchmark,
    ItemSet,
    Recognition,
    Source,
    Task,
)
from legal_assets.tasks.hooks import Importer
from legal_assets.tasks.laiw import catalog, versions
from legal_assets.tasks.laiw.catalog import DEFINITIONS, TEST_SPLIT
from legal_assets.tasks.laiw.datasets import COLUMNS, read_rows
from legal_assets.tasks.laiw.file_names import split_in_name, split_of_path, task_in_name, task_of_path, without_shard
from legal_assets.tasks.laiw.imports import HEADER_KEY, WriteOutImporter, read_copy
from legal_assets.tasks.laiw.prompts import shuffle
from legal_assets.tasks.laiw.task import LaiwTask

_TEST_ROWS, _TRAIN_ROWS = f"{TEST_SPLIT} rows", "train rows"
# The sample shows that everything works, and must do so in seconds.
_SAMPLE_MAX_TOKENS = 12


class Laiw(Benchmark):
    name = catalog.NAME
    title = "LAiW"
    levels = catalog.LEVELS
    # A name such as legal_ar is surer evidence than any other benchmark's columns.
    precedence = -1

    @property
    def reader_version(self) -> str:
        return fingerprint(file_sha256(catalog.PUBLISHED_LEADERBOARD), versions.READER.value)

    def published_size(self, task: str) -> int | None:
        return DEFINITIONS[task].rows

    def recognise(self, candidate: Candidate) -> Recognition | None:
        path, record = candidate.path, candidate.first_record
        if (task := record.get(HEADER_KEY)) in tuple(DEFINITIONS):
            return Recognition(IMPORTED, (TaskSplit(task, IMPORTED_SPLIT),))
        if is_columnar(candidate.head) and task_of_path(path, short_names=True):
            _, record = next(read_columnar(path), (0, {}))
        missing = [column for column in COLUMNS if not has_keys(record, column)]
        task = task_of_path(path, short_names=not missing)
        if task is None or not record or has_keys(record, "logit_0"):
            return None
        if missing:
            # Notes and results may lie beside a dataset, and carry its name too.
            is_named = task_in_name(path.stem) or split_in_name(path.stem)
            if not is_named or (path.suffix.lower() != ".jsonl" and missing == list(COLUMNS)):
                return None
            cause = f"lacks the column {' and '.join(missing)} of the LAiW task {task}; it has {', '.join(record)}"
            raise InputError(path, cause)
        split = split_of_path(path)
        return Recognition(f"{split} rows", () if split == "validation" else (TaskSplit(task, TEST_SPLIT),))

    def read(self, wanted: TaskSplit, sources: Sequence[Source]) -> ItemSet:
        feeding = [source for source in sources if wanted in source.feeds]
        if wanted.split == IMPORTED_SPLIT:
            return _imported_items(feeding)
        tests, trains = _newest(feeding, _TEST_ROWS), _newest(feeding, _TRAIN_ROWS)
        if not tests:
            raise InputError(feeding[-1].path, f"holds train rows, and no file holds the test rows of {wanted.task}")
        found = read_rows(wanted.task, [each.path for each in tests])
        shuffle(found.items)
        found.problems += [
            Problem(str(each.path), f"{tests[0].path} replaces it", warning=True)
            for each in feeding
            if each.kind == _TEST_ROWS and each.sha256 not in {test.sha256 for test in tests}
        ]
        if trains:
            found.settings["train"] = [{"path": str(each.path), "sha256": each.sha256} for each in trains]
            found.problems += read_rows(wanted.task, [each.path for each in trains]).problems
        if wanted.split == SAMPLE_SPLIT:
            found.settings["max_tokens"] = _SAMPLE_MAX_TOKENS
        elif (size := DEFINITIONS[wanted.task].rows) is not None:
            found.published_size = size
            if len(found.items) != size:
                cause = f"has {len(found.items)} rows where the published set has {size}, so results are incomplete"
                found.problems.append(Problem(str(tests[0].path), cause, warning=True))
        return found

    def task(self, name: str, settings: Mapping[str, Any]) -> Task:
        return LaiwTask(name, settings)

    def default_location(self, task: str) -> str:
        return f"hf://datasets/daishen/{task.replace('_', '-')}"

    def published_scores(self) -> list[dict[str, Any]]:
        return catalog.published_scores()

    def importer(self) -> Importer:
        return WriteOutImporter()


def _newest(sources: Sequence[Source], kind: str) -> list[Source]:
    """The file of that kind that was given last, with its fellow shards."""
    of_kind = [source for source in sources if source.kind == kind]
    shards = (source for source in of_kind if without_shard(source.path) == without_shard(of_kind[-1].path))
    return sorted(shards, key=lambda source: source.path)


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
