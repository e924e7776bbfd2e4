"""The sensors and the schedule. Some depend on the home's settings, so they are built for one home."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext, suppress
from pathlib import Path

import dagster as dg

from legal_assets.core.errors import ConfigError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.defs.dead_runs import bury_dead_runs, unfinished_runs
from legal_assets.defs.instance import open_instance
from legal_assets.defs.internals import seen_by_backfills
from legal_assets.defs.jobs import refresh_everything, refresh_report, refresh_results, refresh_sources
from legal_assets.defs.reconciling import ledger_stamp, reconcile
from legal_assets.defs.reporting import outdated_report
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.generation_orders import due_regenerations
from legal_assets.engine.orders import standing_orders
from legal_assets.engine.planner import Action, Work
from legal_assets.engine.preparation import pending, update_sources
from legal_assets.engine.settings import AutomationSettings, automation_settings
from legal_assets.engine.targets import is_baseline
from legal_assets.engine.unattended import standing_work
from legal_assets.engine.verdicts import changed_files
from legal_assets.models.registry import known_models, recall_model
from legal_assets.store.reading import existing_store
from legal_assets.store.rehearsal import Rehearsal
from legal_assets.store.store import Store
from legal_assets.store.verdicts import watched_file_changed

GROUP_TAG = "legal-assets/group"
REASON_TAG = "legal-assets/reason"
_REASONS_SHOWN = 5
_MOST_SECONDS_OF_OLD_COLOURS = 10
_STAMP_TAG = "legal-assets/stamp"
_SOURCES, _BASELINES, _REPORT = "sources:", "baselines:", "report:"
# A run that is killed is launched again, but only a few times, as the machine may kill it every time.
_MOST_TRIES = 3
# Checking a model can take a request to the Hub, so this is the pause between checks while nothing else changes.
_SECONDS_BETWEEN_MODEL_CHECKS = 300


@dg.sensor(default_status=dg.DefaultSensorStatus.RUNNING, minimum_interval_seconds=15)
def after_crashes(context: dg.SensorEvaluationContext, store: dg.ResourceParam[Store]) -> dg.SkipReason:
    """Frees the slots of runs that were killed, and publishes what they had stored."""
    bury_dead_runs(context.instance, store.home)
    with suppress(ConfigError):  # The home is still empty.
        existing_store(store.home)
    return dg.SkipReason("No dead run is left.")


def build_triggers(home: Home) -> dg.Definitions:
    try:
        settings = automation_settings(home)
    except ConfigError:  # It must not stop other work. The sensor's ticks, `ui` and `status` report it.
        settings = AutomationSettings()

    @dg.sensor(
        jobs=[refresh_sources, refresh_results, refresh_report],
        default_status=dg.DefaultSensorStatus.RUNNING,
        minimum_interval_seconds=settings.sensor_seconds,
    )
    def keep_current(context: dg.SensorEvaluationContext, store: dg.ResourceParam[Store]) -> dg.SensorResult:
        """Compares the files with the items, and the wanted results with the stored ones."""
        return decide(context.instance, store, context.cursor)

    @dg.sensor(
        default_status=dg.DefaultSensorStatus.RUNNING,
        minimum_interval_seconds=min(settings.sensor_seconds, _MOST_SECONDS_OF_OLD_COLOURS),
    )
    def partitions_in_step(context: dg.SensorEvaluationContext, store: dg.ResourceParam[Store]) -> dg.SensorResult:
        """Updates the partitions, their colours and the checks. It starts no run, so leave it on."""
        # Under a plain `dagster dev`, the instance is another one than the home's, which is quicker to query.
        is_the_homes = Path(context.instance.root_directory) == store.home.dagster
        with open_instance(store.home) if is_the_homes else nullcontext(context.instance) as instance:
            return keep_colours_true(instance, store, context.cursor)

    @dg.schedule(
        job=refresh_everything,
        cron_schedule=settings.nightly,
        execution_timezone=settings.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def nightly(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Checks remote sources and retries failures."""
        if any(run.job_name == refresh_everything.name for run in unfinished_runs(context.instance)):
            return dg.SkipReason("The last one is still at work.")
        return dg.RunRequest()

    return dg.Definitions(sensors=[keep_current, partitions_in_step, after_crashes], schedules=[nightly])


def keep_colours_true(instance: dg.DagsterInstance, store: Store, cursor: str | None = None) -> dg.SensorResult:
    def materialized() -> list[int]:
        return sorted(each.asset_entry.last_materialization_storage_id or 0 for each in instance.get_asset_records())

    cursor = "" if watched_file_changed(store.home) else cursor
    ended = instance.get_runs_count() - len(unfinished_runs(instance)), seen_by_backfills(instance)
    state = _state(store), [work.stamp for work in pending(store, None, remote=False)], ended
    if fingerprint(state, materialized()) == cursor:
        return dg.SensorResult(skip_reason="Nothing has changed.")
    if not reconcile(instance, store):
        return dg.SensorResult(skip_reason="A run is storing results.", cursor="")
    return dg.SensorResult(skip_reason="The partitions are up to date.", cursor=fingerprint(state, materialized()))


