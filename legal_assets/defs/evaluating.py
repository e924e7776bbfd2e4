"""The one evaluation loop. The assets, the sensor's job and the schedule's job all run it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

import dagster as dg

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.progress import reporting_progress
from legal_assets.defs import checks, events
from legal_assets.defs.graph import SPECS
from legal_assets.defs.internals import announce, leave_out_of_backfill
from legal_assets.defs.metadata import leaderboard_result
from legal_assets.defs.partitions import dagster_key, selected_keys
from legal_assets.defs.reconciling import observations, register_partitions, show_results
from legal_assets.defs.resources import ResultsDatabase
from legal_assets.defs.states import Kind
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.call_checks import replacements
from legal_assets.engine.execution import RESULT_ASSETS, execute
from legal_assets.engine.goals import plan_results
from legal_assets.engine.planner import Action, Plan, Work
from legal_assets.engine.stages.outputs import sealed_use
from legal_assets.engine.unattended import standing_work
from legal_assets.engine.wishes import Wish
from legal_assets.store.partitions import TRIAL, Key, Partition
from legal_assets.store.store import Store
from legal_assets.tasks.stored import is_sealed, require

_BACKFILL_TAG = "dagster/backfill"


class IncompleteResults(LegalAssetsError):
    """All work was done and stored, but some requests failed or gave no usable reply."""


def evaluate(
    context: dg.OpExecutionContext,
    store: Store,
    models: ModelPool,
    database: ResultsDatabase,
    wishes: Sequence[Wish],
    assets: Collection[str] = RESULT_ASSETS,
    *,
    retry: bool = True,
) -> Iterator[events.Event]:
    """One model after another. Whatever one model does, the others go on, and the step fails at its end."""
    by_model: dict[str, list[Wish]] = defaultdict(list)
    for wish in wishes:
        by_model[wish.key.model].append(wish)
    register_partitions(context.instance, store, by_model)
    errors: dict[Key, Exception] = {}
    made: list[Key] = []
    for position, (model, its_wishes) in enumerate(by_model.items()):
        # Planned under the lock, so that a run that waited finds the other's result and does not replace it.
        with store.home.lock(f"results-{fingerprint(model)}", f"Waiting for another run that is asking {model}."):
            keys, work = _planned(store, models, its_wishes, retry)
            if position and any(_takes_long(models, each) for each in work):
                events.publish(context, store)
            errors |= _execute(context, store, models, work, assets)
        for key in (key for key in keys if key not in errors):
            items, outputs = require(store, "items", Key(*key.task_split)), store.get("outputs", key)
            if "outputs" in assets and is_sealed(items):
                store.commit(sealed_use(model, items), context.run.run_id)
            if cause := outputs and _failure(store, outputs):
                errors[key] = IncompleteResults(f"{model} on {key.task_split}: {cause}")
        sound = [key for key in keys if key not in errors and key.part != TRIAL and store.get("outputs", key)]
        made += sound
        for asset in (asset for asset in RESULT_ASSETS if asset in assets):
            yield from events.stored(context, store, asset, sound)
    yield from observations({key: f"{Kind.FAILED}: {error}" for key, error in errors.items() if key.part != TRIAL})
    yield from checks.evaluations(store, *assets)
    if events.publish(context, store):
        show_results(context.instance, store, models, {*(each.key for each in wishes), *selected_keys(context)}, errors)
        yield from _follow_up(context, store, database, [*made, *errors])
    if errors:
        for message in dict.fromkeys(map(str, errors.values())):
            context.log.error(message)
        raise min(errors.values(), key=lambda error: isinstance(error, IncompleteResults))


def _execute(
    context: dg.OpExecutionContext, store: Store, models: ModelPool, work: Sequence[Work], assets: Collection[str]
) -> dict[Key, Exception]:
    if work:
        reasons = "; ".join(f"{each.key.task_split} ({each.reason})" for each in work)
        context.log.info(f"{work[0].key.model}: {reasons}")
    for problem in replacements(Plan(list(work))):
        context.log.warning(str(problem))
    if not selected_keys(context):
        slow = (
            each.key for each in work if each.key.part != TRIAL and (each.result.unusable or _takes_long(models, each))
        )
        announce(context, assets, list(map(dagster_key, slow)))
    try:
        with reporting_progress(context.log.info):
            return execute(store, models, work, assets, context.run.run_id)
    finally:
        models.close()  # Two large models may not fit at once.


def _failure(store: Store, outputs: Partition) -> str | None:
    if (tally := outputs.meta["tally"])["failed"]:
        return f"{tally['failed']} of {tally['requests']} requests failed: {outputs.meta['first_error']}"
    result = store.get("metrics", outputs.key)
    health = result.meta.get("health") if result else None
    return health["message"] if health and health["fails"] else None


def _follow_up(
    context: dg.OpExecutionContext, store: Store, database: ResultsDatabase, handled: Collection[Key]
) -> Iterator[events.Event]:
    board = events.materializations(
        context.instance, "leaderboard", [events.Entry.whole(*leaderboard_result(database))]
    )
    if (backfill := context.run.tags.get(_BACKFILL_TAG)) is None:
        yield from board
        return
    # Within the run, the backfill would take it for its own leaderboard and write the report too early.
    context.instance.report_runless_asset_event(next(board))
    with store.home.editing("backfills") as skipped:
        # Each run repeats what the earlier ones left out, since the daemon may have written over it meanwhile.
        for other in skipped.keys() - {backfill}:
            if not (found := context.instance.get_backfill(other)) or found.backfill_end_timestamp:
                del skipped[other]
        own = map(dagster_key, set(selected_keys(context)) - set(handled))
        if keys := skipped.setdefault(backfill, []) + list(own):
            skipped[backfill] = keys
            leave_out_of_backfill(context.instance, backfill, [SPECS[asset] for asset in RESULT_ASSETS], keys)


def _planned(store: Store, models: ModelPool, wishes: Sequence[Wish], retry: bool) -> tuple[list[Key], list[Work]]:
    """The results to report, and the work on them."""
    if not models.unattended:
        planned = plan_results(store, models, wishes)
        return planned.keys, planned.work
    work = [each for each in standing_work(store, models, wishes) if not each.held]
    work = [each for each in work if retry or each.action is not Action.RETRY]
    return [each.key for each in work], work


def _takes_long(models: ModelPool, work: Work) -> bool:
    """A catalog takes longer to build than a baseline to run, but a result should not wait for a language model."""
    is_asked = work.asks and not work.result.imported and not work.result.unusable
    return is_asked and models.backend(work.key.model, work.result.options).counts_tokens
