"""Runs whose process was killed. Dagster would count them as running for good, and keep their slots."""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg
from dagster._core.execution.context.system import PlanOrchestrationContext
from dagster._core.execution.plan.plan import ExecutionPlan
from dagster._core.execution.retries import RetryMode
from dagster._core.executor.in_process import InProcessExecutor

from legal_assets.core.home import Home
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

    class WatchedExecutor(InProcessExecutor):
        def execute(
            self, plan_context: PlanOrchestrationContext, execution_plan: ExecutionPlan
        ) -> Iterator[dg.DagsterEvent]:
            # Held until the process ends, because Dagster records the run's end only after this method's.
            Presence(home, RUNS).enter(plan_context.run_id)
            return super().execute(plan_context, execution_plan)

    return dg.ExecutorDefinition("in_process", executor_creation_fn=lambda _: WatchedExecutor(RetryMode.ENABLED))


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
