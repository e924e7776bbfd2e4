"""Planned work on results, handed to the stages in their order."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from legal_assets.core.errors import ConfigError
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.planner import Action, Work
from legal_assets.engine.stages.grading import build_grades
from legal_assets.engine.stages.imports import build_imported_outputs
from legal_assets.engine.stages.outputs import build_outputs
from legal_assets.engine.stages.rescoring import current_grades, store_metrics, store_scores
from legal_assets.engine.unattended import note_failure
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.store import Store
from legal_assets.tasks.stored import GRADING

RESULT_ASSETS = ("outputs", "grades", "scores", "metrics")


def execute(
    store: Store, models: ModelPool, work: Sequence[Work], assets: Collection[str], run_id: str
) -> dict[Key, Exception]:
    """Do the work on one model's results, up to the named assets. Returns what went wrong, by result."""
    groups: dict[str, list[Work]] = defaultdict(list)
    for each in work:
        groups[each.result.options.model_dump_json()].append(each)
    failures: dict[Key, Exception] = {}
    waiting = list(groups.values())
    while waiting:
        group = waiting.pop(0)
        try:
            _make(store, models, group, assets, run_id)
        except OSError:
            raise
        except Exception as error:  # A plug-in or a user's code can raise anything.
            if models.unattended and isinstance(error, ConfigError) and len(group) > 1:
                waiting += [[each] for each in group]  # It may be the fault of one task.
                continue
            for each in group:
                failures[each.key] = error
                if models.unattended:
                    note_failure(store.home, each, str(error) or type(error).__name__)
    return failures


def _make(store: Store, models: ModelPool, work: Sequence[Work], assets: Collection[str], run_id: str) -> None:
    asking = [each for each in work if each.asks and "outputs" in assets]
    if unusable := next(filter(None, (each.result.unusable for each in asking)), None):
        raise ConfigError(unusable)
    for key in (each.key for each in asking if each.result.imported):
        store.commit(build_imported_outputs(store, key), run_id)
    if keys := [each.key for each in asking if not each.result.imported]:
        for draft in build_outputs(store, models, keys, work[0].result.options):
            models.tallies[draft.key] = store.commit(draft, run_id).meta["tally"]
    # Whoever selects the outputs and their scores wants the grades between them too.
    may_grade = "grades" in assets or {"outputs", "scores"} <= set(assets)
    for each in work:
        outputs = _whole(store, "outputs", each.key)
        if outputs and may_grade and each.action is not Action.RESCORE:
            _grade(store, models, outputs, each, run_id)
        # Scoring it now would put word overlap in the place of the judge's grade.
        if outputs and store.get("grades", each.key) and not current_grades(store, outputs):
            continue
        if "scores" in assets and outputs:
            store_scores(store, each.key, run_id)
        if "metrics" in assets and _whole(store, "scores", each.key):
            store_metrics(store, each.key, run_id)


def _grade(store: Store, models: ModelPool, outputs: Partition, work: Work, run_id: str) -> None:
    goal, stored = work.result, store.get("grades", work.key)
    if not goal.judges:
        store.retire([stored] if stored else [])
        return
    retry = work.only_grades and work.action is Action.RETRY
    draft = build_grades(store, models, outputs, goal.judges, run_id, use_cache=goal.options.use_cache, retry=retry)
    for judge, tally in store.commit(draft, run_id).meta[GRADING]["tallies"].items():
        models.judge_tallies.setdefault(judge, Counter()).update(tally)


def _whole(store: Store, asset: str, key: Key) -> Partition | None:
    return partition if (partition := store.get(asset, key)) and not partition.damaged_files else None
