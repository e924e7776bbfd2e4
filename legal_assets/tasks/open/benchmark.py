"""Tables of open questions, as the pipeline sees them. Each is a leaderboard of its own."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError, benchmark_name_error
from legal_assets.core.records import TaskSplit
from legal_assets.files.candidate import Candidate
from legal_assets.files.keys import find_key
from legal_assets.files.tables import TABLE_SUFFIXES
from legal_assets.tasks.base import ItemSet, Recognition, Source, Task, UsersTasks
from legal_assets.tasks.custom.columns import is_plain_header
from legal_assets.tasks.custom.data_files import data_files, refuse_namesakes
from legal_assets.tasks.custom.definition import Definition
from legal_assets.tasks.custom.names import is_shard, task_split_of
from legal_assets.tasks.custom.task_files import YAML_SUFFIXES, read_task_file, task_file_beside
from legal_assets.tasks.open import columns, versions
from legal_assets.tasks.open.authorities.list_files import list_files
from legal_assets.tasks.open.formats import oab_guidelines_file
from legal_assets.tasks.open.items import attached_files, authorities_file, open_table, read_items
from legal_assets.tasks.open.review_sheets import is_review_sheet
from legal_assets.tasks.open.task import OpenTask
from legal_assets.tasks.registry import is_benchmark_name
from legal_assets.tasks.retrieval.corpus import corpus_files


class OpenQuestions(UsersTasks):
    name = "open"
    # Just before users' other tasks, which report what is wrong with a table or task file that cannot be read.
    precedence = 90

    @property
    def reader_version(self) -> str:
        return versions.READER.value

    def recognise(self, candidate: Candidate) -> Recognition | None:
        # A sheet that is saved beside the questions has their columns, but is no task.
        if is_review_sheet(candidate.path):
            return Recognition("review_sheet")
        if (definition := _open_definition(candidate.path)) is None:
            return None
        if is_benchmark_name(definition.name):
            raise benchmark_name_error(candidate.path, definition.name)
        places = [place for places in definition.data.values() for place in places]
        listed = authorities_file(definition)
        needed = [definition.path, *places, *(list_files(listed) if listed else ())]
        for path in _local_tables(definition):
            names = _header(definition, path)
            if corpus := columns.corpus_of(definition, names):
                needed += corpus_files(corpus)
            if columns.is_oab(names):
                needed.append(oab_guidelines_file(path))
            elif definition.task_file or columns.may_have_attachments(names, surely_open=True):
                needed += attached_files(definition, open_table(definition, path))
        referred = dict.fromkeys(str(each) for each in needed if each and (definition.task_file or each not in places))
        if not definition.task_file:
            del referred[str(candidate.path)]
        feeds = tuple(TaskSplit(definition.name, split) for split in definition.data)
        return Recognition("open_questions", feeds, tuple(referred))

    def read(self, wanted: TaskSplit, sources: Sequence[Source]) -> ItemSet:
        feeding = [source for source in sources if wanted in source.feeds]
        # The shards of a dataset make one claim to the name.
        claims: dict[Path, tuple[Definition, list[Path]]] = {}
        for source in feeding:
            if (definition := _open_definition(source.path)) and definition.name == wanted.task:
                key = source.path.parent if is_shard(definition.path) else definition.path
                earlier = claims.pop(key, (definition, []))[1]
                claims[key] = (
                    definition,
                    list(dict.fromkeys([*earlier, *data_files(definition, wanted.split, feeding)])),
                )
        if not claims:
            return ItemSet()
        # A task file describes its table, which then makes no claim of its own.
        *others, (definition, paths) = sorted(claims.values(), key=lambda claim: claim[0].task_file is not None)
        refuse_namesakes(
            wanted.task, [*(other.path for other, _ in others if other.path not in paths), definition.path]
        )
        return read_items(definition, paths)

    def task(self, name: str, settings: Mapping[str, Any]) -> Task:
        return OpenTask(name, settings)


def _open_definition(path: Path) -> Definition | None:
    """What the file says of a task of kind open, if it is one's table or task file."""
    suffix = path.suffix.lower()
    with suppress(InputError):
        if suffix in YAML_SUFFIXES:
            definition = read_task_file(path)
        elif suffix in TABLE_SUFFIXES:
            task, split = task_split_of(path)
            definition = task_file_beside(path) or Definition(task, path, {split: (str(path),)})
        else:
            return None
        return definition if _is_open(definition) else None
    return None


def _is_open(definition: Definition) -> bool:
    settings, given = definition.settings, definition.settings.columns
    if any((settings.kind, given.reference, given.rubric, given.attachments, settings.documents, settings.authorities)):
        return settings.kind in (None, "open")
    if given.answer or given.options or settings.labels or settings.prompt or settings.metric:
        return False
    if not (tables := _local_tables(definition)):
        return False
    names = _header(definition, tables[0])
    has_options = is_plain_header([name for name in names if not find_key([name], *columns.ANSWER)])
    is_searched = columns.is_header(definition, names) and not has_options and columns.corpus_of(definition, names)
    if is_searched or columns.is_open_header(definition, names):
        return True
    may_be_open = columns.may_have_attachments(names, surely_open=False) or columns.may_lack_answers(names)
    if not (columns.is_header(definition, names) and may_be_open):
        return False
    table = open_table(definition, tables[0])
    return columns.needs_open_task(table, columns.find_roles(definition, table))


def _local_tables(definition: Definition) -> list[Path]:
    return [Path(place) for places in definition.data.values() for place in places if Path(place).is_file()]


def _header(definition: Definition, path: Path) -> list[str]:
    return definition.header(path, partial(columns.is_header, definition))


BENCHMARK = OpenQuestions()
