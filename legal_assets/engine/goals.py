"""What the planner is to compare the store with. That takes reading files and models' revisions."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Form, TaskSplit
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.planner import Goal, Plan, ResultGoal, plan
from legal_assets.engine.stages.checks import checks_fingerprint
from legal_assets.engine.stages.grading import judge_backend, judges_version
from legal_assets.engine.stages.health import FEW
from legal_assets.engine.stages.items import items_fingerprint
from legal_assets.engine.stages.outputs import can_take, outputs_fingerprint
from legal_assets.engine.stages.sources import Observation
from legal_assets.engine.wishes import Wish
from legal_assets.models.base import Backend
from legal_assets.models.openai.earlier_results import replies_without_room
from legal_assets.models.registry import is_defined_by_files
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.store import Store
from legal_assets.tasks.registry import question_maker
from legal_assets.tasks.stored import GRADING, askable_task_splits, imported_copy, scorecard_of, stored_sources, task_of


def sources_goal(observed: Observation) -> Goal:
    return Goal("source_files", Key(), observed.fingerprint)


def dialogues_goal(store: Store) -> Goal:
    return Goal("dialogues", Key(), question_maker().fingerprint(store))


def items_goals(store: Store, task_splits: Iterable[TaskSplit]) -> list[Goal]:
    sources = stored_sources(store)
    return [Goal("items", Key(*each), items_fingerprint(sources, each)) for each in task_splits]


def checks_goals(store: Store, task_splits: Iterable[TaskSplit]) -> list[Goal]:
    stored = (store.get("items", Key(*each)) for each in task_splits)
    return [Goal("checks", items.key, checks_fingerprint(items)) for items in stored if items]


def plan_results(store: Store, models: ModelPool, wishes: Sequence[Wish]) -> Plan:
    return plan(_result_goals(store, models, wishes), store.get)


def _result_goals(store: Store, models: ModelPool, wishes: Sequence[Wish]) -> Iterator[ResultGoal]:
    """A pair that makes no sense, such as a citation extractor on a choice task, is no goal."""
    # Finding that a model is out of reach can take a timeout, so it is tried once.
    unusable: dict[str, str] = {}
    askable = askable_task_splits(stored_sources(store))
    for wish in wishes:
        key, backend = wish.key, None
        items, outputs = store.get("items", Key(*key.task_split)), store.get("outputs", key)
        if items is None:
            continue
        if copy := imported_copy(store, items.meta["benchmark"], key):
            yield _imported_goal(key, items, copy)
            continue
        if key.task_split not in askable:
            continue
        options = wish.options or (outputs.options if outputs else RunOptions())
        if key.model not in unusable:
            try:
                (opened := models.backend(key.model, options)).identity()
                backend = opened
            except LegalAssetsError as error:
                unusable[key.model] = str(error)
        if outputs and backend and (wish.beside or not backend.reads_prompts):
            options = options.shaped_like(outputs.options)
        if outputs or backend is None or can_take(backend, items):
            goal = _result_goal(key, items, options, backend, unusable.get(key.model))
            if outputs and backend and backend.paid:
                goal = replace(goal, spoilt=_lack_of_room(store, outputs, backend))
            if judges := _judges(store, wish, items):
                goal = replace(goal, judges=judges, judges_version=_judges_version(models, judges, items))
            # A remote model may just be out of reach. A user's files that no longer load have changed.
            is_broken = outputs and not backend and is_defined_by_files(outputs.meta["identity"])
            is_changed = is_broken and task_of(items).form is not Form.SPANS
            yield replace(goal, parts={**goal.parts, "model": ""}) if is_changed else goal


def _lack_of_room(store: Store, outputs: Partition, backend: Backend) -> str | None:
    # `reasoning_tokens: 0` and no such setting share their cached responses, so the identity does not tell them apart.
    tries = outputs.meta.get("most_replies", backend.most_replies)
    if tries != backend.most_replies and outputs.meta["tally"]["cut_off"]:
        return "replies were cut off, and `reasoning_tokens` changed"
    count = replies_without_room(store, outputs)
    is_many = count > FEW * outputs.meta["tally"]["requests"]
    return f"{count} of its replies had no room to finish thinking" if is_many else None


def _judges(store: Store, wish: Wish, items: Partition) -> tuple[str, ...]:
    """Where the wish names none, a graded result keeps its own."""
    if not task_of(items).uses_judge:
        return ()
    if wish.options and wish.options.judges is not None:
        return tuple(dict.fromkeys(wish.options.judges))
    grades = store.get("grades", wish.key)
    return tuple(grades.meta[GRADING]["judges"]) if grades else ()


def _judges_version(models: ModelPool, judges: tuple[str, ...], items: Partition) -> str | None:
    with suppress(LegalAssetsError):  # Grading names the cause.
        return judges_version((judge_backend(models, judge) for judge in judges), task_of(items))
    return None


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
