"""The table of stages. The planner's goals, the order of the work and Dagster's assets all come from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from legal_assets.core.hashing import fingerprint
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.planner import Work
from legal_assets.engine.result_work import make_grades, make_metrics, make_outputs, make_scores
from legal_assets.engine.stages.checks import build_checks, checks_fingerprint
from legal_assets.engine.stages.items import build_items, items_fingerprint
from legal_assets.store.partitions import Draft, Key
from legal_assets.store.store import Store
from legal_assets.tasks.registry import declared_versions, question_maker
from legal_assets.tasks.stored import require, stored_sources


class Partitioning(Enum):
    NONE = auto()
    BY_TASK = auto()
    BY_RESULT = auto()


@dataclass(frozen=True)
class Stage:
    name: str
    group: str
    inputs: Sequence[str]
    description: str
    partitioning: Partitioning = Partitioning.NONE
    # How the names of the declared versions of its code end.
    versions: str = ""
    # For a stage that asks no model: the fingerprint that a partition should have, how to build it, and the reason
    # that the planner gives where the stored one differs.
    wanted: Callable[[Store, Key], str] | None = None
    build: Callable[[Store, Key], Draft] | None = None
    when_changed: str = ""
    # For a stage of a result: it does and stores its share of the planned work on one model's results.
    make: Callable[[Store, ModelPool, Sequence[Work], str], None] | None = None
    # False where Dagster shows it as the checks of its input.
    is_asset: bool = True

    @property
    def version(self) -> str:
        own = (each for each in declared_versions() if self.versions and each.name.endswith(self.versions))
        return fingerprint([each.value for each in own])[:12]


_BY_TASK, _BY_RESULT = Partitioning.BY_TASK, Partitioning.BY_RESULT
_TABLE = (
    Stage("source_files", "sources", [], "Every input file, recognised and hashed by its content.", versions="reader"),
    Stage("raw_pdfs", "sources", ["source_files"], "The transcript files among the sources."),
    Stage(
        "dialogues",
        "sources",
        ["raw_pdfs"],
        "Each transcript as turns, with speaker and role.",
        versions="parser",
        wanted=lambda store, _: question_maker().fingerprint(store),
        build=lambda store, _: question_maker().parse(store),
        when_changed="the transcripts changed",
    ),
    Stage("generated_questions", "questions", ["dialogues"], "New questions from the data.", versions="generation"),
    Stage(
        "items",
        "questions",
        ["source_files", "generated_questions"],
        "The questions of one task and split. Those that cannot be asked stay, flagged.",
        _BY_TASK,
        "reader",
        wanted=lambda store, key: items_fingerprint(stored_sources(store), key.task_split),
        build=lambda store, key: build_items(store, stored_sources(store), key.task_split),
        when_changed="the files of the task changed",
    ),
    Stage(
        "checks",
        "questions",
        ["items"],
        "A task's checks on its items.",
        _BY_TASK,
        "audit",
        wanted=lambda store, key: checks_fingerprint(items) if (items := store.get("items", key)) else "",
        build=lambda store, key: build_checks(store, require(store, "items", key)),
        when_changed="the items or their checks changed",
        is_asset=False,
    ),
    Stage("documents", "questions", ["items"], "The text of each document that items use, as models get it."),
    Stage("hf_datasets", "questions", ["items"], "A task and split as a Hugging Face dataset.", _BY_TASK),
    Stage("outputs", "results", ["items"], "One model's reply to each item.", _BY_RESULT, "prompt", make=make_outputs),
    Stage("grades", "results", ["outputs"], "A judge's grade of each answer.", _BY_RESULT, "grading", make=make_grades),
    Stage("scores", "results", ["outputs", "grades"], "Each reply's counts.", _BY_RESULT, "scorer", make=make_scores),
    Stage("metrics", "results", ["scores"], "Metrics with 95% intervals.", _BY_RESULT, "metrics", make=make_metrics),
    Stage("leaderboard", "results", ["metrics"], "Every model's total and level scores."),
    Stage("report", "results", ["leaderboard"], "One HTML file to send to others."),
)
STAGES = {stage.name: stage for stage in _TABLE}
# In the order in which they are made.
TASK_STAGES = tuple(stage.name for stage in _TABLE if stage.partitioning is _BY_TASK and stage.build)
RESULT_STAGES = tuple(stage.name for stage in _TABLE if stage.make)
