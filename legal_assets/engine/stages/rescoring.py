"""Storing scores and metrics. After an upgrade, a result that comes out the same stays in place."""

from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime

from legal_assets.engine.stages.metrics import build_metrics
from legal_assets.engine.stages.reviewing import store_reviews
from legal_assets.engine.stages.scores import build_scores
from legal_assets.store.partitions import CONFIRMED_SCORER, Draft, Key, Partition
from legal_assets.store.spool import Spool
from legal_assets.store.store import Store
from legal_assets.tasks.stored import GRADING, require, scorecard_of


def current_grades(store: Store, outputs: Partition) -> Partition | None:
    """The stored grades, if they are of these outputs."""
    grades = store.get("grades", outputs.key)
    is_current = grades and not grades.damaged_files and grades.meta[GRADING]["outputs"] == outputs.version
    return grades if is_current else None


def store_scores(store: Store, key: Key, run_id: str = "") -> None:
    outputs = require(store, "outputs", key)
    draft, stored = build_scores(store, outputs, current_grades(store, outputs)), store.get("scores", key)
    if (
        stored
        and scorecard_of(stored).may_confirm(stored.scorer_version)
        and _is_same(store, stored, draft, draft.tables)
    ):
        _confirm(store, stored, draft, draft.meta["scorer_version"])
    else:
        store.commit(draft, run_id)


def store_metrics(store: Store, key: Key, run_id: str = "") -> None:
    scores, stored = require(store, "scores", key), store.get("metrics", key)
    store_reviews(store, key, run_id)
    draft = build_metrics(store, scores)
    if stored and _is_same(store, stored, draft, ("metrics", "resamples", "review_summaries")):
        _confirm(store, stored, draft, scores.scorer_version)
    else:
        store.commit(draft, run_id)


def _is_same(store: Store, stored: Partition, draft: Draft, names: Collection[str]) -> bool:
    """Columns that the stored files lack are not compared."""
    if stored.damaged_files or any(stored.files.get(name) != file for name, file in draft.pinned.items()):
        return False
    if {name for name, rows in stored.rows.items() if rows} - draft.tables.keys():
        return False
    for name in names:
        table = draft.tables[name]
        before, now = store.table(stored, name), table.read() if isinstance(table, Spool) else table
        if not before.cast(now.select(before.column_names).schema).equals(now.select(before.column_names)):
            return False
    return True


def _confirm(store: Store, stored: Partition, draft: Draft, scorer_version: str) -> None:
    confirmed = {"version": scorer_version, "at": datetime.now(UTC).isoformat()}
    store.confirm(replace(stored, fingerprint=draft.fingerprint, meta={**stored.meta, CONFIRMED_SCORER: confirmed}))
