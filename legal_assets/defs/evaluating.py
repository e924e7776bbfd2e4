"""Telling Dagster what the engine does, as it does it."""

from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import closing

import dagster as dg

from legal_assets.core.progress import reporting_progress
from legal_assets.defs import checks, events
from legal_assets.defs.graph import SPECS
from legal_assets.defs.internals import announce, leave_out_of_backfill
from legal_assets.defs.metadata import leaderboard_result
from legal_assets.defs.partitions import dagster_key, selected_keys
from legal_assets.defs.preparing import prepared
from legal_assets.defs.reconciling import observations, register_partitions, show_results
from legal_assets.defs.resources import ResultsDatabase
from legal_assets.defs.states import Kind
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.call_checks import replacements
from legal_assets.engine.evaluation import Finished, IncompleteResult, Prepared, Progress, evaluate, publish
from legal_assets.engine.graph import RESULT_STAGES
from legal_assets.engine.planner import Work
from legal_assets.engine.targets import Target
from legal_assets.store.partitions import TRIAL, Key
from legal_assets.store.store import Store

_BACKFILL_TAG = "dagster/backfill"


def reported(
    context: dg.OpExecutionContext,
    store: Store,
    models: ModelPool,
    database: ResultsDatabase,
    steps: Generator[Progress, None, None],
) -> Generator[events.Event, None, dict[Key, Exception]]:
    """Do the steps, and return what went wrong with each result. That does not stop the others."""
    errors: dict[Key, Exception] = {}
    handled: list[Key] = []
    with models.for_one_run(), reporting_progress(context.log.info), closing(steps):
        for progress in steps:
            if isinstance(progress, Prepared):
                yield from prepared(context, store, progress.work)
            elif isinstance(progress, Finished):
                errors |= progress.errors
                handled += (keys := [key for key in progress.keys if key.part != TRIAL])
                register_partitions(context.instance, store, (key.model for key in keys))
                for asset in RESULT_STAGES:
                    yield from events.stored(context, store, asset, (key for key in keys if key not in errors))
            else:
                _announce(context, store, models, progress.work)
    yield from observations({key: f"{Kind.FAILED}: {error}" for key, error in errors.items() if key.part != TRIAL})
    yield from checks.evaluations(store, *RESULT_STAGES)
    publish(store, models)
    show_results(context.instance, store, models, {*handled, *selected_keys(context)}, errors)
    yield from _follow_up(context, store, database, handled)
    return errors


def evaluate_targets(
    context: dg.OpExecutionContext,
    store: Store,
    models: ModelPool,
    database: ResultsDatabase,
    targets: Sequence[Target],
    **choices: bool,
) -> Iterator[events.Event]:
    steps = evaluate(store, models, targets, context.run.run_id, **choices)
    fail_on(context, (yield from reported(context, store, models, database, steps)).values())


def fail_on(context: dg.OpExecutionContext, errors: Collection[Exception]) -> None:
    for message in dict.fromkeys(map(str, errors)):
        context.log.error(message)
    if errors:
        raise min(errors, key=lambda error: isinstance(error, IncompleteResult))


def _announce(context: dg.OpExecutionContext, store: Store, models: ModelPool, work: Sequence[Work]) -> None:
    if work:
        reasons = "; ".join(f"{each.key.task_split} ({each.reason})" for each in work)
        context.log.info(f"{work[0].key.model}: {reasons}")
    for problem in replacements(work):
        context.log.warning(str(problem))
    slow = [each.key for each in work if each.key.part != TRIAL and (each.result.unusable or _takes_long(models, each))]
    if slow and not selected_keys(context):
        register_partitions(context.instance, store, [slow[0].model])
        announce(context, RESULT_STAGES, list(map(dagster_key, slow)))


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
            leave_out_of_backfill(context.instance, backfill, [SPECS[asset] for asset in RESULT_STAGES], keys)


def _takes_long(models: ModelPool, work: Work) -> bool:
    is_asked = work.asks and not work.result.imported and not work.result.unusable
    return is_asked and models.backend(work.key.model, work.result.options).counts_tokens
