"""Each stage's share of the planned work on results. After an upgrade, a result that comes out the same stays."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from legal_assets.core.errors import ConfigError
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.planner import Action, Work
from legal_assets.engine.stages.grading import build_grades
from legal_assets.engine.stages.imports import build_imported_outputs
from legal_assets.engine.stages.metrics import build_metrics
from legal_assets.engine.stages.outputs import build_outputs
from legal_assets.engine.stages.reviewing import store_reviews
from legal_assets.engine.stages.scores import build_scores
from legal_assets.store.partitions import Draft, Partition
from legal_assets.store.spool import Spool
from legal_assets.store.store import Store
from legal_assets.tasks.stored import require, scorecard_of


def make_outputs(store: Store, models: ModelPool, work: Sequence[Work], run_id: str) -> None:
    """All of the work has the same model and options."""
    asking = [each.result for each in work if each.asks]
    if unusable := next(filter(None, (goal.unusable for goal in asking)), None):
        raise ConfigError(unusable)
    for goal in (goal for goal in asking if goal.imported):
        store.commit(build_imported_outputs(store, goal.key), run_id)
    if keys := [goal.key for goal in asking if not goal.imported]:
        for draft in build_outputs(store, models, keys, asking[0].options):
            models.tallies[draft.key] = store.commit(draft, run_id).asking.tally


def make_grades(store: Store, models: ModelPool, work: Sequence[Work], run_id: str) -> None:
    for each in (each for each in work if each.action is not Action.RESCORE):
        goal, outputs, stored = each.result, require(store, "outputs", each.key), store.get("grades", each.key)
        if not goal.judges:
            store.retire([stored] if stored else [])
            continue
        # Automation checks that it may pay a judge again only where grading is all the work.
        retry = each.action is Action.RETRY and (each.only_grades or not models.unattended)
        draft = build_grades(store, models, outputs, goal.judges, run_id, use_cache=goal.options.use_cache, retry=retry)
        grading = store.commit(draft, run_id).grading
        for judge, tally in grading.tallies.items() if grading else ():
            models.judge_tallies.setdefault(judge, Counter()).update(tally)


def make_scores(store: Store, models: ModelPool, work: Sequence[Work], run_id: str) -> None:
    for key in (each.key for each in work):
        draft = build_scores(store, require(store, "outputs", key), store.get("grades", key))
        stored = store.get("scores", key)
        may_stay = stored is not None and scorecard_of(stored).may_confirm(stored.scorer_version)
        if stored and may_stay and _is_same(store, stored, draft, draft.tables):
            _confirm(store, stored, draft, str(draft.facts.scoring.scorer_version))
        else:
            store.commit(draft, run_id)


def make_metrics(store: Store, models: ModelPool, work: Sequence[Work], run_id: str) -> None:
    for key in (each.key for each in work):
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
    facts = replace(stored.facts, scoring=replace(stored.facts.scoring, confirmed_scorer=confirmed))
    store.confirm(replace(stored, fingerprint=draft.fingerprint, facts=facts))
