"""Retrieval tasks, as the pipeline sees them. Each is a leaderboard of its own."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError, NearMissError, benchmark_name_error
from legal_assets.core.records import TaskSplit
from legal_assets.files.candidate import Candidate
from legal_assets.files.keys import find_key, lookup
from legal_assets.files.tables import TABLE_SUFFIXES
from legal_assets.scoring.judging.rubrics import RUBRIC_COLUMNS
from legal_assets.tasks.base import ItemSet, Recognition, Source, Task, UsersTasks
from legal_assets.tasks.custom.columns import is_plain_header
from legal_assets.tasks.custom.data_files import data_files, refuse_namesakes
from legal_assets.tasks.custom.definition import Definition
from legal_assets.tasks.custom.names import DEFAULT_SPLIT, task_name, task_split_of
from legal_assets.tasks.custom.task_files import YAML_SUFFIXES, read_task_file, task_file_beside
from legal_assets.tasks.registry import is_benchmark_name
from legal_assets.tasks.retrieval import published, sheets, versions
from legal_assets.tasks.retrieval.corpus import beside, corpus_files
from legal_assets.tasks.retrieval.task import RetrievalTask

# One of LegalBench-RAG's files has the name of the review task on the same contracts.
_RENAMED = {"cuad": "cuad_rag"}


@dataclass(frozen=True)
class _Layout:
    """A task that a file belongs to."""

    path: Path
    name: str
    splits: Sequence[str]
    files: Callable[[], Sequence[Path | str]]
    read: Callable[[str, Sequence[Source]], ItemSet]


class Retrieval(UsersTasks):
    name = "retrieval"
    # Before open questions and users' other tasks.
    precedence = 70

    @property
    def reader_version(self) -> str:
        return versions.READER.value

    def recognise(self, candidate: Candidate) -> Recognition | None:
        if (layout := _layout(candidate)) is None:
            return None
        if is_benchmark_name(layout.name):
            raise benchmark_name_error(layout.path, layout.name, "rename it")
        feeds = tuple(TaskSplit(layout.name, split) for split in layout.splits)
        return Recognition("retrieval", feeds, tuple(dict.fromkeys(map(str, layout.files()))))

    def read(self, wanted: TaskSplit, sources: Sequence[Source]) -> ItemSet:
        feeding = [source for source in sources if wanted in source.feeds]
        claims: dict[Path, _Layout] = {}
        for source in feeding:
            # A document of the corpus may look like anything.
            with suppress(InputError):
                layout = _layout(Candidate(source.path))
                if layout and layout.name == wanted.task and wanted.split in layout.splits:
                    claims.setdefault(layout.path, layout)
        if not claims:
            return ItemSet()
        refuse_namesakes(wanted.task, list(claims))
        (layout,) = claims.values()
        return layout.read(wanted.split, feeding)

    def task(self, name: str, settings: Mapping[str, Any]) -> Task:
        return RetrievalTask(name, settings)


def _layout(candidate: Candidate) -> _Layout | None:
    return _rag(candidate) or _sheet(candidate.path) or _beir(candidate.path)


def _beir(path: Path) -> _Layout | None:
    is_qrels = path.parent.name.lower() == "qrels"
    if not is_qrels and path.name.lower() not in published.BEIR_FILES:
        return None
    folder = path.parent.parent if is_qrels else path.parent
    corpus, queries = (beside(folder, name) for name in published.BEIR_FILES)
    qrels = {split: file for split, file in published.qrels_files(folder).items() if file == path or not is_qrels}
    if not (corpus and queries and qrels):
        raise NearMissError(path, "is part of a BEIR folder only with corpus.jsonl, queries.jsonl and qrels/SPLIT.tsv")
    return _Layout(
        folder,
        task_split_of(folder / "test.tsv").task,
        list(qrels),
        lambda: [corpus, queries, *qrels.values()],
        lambda split, _: published.read_beir(corpus, queries, qrels[split]),
    )


def _rag(candidate: Candidate) -> _Layout | None:
    path = candidate.path
    if path.suffix.lower() != ".json" or not candidate.has_keys("tests"):
        return None
    tests = lookup(candidate.first_record, "tests")
    if not (isinstance(tests, list) and any(isinstance(each, dict) and find_key(each, "snippets") for each in tests)):
        return None
    name = task_name(path.stem)
    return _Layout(
        path,
        _RENAMED.get(name.lower(), name),
        [DEFAULT_SPLIT],
        lambda: corpus_files(published.rag_corpus(path)),
        lambda *_: published.read_rag(path),
    )


def _sheet(path: Path) -> _Layout | None:
    if (definition := _sheet_definition(path)) is None:
        return None
    places = [place for places in definition.data.values() for place in places]
    tables = [Path(place) for place in places if Path(place).is_file()]
    described = [str(definition.path), *places] if definition.task_file else []
    return _Layout(
        definition.path,
        definition.name,
        list(definition.data),
        lambda: [*described, *sheets.needed_files(definition, tables)],
        lambda split, feeding: sheets.read_sheets(definition, data_files(definition, split, feeding)),
    )


def _sheet_definition(path: Path) -> Definition | None:
    """What is wrong with a table or task file is reported by users' other tasks."""
    suffix = path.suffix.lower()
    with suppress(InputError):
        if suffix in YAML_SUFFIXES:
            definition = read_task_file(path)
        elif suffix in TABLE_SUFFIXES:
            task, split = task_split_of(path)
            definition = task_file_beside(path) or Definition(task, path, {split: (str(path),)})
        else:
            return None
        settings, given = definition.settings, definition.settings.columns
        if settings.kind or given.answer or given.reference or given.rubric:
            return definition if settings.kind == "retrieval" else None
        for place in (Path(place) for places in definition.data.values() for place in places):
            names = definition.header(place, partial(sheets.is_header, definition))
            has_answers = is_plain_header(names) or find_key(names, *RUBRIC_COLUMNS, *sheets.ANSWERS)
            return definition if sheets.is_header(definition, names) and not has_answers else None
    return None


BENCHMARK = Retrieval()
