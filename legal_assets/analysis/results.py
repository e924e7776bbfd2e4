"""A model's stored results, and what the catalog says about them."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

from legal_assets.core.errors import ConfigError, unknown_name
from legal_assets.core.records import TaskSplit
from legal_assets.store.partitions import Key, Partition, Selection
from legal_assets.store.reading import query
from legal_assets.store.store import Store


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
    bases = {result.key.model: result.meta.get("base_model") for result in store.all("metrics")}
    found = []
    for name in names:
        matches = (model for model in sorted(bases) if bases[model] == name or fnmatchcase(model, name))
        found += [name] if name in bases else list(matches) or [name]
    return found


def incomplete_results(store: Store) -> dict[Key, str]:
    """Each result that is not complete, with the reason."""
    rows = query(store.home, "FROM results WHERE NOT complete")
    return {Key(row["task"], row["split"], row["model"]): _why_incomplete(row) for row in rows}


def _why_incomplete(row: Mapping[str, Any]) -> str:
    reasons = {
        "a limited run": row["limited"],
        f"{row['failed']} failed requests": row["failed"],
        "an older dataset version": row["stale"],
        str(row["health"]).rstrip("."): not row["sound"],
    }
    return ", ".join(reason for reason, applies in reasons.items() if applies) or "a partial dataset"
