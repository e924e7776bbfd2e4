"""Runs whose process was killed. Dagster would count them as running for good, and keep their slots."""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from legal_assets.core.home import Home
from legal_assets.defs.internals import in_process_executor
from legal_assets.store.garbage import RUNS
from legal_assets.store.presence import Presence

# How long a run that the UI launched may take to get a process going.
_SECONDS_TO_START = 300


@contextmanager
def living_run(home: Home) -> Iterator[str]:
    """The id for a run that this process is about to execute."""
    run_id = str(uuid.uuid4())
    with Presence(home, RUNS).holding(run_id):
        yield run_id


def watched_executor(home: Home) -> dg.ExecutorDefinition:
    """Dagster's in-process executor, for the runs that the UI and the daemon launch in a process each."""
    # The lock is held until the process ends, because Dagster records the run's end after the executor's.
    return in_process_executor(Presence(home, RUNS).enter)


def bury_dead_runs(instance: dg.DagsterInstance, home: Home) -> None:
    """Mark them failed, which frees their place in the run queue, and free their pool slots."""
    presence = Presence(home, RUNS)
    launched = dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTING])
    never_started = [
        record.dagster_run.run_id
        for record in instance.get_run_records(launched)
        if time.time() - record.update_timestamp.timestamp() > _SECONDS_TO_START
    ]
    for run_id in [*presence.dead(), *never_started]:
        run = instance.get_run_by_id(run_id)
        if run and not run.is_finished:
            if run.status is dg.DagsterRunStatus.CANCELING:
                instance.report_run_canceled(run)
            else:
                instance.report_run_failed(run, "The process of this run died. The next run resumes its work.")
        if run and instance.event_log_storage.supports_global_concurrency_limits:
            instance.event_log_storage.free_concurrency_slots_for_run(run_id)
        presence.remove(run_id)


def unfinished_runs(instance: dg.DagsterInstance) -> list[dg.DagsterRun]:
    ended = {dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE, dg.DagsterRunStatus.CANCELED}
    return list(instance.get_runs(dg.RunsFilter(statuses=list(set(dg.DagsterRunStatus) - ended))))
