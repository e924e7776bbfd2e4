"""LAiW's own evaluation, on top of the main job."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import partial
from itertools import islice
from pathlib import Path

from legal_assets.core.errors import ConfigError, InputError, Problem, unknown_name
from legal_assets.core.home import Home
from legal_assets.files.json_files import read_json
from legal_assets.pipeline.main_job import Outcome, Plan, prepare_data, register_models, run_main_job
from legal_assets.pipeline.session import Session
from legal_assets.pipeline.stages.items import require, stored_items, task_of
from legal_assets.scoring.counts import PROTOCOLS, Protocol
from legal_assets.scoring.intervals import Estimate, estimate
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.store import Store
from legal_assets.tasks.laiw.catalog import DEFINITIONS, PUBLISHED_TASKS
from legal_assets.tasks.laiw.write_outs import Row


@dataclass(frozen=True)
class TaskResult:
    task: str
    dataset_version: str
    rows: list[Row]
    metrics: dict[Protocol, dict[str, Estimate]]


def task_patterns(tasks: str | None) -> list[str]:
    """`--tasks` as globs that match LAiW's tasks and no others."""
    patterns = [pattern.strip() for pattern in (tasks or "").split(",") if pattern.strip()] or ["*"]
    narrowed = []
    for pattern in patterns:
        matches = [task for task in PUBLISHED_TASKS if fnmatchcase(task, pattern)]
        if not matches and pattern not in DEFINITIONS:
            raise unknown_name("LAiW task", pattern, PUBLISHED_TASKS)
        # A wildcard stays one where it can, since it asks only for those of its tasks that have data.
        narrowed += [pattern] if pattern.startswith("legal_") else ["legal_*"] if pattern == "*" else matches
    return narrowed


def read_descriptions(path: Path) -> dict[str, str]:
    try:
        descriptions = read_json(path)
    except InputError as error:
        raise ConfigError(f"--description_dict_path: {error}") from error
    if not isinstance(descriptions, dict) or not all(isinstance(each, str) for each in descriptions.values()):
        raise ConfigError(f"--description_dict_path: {path} must hold one object, from task names to texts.")
    return descriptions


def evaluate(home: Home, plan: Plan, limit: float | None, *, check_integrity: bool) -> tuple[list[TaskResult], Outcome]:
    """Run the plan's one model. A task with a failed request has no result, as its score would be wrong."""
    count = int(limit) if limit else None
    if count == 0 or check_integrity:
        with Session(home) as session:
            register_models(session, plan)
            datasets, found = prepare_data(session, plan)
            session.finish()
        if check_integrity and found.problems:
            raise ConfigError("\n".join(["--check_integrity found faults in the data:", *map(str, found.problems)]))
        if limit and count == 0:
            count = _share_of_first_task(datasets, plan.tasks, limit)
    outcome = run_main_job(home, replace(plan, options=plan.options.model_copy(update={"limit": count})))
    store, results = Store(home), []
    for task_split in (each for each in outcome.task_splits if each.task in DEFINITIONS):
        outputs = require(store, "outputs", Key(*task_split, plan.models[0].name))
        if outputs.meta["tally"]["failed"]:
            cause = "is neither shown nor written out until every request is answered"
            outcome.problems.append(Problem(task_split.task, cause))
        else:
            results.append(_result(store, outputs, count))
    return results, outcome


def _share_of_first_task(datasets: Sequence[Partition], globs: Sequence[str], share: float) -> int | None:
    """LAiW turns a fraction into a count at the first task, and keeps that count for the others."""
    first = next((items for glob in globs for items in datasets if fnmatchcase(items.key.task, glob)), None)
    if first is None:
        return None
    if not (count := int(first.meta["askable"] * share)):
        raise ConfigError(f"--limit {share} leaves none of the {first.meta['askable']} rows of {first.key.task}.")
    return count


def _result(store: Store, outputs: Partition, limit: int | None) -> TaskResult:
    """The store may hold a larger run than was asked for, so the first rows are scored on their own."""
    task, items = task_of(outputs), {item.item_id: item for item in stored_items(store, outputs)}
    stored = list(islice(store.rows(outputs, "outputs", ["item_id", "prompt", "output"]), limit))
    rows = [Row(place, row["prompt"], row["output"], items[row["item_id"]].answer) for place, row in enumerate(stored)]
    counts: dict[Protocol, list[tuple[str, dict[str, float]]]] = {protocol: [] for protocol in PROTOCOLS}
    asked = {row["item_id"] for row in stored}
    for score in store.rows(require(store, "scores", outputs.key), "scores"):
        if score["item_id"] in asked:
            counts[score["protocol"]].append((score["cluster_id"], dict(score["counts"])))
    metrics = {protocol: estimate(counts[protocol], partial(task.metrics, protocol=protocol)) for protocol in PROTOCOLS}
    return TaskResult(task.name, outputs.meta["dataset_version"], rows, metrics)
