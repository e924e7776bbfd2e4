"""Users' own tasks, as the pipeline sees them. Each is a leaderboard of its own."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError, NearMissError, benchmark_name_error
from legal_assets.core.records import TaskSplit
from legal_assets.files.candidate import Candidate
from legal_assets.files.columnar import is_columnar
from legal_assets.files.tables import TABLE_SUFFIXES
from legal_assets.files.workbooks import OLD_OFFICE_START, ZIP_START
from legal_assets.tasks.base import ItemSet, Recognition, Source, Task, UsersTasks
from legal_assets.tasks.custom import versions
from legal_assets.tasks.custom.columns import is_plain_header, mentions_question, missing_header
from legal_assets.tasks.custom.data_files import data_files, refuse_namesakes
from legal_assets.tasks.custom.definition import Asking, Definition
from legal_assets.tasks.custom.items import read_items
from legal_assets.tasks.custom.legalbench import legalbench_task
from legal_assets.tasks.custom.names import is_shard, task_split_of
from legal_assets.tasks.custom.task import own_task
from legal_assets.tasks.custom.task_files import PLAIN_SUFFIXES, YAML_SUFFIXES, read_task_file, task_file_beside
from legal_assets.tasks.registry import is_benchmark_name

_TABLE = "question_table"


class OwnTasks(UsersTasks):
    name = "custom"
    precedence = 100

    @property
    def reader_version(self) -> str:
        return versions.READER.value

    def recognise(self, candidate: Candidate) -> Recognition | None:
        path = candidate.path
        if definition := _description(path):
            places = [place for places in definition.data.values() for place in places]
            own = (definition.path, definition.task_file and definition.task_file.path)
            belongings = dict.fromkeys(map(str, filter(None, (*own, *places, definition.examples))))
            feeds = tuple(TaskSplit(definition.name, split) for split in definition.data)
            found = Recognition("task_file" if path == definition.path else "task_data", feeds, tuple(belongings))
        elif _is_question_table(candidate):
            found = Recognition(_TABLE, (task_split_of(path),))
        else:
            return None
        if is_benchmark_name(found.feeds[0].task):
            advice = (definition or Definition("", path, {})).advice("`name: OTHER`")
            raise benchmark_name_error(path, found.feeds[0].task, advice)
        return found

    def read(self, wanted: TaskSplit, sources: Sequence[Source]) -> ItemSet:
        feeding = [source for source in sources if wanted in source.feeds]
        # The shards of a dataset make one claim to the name.
        claims: dict[Path, tuple[Definition, list[Path]]] = {}
        for source in feeding:
            if source.kind == _TABLE:
                key = source.path.parent if is_shard(source.path) else source.path
                definition, paths = claims.pop(key, (Definition(wanted.task, source.path, {}), []))
                claims[key] = definition, [*paths, source.path]
            elif (described := _description_or_none(source.path)) and described.name == wanted.task:
                claims.pop(described.path, None)
                claims[described.path] = described, []
        if not claims:
            return ItemSet()
        refuse_namesakes(wanted.task, [definition.path for definition, _ in claims.values()])
        ((definition, paths),) = claims.values()
        return read_items(definition, paths or data_files(definition, wanted.split, feeding))

    def task(self, name: str, settings: Mapping[str, Any]) -> Task:
        # A task that gave no items has no settings.
        return own_task(name, Asking.model_validate(settings or {"kind": "text", "metric": "rouge"}))


def _description(path: Path) -> Definition | None:
    suffix = path.suffix.lower()
    if suffix in YAML_SUFFIXES:
        return legalbench_task(path) or read_task_file(path)
    if suffix in TABLE_SUFFIXES:
        return task_file_beside(path) or legalbench_task(path)
    return legalbench_task(path) or (task_file_beside(path) if suffix in PLAIN_SUFFIXES else None)


def _description_or_none(path: Path) -> Definition | None:
    try:
        return _description(path)
    except InputError:
        # Recognition has reported it.
        return None


def _is_question_table(candidate: Candidate) -> bool:
    path, suffix = candidate.path, candidate.path.suffix.lower()
    claims_table = suffix in TABLE_SUFFIXES or is_columnar(candidate.head)
    if not claims_table and suffix not in PLAIN_SUFFIXES and not candidate.opens_object:
        return False
    try:
        columns = Definition("", path, {}).header(path, is_plain_header)
    except InputError as error:
        if not claims_table:
            return False
        # A damaged workbook may have held questions. Text that mentions none is not a task's file.
        is_packed = candidate.head.startswith(ZIP_START) or is_columnar(candidate.head)
        if candidate.head.startswith(OLD_OFFICE_START) or not (is_packed or mentions_question(candidate.head)):
            raise NearMissError(path, error.problem.cause) from error
        raise
    if is_plain_header(columns):
        return True
    if claims_table and columns:
        advice = Definition("", path, {}).column_advice(question="NAME", answer="NAME")
        if cause := missing_header(columns):
            raise NearMissError(path, cause)
        names = ", ".join(name[:40] for name in columns[:12])
        cause = f"is no file that legal-assets knows, and has no question and answer columns (it has {names})"
        raise NearMissError(path, f"{cause}; to run it as your own task, {advice}")
    return False


BENCHMARK = OwnTasks()
