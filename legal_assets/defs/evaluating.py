"""Telling Dagster what the engine does, as it does it."""

from collections.abc import Collection, Generator, Iterator, Mapping, Sequence
from contextlib import closing

import dagster as dg

from legal_assets.core.progress import reporting_progress
from legal_assets.defs import checks, events
from legal_assets.defs.colours import colour_results, keys_in
from legal_assets.defs.internals import announce
from legal_assets.defs.partitions import PARTITIONS_LOCK, dagster_key, selected_keys
from legal_assets.defs.preparing import prepared
from legal_assets.defs.reconciling import observations, register_partitions
from legal_assets.defs.reporting import leaderboard_events
from legal_assets.defs.states import Kind, State, result_states, why_unusable
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.call_checks import replacements
from legal_assets.engine.evaluation import Finished, IncompleteResult, Prepared, Progress, publish
from legal_assets.engine.goals import plan_results
from legal_assets.engine.graph import RESULT_STAGES
from legal_assets.engine.planner import Work
from legal_assets.engine.targets import Target
from legal_assets.store.partitions import TRIAL, Key
from legal_assets.store.store import Store
from legal_assets.tasks.stored import stored_sources

_BACKFILL_TAG = "dagster/backfill"


def reported(
    context: dg.OpExecutionContext,
    store: Store,
    models: ModelPool,
    steps: Generator[Progress, None, None],
    required: Collection[Key] = (),
) -> Generator[events.Event, None, dict[Key, Exception]]:
    """Do the steps, and return what went wrong with each result. That does not stop the others.

    It is also an error if one of the `required` results is not up to date afterwards.
    """
    errors: dict[Key, Exception] = {}
    handled: set[Key] = set()
    with models.for_one_run(), reporting_progress(context.log.info), closing(steps):
        for progress in steps:
            if isinstance(progress, Prepared):
                yield from prepared(context, store, progress.work)
            elif isinstance(progress, Finished):
                errors |= progress.errors
                handled.update(progress.keys)
                keys = [key for key in progress.keys if key.part != TRIAL]
                register_partitions(context.instance, store, (key.model for key in keys))
                for asset in RESULT_STAGES:
                    yield from events.stored(context, store, asset, (key for key in keys if key not in errors))
            else:
                _announce(context, store, models, progress.work)
    selected, is_backfill = set(selected_keys(context)), _BACKFILL_TAG in context.run.tags
    if is_backfill:
        yield from _passed_over(context, selected - handled)
    yield from checks.evaluations(store, *RESULT_STAGES)
    publish(store, models)

    # The catalog has the verdict on each stored result, so only those that failed need a plan.
    failed = [key for key in errors if key.part != TRIAL]
    shown = {*(outputs.key for outputs in store.all("outputs")), *selected, *required, *failed}
    states = result_states(store, shown, plan_results(store, models, list(map(Target, failed))).work, failed)
    errors = _unmet(context, store, {key: states[key] for key in required}, handled, is_backfill) | errors
    yield from observations({key: f"{Kind.FAILED}: {error}" for key, error in errors.items() if key.part != TRIAL})
    announce(context, RESULT_STAGES, keys_in({key: states[key] for key in failed}, Kind.FAILED))
    green = {key for key in handled if key in states and key not in errors and states[key].kind is Kind.CURRENT}
    with store.home.lock(PARTITIONS_LOCK):
        colour_results(context.instance, {key: states[key] for key in (handled | selected) & shown - green})

    for event in leaderboard_events(context.instance, store, states):
        if is_backfill:  # Within the run, the backfill would take it for its own and write the report too early.
            context.instance.report_runless_asset_event(event)
        else:
            yield event
    return errors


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
    slow = [each.key for each in work if each.key.part != TRIAL and _takes_long(models, each)]
    if slow and not selected_keys(context):
        register_partitions(context.instance, store, [slow[0].model])
        announce(context, RESULT_STAGES, list(map(dagster_key, slow)))


def _takes_long(models: ModelPool, work: Work) -> bool:
    is_asked = work.asks and not work.result.imported and not work.result.unusable
    return is_asked and models.backend(work.key.model, work.result.options).counts_tokens


def _passed_over(context: dg.OpExecutionContext, keys: Collection[Key]) -> Iterator[events.Event]:
    """A backfill has no state "skipped": it fails a partition with no materialization, and all that is downstream."""
    entries = [events.Entry(key, "none", lambda: {"state": "The backfill passed over it."}) for key in keys]
    for asset in RESULT_STAGES:
        yield from events.materializations(context.instance, asset, entries)


def _unmet(
    context: dg.OpExecutionContext,
    store: Store,
    states: Mapping[Key, State],
    handled: Collection[Key],
    is_backfill: bool,
) -> dict[Key, Exception]:
    """A range of partitions takes in pairs that make no sense. They are errors only if there are no others."""
    tried, causes = {key._replace(part="") for key in handled}, {}
    for key, state in states.items():
        if key not in tried and (tried or is_backfill):
            context.log.warning(f"{key.name} is left out: {_why_no_result(store, key)}")
        elif key not in tried:
            causes[key] = f"{key.name} can have no result: {_why_no_result(store, key)}"
        elif state.kind is Kind.STALE:
            feeding = (source for source in stored_sources(store) if key.task_split in source.feeds)
            advice = "".join(f"; mend {source.path}" for source in feeding if not source.readable)
            causes[key] = f"{key.name} is still stale: {state.why}{advice}"
        elif state.kind is Kind.INCOMPLETE:
            context.log.warning(f"{key.name} stays grey: {state.why}")
    return {key: IncompleteResult(cause) for key, cause in causes.items()}


def _why_no_result(store: Store, key: Key) -> str:
    if store.get("items", task := Key(*key.task_split)) is None:
        return "no file of the home holds this task. Name its files under `data` in the job `run`"
    if why := why_unusable(store, task):
        return f"the task is {why}"
    return "this model cannot answer this kind of task"
