"""CUAD in either published layout, as the pipeline sees it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from legal_assets.core.errors import InputError
from legal_assets.core.records import TaskSplit
from legal_assets.files.candidate import Candidate
from legal_assets.files.tables import find_columns
from legal_assets.tasks.base import Benchmark, ItemSet, Recognition, Source, Task
from legal_assets.tasks.cuad import master_clauses, versions
from legal_assets.tasks.cuad.master_clauses import FULL_SPLIT, TASK, is_master_clauses
from legal_assets.tasks.cuad.squad import is_squad_cuad, read_squad
from legal_assets.tasks.cuad.task import CuadTask
from legal_assets.tasks.cuad.yes_no import YES_NO_TASK, YesNoTask, yes_no_items
from legal_assets.tasks.custom.data_files import refuse_namesakes
from legal_assets.tasks.custom.task_files import task_file_beside
from legal_assets.tasks.fields.altered.copies import altered_copies, recipe_among
from legal_assets.tasks.fields.altered.maker import MAKER
from legal_assets.tasks.fields.benchmark import BENCHMARK as REVIEW_TABLES
from legal_assets.tasks.hooks import QuestionMaker
from legal_assets.tasks.presentation import ReportText

if TYPE_CHECKING:
    from legal_assets.core.downloads import Downloadable

_MASTER_CLAUSES, _SQUAD = "cuad_master_clauses", "cuad_squad"
_INSTRUCTION = "Where several clauses of a contract bear on a field, give them all, with an empty line between two."


class Cuad(Benchmark):
    name = TASK
    title = "CUAD"
    # Before other review tables and question sets.
    precedence = 70
    reads_neighbours = True
    tasks_share_files = False
    optional_tasks = (YES_NO_TASK,)

    def __init__(self) -> None:
        self.levels = {"total": (TASK,)}

    @property
    def reader_version(self) -> str:
        return f"{REVIEW_TABLES.reader_version}+{versions.READER.value}"

    def recognise(self, candidate: Candidate) -> Recognition | None:
        path = candidate.path
        is_squad = is_squad_cuad(candidate)
        if not (is_squad or _is_master_clauses(path)) or task_file_beside(path):
            return None
        if is_squad:
            split = next((name for name in ("test", "train") if name in path.stem.lower()), FULL_SPLIT)
            return Recognition(_SQUAD, _feeds(split))
        return Recognition(_MASTER_CLAUSES, _feeds(FULL_SPLIT), master_clauses.needed_files(path))

    def read(self, wanted: TaskSplit, sources: Sequence[Source]) -> ItemSet:
        if recipe := recipe_among(wanted, sources):
            return altered_copies(self.read(recipe.original, sources), recipe)
        feeding = [source for source in sources if wanted in source.feeds]
        # The published archive has all contracts in both layouts. The table also has their normal forms.
        tables = [source.path for source in feeding if source.kind == _MASTER_CLAUSES]
        paths = tables or [source.path for source in feeding if source.kind == _SQUAD]
        refuse_namesakes(TASK, paths)
        found = (master_clauses.read(paths[0]) if tables else read_squad(paths[0])) if paths else ItemSet()
        if wanted.task == YES_NO_TASK:
            return yes_no_items(found)
        return replace(found, settings=found.settings | {"instruction": _INSTRUCTION}) if found.items else found

    def task(self, name: str, settings: Mapping[str, Any]) -> Task:
        return (YesNoTask if name == YES_NO_TASK else CuadTask)(name, settings)

    def question_maker(self) -> QuestionMaker:
        return MAKER

    def report_text(self) -> ReportText:
        own, shared = super().report_text(), REVIEW_TABLES.report_text()
        about = f"{shared.about_metrics} {own.about_metrics}"
        added = {"metrics": shared.metrics | own.metrics, "printed": shared.printed + own.printed}
        return shared.model_copy(update=added | {"about_metrics": about})

    def downloads(self) -> "Mapping[str, Downloadable]":
        from legal_assets.tasks.cuad.download import CUAD

        return {self.name: CUAD}


def _feeds(split: str) -> tuple[TaskSplit, ...]:
    return TaskSplit(TASK, split), TaskSplit(YES_NO_TASK, split)


def _is_master_clauses(path: Path) -> bool:
    with suppress(InputError):
        return path.suffix.lower() in (".csv", ".tsv", ".xlsx") and is_master_clauses(
            find_columns(path, is_master_clauses)
        )
    return False


BENCHMARK = Cuad()