def decide(instance: dg.DagsterInstance, store: Store, cursor: str | None = None) -> dg.SensorResult:
    """One tick. The cursor holds the last state that had no work, so that this state is not planned again."""
    if waiting := _reason_to_wait(instance):
        return dg.SensorResult(skip_reason=waiting)
    decided = _decide(instance, store, cursor)
    # A run that began meanwhile may have stored half of a result.
    return dg.SensorResult(skip_reason=waiting) if (waiting := _reason_to_wait(instance)) else decided


def _reason_to_wait(instance: dg.DagsterInstance) -> str | None:
    """A run that the sensor did not launch does not say which files and results it is going to update."""
    for run in unfinished_runs(instance):
        if run.tags.get(GROUP_TAG, _SOURCES) == _SOURCES:
            return f"Waiting for the run {run.run_id[:8]} of the job {run.job_name}."
    return None


def _decide(instance: dg.DagsterInstance, store: Store, cursor: str | None) -> dg.SensorResult:
    at_work = {run.tags.get(GROUP_TAG) for run in unfinished_runs(instance)}
    unread = list(pending(store, None, remote=False))
    due_questions = [each for each in due_regenerations(store) if not each.held]
    changes = fingerprint([work.stamp for work in unread], due_questions)
    if (unread or due_questions) and _may_try(instance, changes):
        tags = {GROUP_TAG: _SOURCES, _STAMP_TAG: changes, REASON_TAG: _what_changed(store, unread)}
        return dg.SensorResult([dg.RunRequest(job_name=refresh_sources.name, tags=tags)])
    state = _state(store)
    if cursor and cursor.startswith(state):
        return dg.SensorResult(skip_reason=cursor.removeprefix(state))
    with closing(ModelPool(store.home)) as models:
        stale = standing_work(store, models)
    due = [each for each in stale if each.action is not Action.RETRY and not each.held]
    if requests := list(_requests(instance, due, at_work)):
        return dg.SensorResult(requests)
    if at_work:
        return dg.SensorResult(skip_reason="Its runs are at work.")
    version = outdated_report(instance, store)
    if version and _may_try(instance, stamp := fingerprint(version, ledger_stamp(store.home))):
        tags = {GROUP_TAG: _REPORT, _STAMP_TAG: stamp, REASON_TAG: "the results changed"}
        return dg.SensorResult([dg.RunRequest(job_name=refresh_report.name, tags=tags)])
    if due:
        return dg.SensorResult(skip_reason="The last runs on the stale results did not finish.")
    waiting = (f"{each.key.model} waits: {each.held or each.reason}" for each in stale)
    said = _listed(waiting) or "There is nothing to do."
    return dg.SensorResult(skip_reason=said, cursor=state + said)


def _what_changed(store: Store, unread: list[Work]) -> str:
    update_sources(now := Rehearsal(store.home), remote=False)
    files = (f"{Path(path).name} is {change}" for path, change in changed_files(store, now).items())
    return _listed(files) or _listed(work.reason for work in unread) or "the transcripts changed"


def _listed(reasons: Iterable[str]) -> str:
    found = list(dict.fromkeys(reasons))
    more = [f"and {len(found) - _REASONS_SHOWN} more"] if len(found) > _REASONS_SHOWN else []
    return "; ".join(found[:_REASONS_SHOWN] + more)


def _requests(instance: dg.DagsterInstance, due: list[Work], at_work: set[str | None]) -> Iterator[dg.RunRequest]:
    groups: dict[str, list[Work]] = defaultdict(list)
    for stale in due:
        # Starting a process takes longer than a baseline does, so they share one.
        groups[_BASELINES if is_baseline(stale.key.model) else stale.key.model].append(stale)
    for group, results in groups.items():
        stamp = fingerprint([stale.stamp for stale in results])
        if group not in at_work and _may_try(instance, stamp):
            models = list(dict.fromkeys(stale.key.model for stale in results))
            reason = _listed(f"{stale.key.task_split}: {stale.reason}" for stale in results)
            yield dg.RunRequest(
                job_name=refresh_results.name,
                run_config={"ops": {"evaluate_stale_results": {"config": {"models": models}}}},
                tags={GROUP_TAG: group, _STAMP_TAG: stamp, REASON_TAG: reason},
            )


def _may_try(instance: dg.DagsterInstance, stamp: str) -> bool:
    """Work that somebody cancelled is left alone until it changes, or until the nightly schedule."""
    runs = instance.get_runs(dg.RunsFilter(tags={_STAMP_TAG: stamp}))
    unfinished = [run for run in runs if run.status is not dg.DagsterRunStatus.SUCCESS]
    cancelled = any(run.status is dg.DagsterRunStatus.CANCELED for run in runs)
    return len(unfinished) < _MOST_TRIES and len(runs) < 3 * _MOST_TRIES and not cancelled


def _state(store: Store) -> str:
    home, specs = store.home, []
    for name in known_models(home):
        with suppress(ConfigError):
            specs.append(recall_model(name, home))
    return fingerprint(
        ledger_stamp(home),
        [each.model_dump(mode="json") for each in (automation_settings(home), *standing_orders(home))],
        specs,
        home.recall("verdicts"),
        time.time() // _SECONDS_BETWEEN_MODEL_CHECKS,
    )
