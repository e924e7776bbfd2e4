"""What the planner is to compare the store with. That takes reading files and models' revisions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Form
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.graph import STAGES
from legal_assets.engine.planner import Goal, Plan, ResultGoal, Work, plan
from legal_assets.engine.stages.grading import judge_backend, judges_version
from legal_assets.engine.stages.outputs import can_take, outputs_fingerprint
from legal_assets.engine.stages.sources import Observation
from legal_assets.engine.targets import Target
from legal_assets.models.base import Backend
from legal_assets.models.registry import is_defined_by_files
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.store import Store
from legal_assets.tasks.registry import benchmarks
from legal_assets.tasks.stored import askable_task_splits, imported_copy, scorecard_of, stored_sources, task_of

_NO_REVISION = "{} has no revision, so each run asks it again"


def sources_work(store: Store, observed: Observation) -> list[Work]:
    return plan([Goal("source_files", Key(), observed.fingerprint, when_changed="the files changed")], store.get).work


def stage_work(store: Store, name: str, keys: Iterable[Key] = (Key(),)) -> list[Work]:
    """For a stage that asks no model."""
    stage = STAGES[name]
    assert stage.wanted
    return plan(
        (Goal(name, key, stage.wanted(store, key), when_changed=stage.when_changed) for key in keys), store.get
    ).work


def plan_results(
    store: Store, models: ModelPool, targets: Sequence[Target], *, afresh: bool = False, only_open_models: bool = False
) -> Plan:
    """`afresh` is for a run that a person has started, which asks a system with no revision again.

    With `only_open_models`, a model that the pool has not used is taken to be as it was.
    """
    is_open = models.has_opened if only_open_models else lambda _: True
    return plan(_result_goals(store, models, targets, afresh, is_open), store.get)


def _result_goals(
    store: Store, models: ModelPool, targets: Sequence[Target], afresh: bool, is_open: Callable[[str], bool]
) -> Iterator[ResultGoal]:
    """A pair that makes no sense, such as a citation extractor on a choice task, is no goal."""
    # Finding that a model is out of reach can take a timeout, so it is tried once.
    unusable: dict[str, str] = {}
    askable = askable_task_splits(stored_sources(store))
    for target in targets:
        key, backend = target.key, None
        items, outputs = store.get("items", Key(*key.task_split)), store.get("outputs", key)
        if items is None or items.dataset.benchmark not in benchmarks():  # Its plug-in may be gone.
            continue
        if copy := imported_copy(store, items.dataset.benchmark, key):
            yield _imported_goal(key, items, copy)
            continue
        if key.task_split not in askable:
            continue
        options = target.options or (outputs.options if outputs else RunOptions())
        if key.model not in unusable and is_open(key.model):
            try:
                (opened := models.backend(key.model, options)).identity()
                backend = opened
            except LegalAssetsError as error:
                unusable[key.model] = str(error)
        if outputs and backend and (target.beside or not backend.reads_prompts):
            options = options.shaped_like(outputs.options)
        if outputs or backend is None or can_take(backend, items):
            goal = _result_goal(key, items, options, backend, unusable.get(key.model))
            if outputs and backend:
                goal = replace(goal, ask_again=_why_ask_again(outputs, backend, afresh))
            if judges := _judges(store, target, items):
                goal = _with_judges(replace(goal, judges=judges), models, afresh, all(map(is_open, judges)))
            # A remote model may just be out of reach. A user's files that no longer load have changed.
            is_broken = outputs and key.model in unusable and is_defined_by_files(outputs.asking.identity)
            is_changed = is_broken and task_of(items).form is not Form.SPANS
            yield replace(goal, parts={**goal.parts, "model": ""}) if is_changed else goal


def _why_ask_again(outputs: Partition, backend: Backend, afresh: bool) -> str | None:
    if afresh and not backend.is_versioned:
        return _NO_REVISION.format("it")
    if afresh and backend.window_may_grow and outputs.asking.tally["truncated"]:
        return "prompts were truncated, and the server may take longer ones now"
    # `reasoning_tokens: 0` and no such setting share their cached responses, so the identity does not tell them apart.
    tries = outputs.asking.most_replies or backend.most_replies
    if tries != backend.most_replies and outputs.asking.tally["cut_off"]:
        return "replies were cut off, and `reasoning_tokens` changed"
    return None


def _judges(store: Store, target: Target, items: Partition) -> tuple[str, ...]:
    """Where the target names none, a graded result keeps its own."""
    if not task_of(items).uses_judge:
        return ()
    if target.options and target.options.judges is not None:
        return tuple(dict.fromkeys(target.options.judges))
    grades = store.get("grades", target.key)
    return tuple(grades.judges) if grades else ()


def _with_judges(goal: ResultGoal, models: ModelPool, afresh: bool, may_open: bool) -> ResultGoal:
    with suppress(LegalAssetsError):  # Grading names the cause.
        if backends := [judge_backend(models, judge) for judge in goal.judges if may_open]:
            again = (
                _NO_REVISION.format("its judge") if afresh and not all(each.is_versioned for each in backends) else None
            )
            return replace(goal, judges_version=judges_version(backends, task_of(goal.items)), grade_again=again)
    return goal


def _imported_goal(key: Key, items: Partition, copy: str) -> ResultGoal:
    version = scorecard_of(items).version
    return ResultGoal(
        "outputs", key, copy, items=items, options=RunOptions(), scorer_version=version, parts={}, imported=True
    )


def _result_goal(
    key: Key, items: Partition, options: RunOptions, backend: Backend | None, unusable: str | None
) -> ResultGoal:
    task = task_of(items)
    parts = {"dataset": items.version, "prompt": task.prompt_version}
    if backend:
        parts["model"] = fingerprint(asdict(backend.identity()))
        if not can_take(backend, items):
            unusable = "the task now has no item that this model can answer"
    return ResultGoal(
        "outputs",
        key,
        outputs_fingerprint(backend, items, options) if backend else None,
        items=items,
        options=options,
        scorer_version=scorecard_of(items).version,
        parts=parts,
        rotates=task.form is Form.CHOICE,
        unusable=unusable,
    )
