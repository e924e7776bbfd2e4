"""A model's stored results, and what the catalog says about them."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from legal_assets.core.errors import ConfigError, unknown_name
from legal_assets.core.hashing import file_sha256
from legal_assets.core.records import TaskSplit
from legal_assets.scoring.counts import Protocol
from legal_assets.scoring.intervals import Estimate
from legal_assets.store.partitions import Key, Partition, Selection
from legal_assets.store.reading import query
from legal_assets.store.store import Store
from legal_assets.tasks.stored import stored_sources


class TaskScore(NamedTuple):
    """A row of the table `task_scores`."""

    estimate: Estimate
    is_reviewed: bool
    review_doubt: str | None


def reviewed_tasks(store: Store, protocol: Protocol) -> dict[Key, TaskScore]:
    """The score of every result on a task where reviews bear on any."""
    sql = """
        FROM task_scores WHERE protocol = ?
        QUALIFY bool_or(reviews IS NOT NULL OR review_doubt IS NOT NULL) OVER (PARTITION BY task, split)
    """
    return {
        Key(row["task"], row["split"], row["model"]): TaskScore(
            Estimate(row["value"], row["ci_low"], row["ci_high"]), row["reviews"] is not None, row["review_doubt"]
        )
        for row in query(store.home, sql, [protocol])
    }


def results_of(
    store: Store, stored: Sequence[Partition], model: str, selection: Selection
) -> dict[TaskSplit, Partition]:
    """The selected ones among `stored`. Having none is an error."""
    own = [result for result in stored if result.key.model == model]
    if not own and query(store.home, "SELECT 1 FROM published_scores WHERE model = ?", [model]):
        raise ConfigError(f"{model} has only published scores, and a paired test needs its answer to each item.")
    if not own:
        raise unknown_name("model", model, {result.key.model for result in stored})
    selected = {result.key.task_split: result for result in own if selection.includes(result.key)}
    if not selected:
        has = ", ".join(str(result.key.task_split) for result in own)
        raise ConfigError(f"{model} has no result for that task and split. It has {has}.")
    return selected


def matching_models(store: Store, names: Sequence[str]) -> list[str]:
    """A name that has no result of its own stands for its variants, or for the models that it matches as a glob."""
    bases = {result.key.model: result.asking.base_model for result in store.all("metrics")}
    found = []
    for name in names:
        matches = (model for model in sorted(bases) if bases[model] == name or fnmatchcase(model, name))
        found += [name] if name in bases else list(matches) or [name]
    return found


def incomplete_results(store: Store) -> dict[Key, str]:
    """Each result that is not complete, with the reason."""
    rows = query(store.home, "FROM results WHERE NOT complete")
    by_key = {Key(row["task"], row["split"], row["model"]): row for row in rows}
    return {key: _why_incomplete(row, store.get("metrics", key)) for key, row in by_key.items()}


def lacking_only_a_judge(store: Store) -> set[Key]:
    """The results that a judge's grades would make complete."""
    whole = """
        SELECT task, split, model FROM results r JOIN datasets d USING (task, split)
        WHERE d.complete AND r.failed = 0 AND NOT (r.stale OR r.limited)
    """
    keys = {Key(**row) for row in query(store.home, whole)}
    healths = {each.key: each.facts.health for each in store.all("metrics")}
    return {key for key in keys if (health := healths.get(key)) and health.lacks_only_a_judge}


def on_older_items(store: Store) -> list[Partition]:
    """The results on another version of their task. They may hold questions that were since deleted or forgotten."""
    versions = {items.key.task_split: items.version for items in store.all("items")}
    return [
        result
        for result in store.all("metrics")
        # An imported result has no prompt version, and brings its own items.
        if result.asking.prompt_version and result.asking.dataset_version != versions.get(result.key.task_split)
    ]


def unread_edits(store: Store, task_splits: Collection[TaskSplit]) -> list[str]:
    """A warning for each file of these tasks that was edited after a run last read it."""
    names = []
    for source in stored_sources(store):
        with suppress(OSError):  # A home may be opened where its data is not.
            if any(each in task_splits for each in source.feeds) and file_sha256(source.path) != source.sha256:
                names.append(source.path.name)
    return [f"{name} has changed since a run last read it, so its results may be out of date." for name in names]


def _why_incomplete(row: Mapping[str, Any], result: Partition | None) -> str:
    reasons = {
        "a limited run": row["limited"],
        (result and result.asking.shortfall) or "failed requests": row["failed"],
        f"out of date as {row['stale_reason']}": row["stale"],
        str(row["health"]).rstrip("."): not row["sound"],
    }
    return ", ".join(reason for reason, applies in reasons.items() if applies) or "a partial dataset"
