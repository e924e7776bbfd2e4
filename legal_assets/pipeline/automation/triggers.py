"""The sensor and the schedule. They depend on the home's settings, so they are built for one home."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

import dagster as dg

from legal_assets.core.errors import ConfigError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.models.registry import known_models, recall_model
from legal_assets.pipeline.assets.refresh_jobs import refresh_everything, refresh_results, refresh_sources
from legal_assets.pipeline.automation.busy import busy_models, unfinished_runs
from legal_assets.pipeline.automation.orders import standing_orders
from legal_assets.pipeline.automation.refresh import unread_changes
from legal_assets.pipeline.automation.settings import AutomationSettings, automation_settings
from legal_assets.pipeline.automation.staleness import Stale, Work, survey
from legal_assets.store.store import Store

GROUP_TAG = "legal-assets/group"
_STAMP_TAG = "legal-assets/stamp"
_SOURCES, _BASELINES = "sources:", "baselines:"
# A run that is killed is launched again, but one that the machine kills every time must come to an end.
_MOST_TRIES = 3
# Looking at a model can mean asking the Hub. While nothing else changes, that is done this seldom.
_SECONDS_BETWEEN_MODEL_CHECKS = 300


def build_triggers(home: Home) -> dg.Definitions:
    try:
        settings = automation_settings(home)
    except ConfigError:  # It must not stop other work. The sensor's ticks, `ui` and `status` report it.
        settings = AutomationSettings()

    @dg.sensor(
        jobs=[refresh_sources, refresh_results],
        default_status=dg.DefaultSensorStatus.RUNNING,
        minimum_interval_seconds=settings.sensor_seconds,
    )
    def keep_current(context: dg.SensorEvaluationContext, store: dg.ResourceParam[Store]) -> dg.SensorResult:
        """Compares the files with the items, and the wanted results with the stored ones."""
        return decide(context.instance, store, context.cursor)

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

    return dg.Definitions(sensors=[keep_current], schedules=[nightly])


def decide(instance: dg.DagsterInstance, store: Store, cursor: str | None = None) -> dg.SensorResult:
    """One tick. The cursor only spares a survey whose answer is known: it holds the last state with nothing to do."""
    at_work = {run.tags.get(GROUP_TAG) for run in unfinished_runs(instance)}
    if _SOURCES in at_work:
        return dg.SensorResult(skip_reason="Changed files are being read.")
    if (changes := unread_changes(store)) and _may_try(instance, changes):
        tags = {GROUP_TAG: _SOURCES, _STAMP_TAG: changes}
        return dg.SensorResult([dg.RunRequest(job_name=refresh_sources.name, tags=tags)])
    state = _state(store)
    if state == cursor:
        return dg.SensorResult(skip_reason="Nothing has changed.")
    stale = survey(store)
    due = [each for each in stale if each.work is not Work.RETRY and not each.held]
    if not due:
        left = f" {len(stale)} results wait for the night or for you: see 'legal-assets status'." if stale else ""
        return dg.SensorResult(skip_reason=f"There is nothing to do.{left}", cursor=state)
    busy = busy_models(instance)
    requests = list(_requests(instance, [each for each in due if each.key.model not in busy], at_work))
    if requests:
        return dg.SensorResult(requests)
    return dg.SensorResult(skip_reason="The stale results are being worked on, or their last runs did not finish.")


def _requests(instance: dg.DagsterInstance, due: list[Stale], at_work: set[str | None]) -> Iterator[dg.RunRequest]:
    groups: dict[str, list[Stale]] = defaultdict(list)
    for stale in due:
        # Starting a process takes longer than a baseline does, so they share one.
        groups[_BASELINES if stale.key.model.startswith("baseline:") else stale.key.model].append(stale)
    for group, results in groups.items():
        stamp = fingerprint([stale.stamp for stale in results])
        if group not in at_work and _may_try(instance, stamp):
            models = list(dict.fromkeys(stale.key.model for stale in results))
            yield dg.RunRequest(
                job_name=refresh_results.name,
                run_config={"ops": {"evaluate_stale_results": {"config": {"models": models}}}},
                tags={GROUP_TAG: group, _STAMP_TAG: stamp},
            )


def _may_try(instance: dg.DagsterInstance, stamp: str) -> bool:
    """Work that somebody cancelled is left alone until it changes, or until the night."""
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
        [(folder.name, folder.stat().st_mtime_ns) for folder in sorted(home.root.glob("ledger/*"))],
        [each.model_dump(mode="json") for each in (automation_settings(home), *standing_orders(home))],
        specs,
        time.time() // _SECONDS_BETWEEN_MODEL_CHECKS,
    )
