"""Dagster's Celery executor, taught to notice a dead worker. On its own it would wait for it for good."""

import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import dagster as dg
from celery import states
from dagster._core.execution.context.system import PlanOrchestrationContext
from dagster._core.execution.plan.plan import ExecutionPlan
from dagster._core.execution.plan.step import ExecutionStep
from dagster._core.execution.retries import RetryMode
from dagster_celery.core_execution_loop import core_celery_execution_loop
from dagster_celery.executor import CeleryExecutor, _submit_task

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.progress import progress
from legal_assets.pipeline.cluster.handover import Handover
from legal_assets.pipeline.cluster.settings import ClusterSettings, Queue

# A batch that kills every worker it reaches must not take them all.
_MOST_DEATHS = 3

# dagster-celery registers its one task again for each step.
warnings.filterwarnings("ignore", message="Task name 'execute_plan' is already registered")


class WatchfulExecutor(CeleryExecutor):
    def __init__(self, settings: ClusterSettings, handover: Handover, queue: Queue) -> None:
        broker = settings.reachable_broker()
        super().__init__(RetryMode.DISABLED, broker, broker)  # type: ignore[no-untyped-call]
        self.handover = handover
        self.workers = queue.workers(handover.home)
        self._wait_seconds = settings.wait_seconds
        self._last_manned = time.monotonic()
        self._answered = self._deaths = 0

    def execute(self, plan_context: PlanOrchestrationContext, execution_plan: ExecutionPlan) -> Iterator[Any]:
        with progress(self.handover.spec.name, self.handover.size, "requests") as advance:

            def submit(app: object, context: PlanOrchestrationContext, step: ExecutionStep, *rest: object) -> _Step:
                return _Step(
                    self,
                    submit=partial(_submit_task, app, context, step, *rest),
                    skip=lambda: dg.DagsterEvent.step_skipped_event(context.for_step(step)),
                    on_poll=partial(self._look_around, advance),
                )

            yield from core_celery_execution_loop(plan_context, execution_plan, submit)  # type: ignore[no-untyped-call]

    def count_death(self) -> None:
        self._deaths += 1
        if self._deaths > _MOST_DEATHS:
            self.handover.report(LegalAssetsError(f"{self._deaths} workers died in this run. See their logs."))

    def _look_around(self, advance: Callable[[int], object]) -> None:
        answered = sum(batch.responses.count() for batch in self.handover.batches)
        advance(answered - self._answered)
        self._answered = answered
        if self.workers.alive():
            self._last_manned = time.monotonic()
        elif time.monotonic() - self._last_manned > self._wait_seconds and self.handover.needs_workers:
            self.handover.report(LegalAssetsError("All workers have died. The next run resumes from their responses."))


class _Step:
    """Stands in for Celery's result of one step, which Dagster's loop polls."""

    def __init__(
        self,
        executor: WatchfulExecutor,
        submit: Callable[[], Any],
        skip: Callable[[], dg.DagsterEvent],
        on_poll: Callable[[], None],
    ) -> None:
        self._executor, self._submit, self._skip, self._on_poll = executor, submit, skip, on_poll
        self._result = submit()
        self._given_up = False

    def ready(self) -> bool:
        self._on_poll()
        meta = self._result.backend.get_task_meta(self._result.id)
        if meta["status"] in states.READY_STATES:
            return True
        started = meta["status"] == states.STARTED
        if started and self._executor.workers.is_alive(meta["result"]["hostname"]):
            return False
        if started:
            self._executor.count_death()
        # A step that waits behind another run's, or whose worker died, may find that the others have done it all.
        if not self._executor.handover.needs_workers:
            self._given_up = True
            self._result.revoke()
        elif started:
            self._result = self._submit()
        return self._given_up

    def get(self) -> list[str]:
        return [dg.serialize_value(self._skip())] if self._given_up else list(self._result.get())

    def revoke(self) -> None:
        """Dagster calls this on Ctrl-C. Celery could revoke only a step that has not started."""
        self._executor.handover.report(KeyboardInterrupt())
