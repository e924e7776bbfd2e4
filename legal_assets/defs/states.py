"""The colour that each partition should have. The planner says what is current, and the catalog what is complete."""

from collections.abc import Collection, Iterable, Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from legal_assets.engine.planner import Action, Work
from legal_assets.store.partitions import Key
from legal_assets.store.reading import query
from legal_assets.store.store import Store
from legal_assets.tasks.stored import blocking_failure, require

_RESULTS = "SELECT task, split, model, complete, stale_reason, limited, failed, sound, health FROM results"


class Kind(StrEnum):
    CURRENT = "complete and current"
    FAILED = "failed"
    STALE = "stale"
    INCOMPLETE = "not complete"
    ABSENT = "no result"


class State(NamedTuple):
    kind: Kind
    why: str = ""
    # A failed result can be stale as well.
    is_stale: bool = False

    def __str__(self) -> str:
        return f"{self.kind}: {self.why}" if self.why else self.kind.value


def result_states(store: Store, keys: Iterable[Key], work: Iterable[Work], failed: Collection[Key]) -> dict[Key, State]:
    """`failed` are those whose last run failed. That counts for as long as there is work on them."""
    rows = query(store.home, _RESULTS) if store.home.database.exists() else []
    published = {Key(row["task"], row["split"], row["model"]): row for row in rows}
    due = {each.key: _with_work(store, each, each.key in failed) for each in work}
    return {key: _without_work(published.get(key)) for key in keys} | due


def _with_work(store: Store, work: Work, failed: bool) -> State:
    why = f"{work.reason}. Automation leaves it to you: {work.held}" if work.held else work.reason
    is_stored = store.get("outputs", work.key) is not None
    if failed or work.action is Action.RETRY:
        return State(Kind.FAILED, why, is_stored and work.is_stale)
    return State(Kind.STALE if is_stored else Kind.ABSENT, why, is_stored)


def _without_work(row: Mapping[str, Any] | None) -> State:
    if row is None:
        return State(Kind.ABSENT)
    if row["complete"]:
        return State(Kind.CURRENT)
    if row["stale_reason"]:
        return State(Kind.STALE, row["stale_reason"], is_stale=True)
    if row["failed"]:
        return State(Kind.FAILED, f"{row['failed']} of its requests failed")
    if not row["sound"]:
        return State(Kind.FAILED, row["health"])
    return State(Kind.INCOMPLETE, "it was run with a limit" if row["limited"] else "the dataset is not whole")


def item_states(store: Store, now: Store) -> dict[Key, State]:
    """`now` holds the items as the files would give them now."""
    states = {}
    for items in now.all("items"):
        stored = store.get("items", items.key)
        if stored is None or not store.get("checks", items.key):
            states[items.key] = State(Kind.ABSENT)
        elif stored.version != items.version:
            states[items.key] = State(Kind.STALE, "the files of the task changed")
        elif why := why_unusable(store, items.key):
            states[items.key] = State(Kind.FAILED, why)
        else:
            states[items.key] = State(Kind.CURRENT)
    return states


def why_unusable(store: Store, key: Key) -> str | None:
    items = require(store, "items", key)
    return blocking_failure(store, items) if items.dataset.askable else "without an item that can be asked"
