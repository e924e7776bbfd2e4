"""Runs the Dagster jobs in this process, on the home's instance, so that the UI shows the work."""

import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from typing import Any, Self

from dagster._core.errors import DagsterAssetCheckFailedError, DagsterExecutionInterruptedError
from sqlalchemy.exc import OperationalError

from legal_assets.core.errors import LegalAssetsError, Problem
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.core.records import TaskSplit
from legal_assets.pipeline.code_location import build_definitions
from legal_assets.pipeline.dead_runs import bury_dead_runs, living_run
from legal_assets.pipeline.instance import QUIET_RUN, database_failure, open_instance
from legal_assets.pipeline.model_pool import ModelPool
from legal_assets.pipeline.partitions import adopt_sources, range_tags, register_partitions
from legal_assets.pipeline.stages.checks import blocking_failure, verdicts
from legal_assets.pipeline.stages.dialogues import dialogues_fingerprint
from legal_assets.pipeline.stages.generation import drop_orphaned_questions
from legal_assets.pipeline.stages.items import items_fingerprint, require
from legal_assets.pipeline.stages.metrics import metrics_are_current
from legal_assets.pipeline.stages.outputs import is_sealed, outputs_are_current
from legal_assets.pipeline.stages.problems import stored_problems
from legal_assets.pipeline.stages.sources import observe_sources, stored_sources
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.store import Store
from legal_assets.tasks.audit.checks import NO_SHORTCUTS
from legal_assets.tasks.scotus.kinds import GENERATED_SPLIT


class Session:
    """Each method starts a Dagster run only for what is not current."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self.store = Store(home)
        self.models = ModelPool(home)
        self.instance = open_instance(home)
        bury_dead_runs(self.instance, home)
        self.run_ids: set[str] = set()
        self._unpublished_results = False
        self._definitions = build_definitions(home, self.models, self.store)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        self.models.close()
        self.instance.dispose()
        if isinstance(error, OperationalError | sqlite3.OperationalError):
            raise database_failure(self.home, error) from error
        if error is None:
            self.store.publish()
        elif isinstance(error, LegalAssetsError):
            # What was stored before the error is shown too, unless that would hide the error behind another.
            with suppress(LegalAssetsError, OSError):
                self.store.publish()

    def materialize(
        self,
        job: str,
        tags: Mapping[str, str] | None = None,
        ops: Mapping[str, Any] | None = None,
        *,
        publish: bool = False,
    ) -> None:
        """Run a job. `ops` holds each asset's config by its name. Without `publish`, its work is shown later."""
        config = QUIET_RUN | {"ops": {name: {"config": values} for name, values in (ops or {}).items()}}
        try:
            with nullcontext() if publish else self.store.holding_back(), living_run(self.home) as run_id:
                self._definitions.resolve_job_def(job).execute_in_process(
                    config, self.instance, tags=tags, run_id=run_id
                )
        except DagsterExecutionInterruptedError as interruption:
            raise KeyboardInterrupt from interruption
        self.run_ids.add(run_id)

    def observe(self) -> list[Problem]:
        """Bring the source files and dialogues up to date."""
        changed = any(True for _ in observe_sources(self.store))
        dialogues = self.store.get("dialogues")
        if changed or dialogues is None or dialogues.fingerprint != dialogues_fingerprint(self.store):
            self.materialize("observe", ops={"source_files": {"refresh_remote": changed}})
        else:
            adopt_sources(self.instance, self.store, ())
        if drop_orphaned_questions(self.store):
            self.materialize("observe", ops={"source_files": {"refresh_remote": False}})
        partitions = (self.store.get(asset) for asset in ("source_files", "dialogues"))
        return [problem for partition in partitions for problem in stored_problems(self.store, partition)]

    def prepare(self, task_splits: Sequence[TaskSplit]) -> tuple[list[Partition], list[Problem]]:
        """Bring items up to date, and return those that pass their blocking checks."""
        sources = stored_sources(self.store)
        stale = [
            each
            for each in task_splits
            if (stored := self.store.get("items", Key(*each))) is None
            or stored.fingerprint != items_fingerprint(sources, each)
        ]
        for tags in range_tags(self.instance, stale):
            # A failed check is reported below for its own task, and the other tasks go on.
            with suppress(DagsterAssetCheckFailedError):
                self.materialize("prepare_items", tags)
        ready, problems = [], []
        for each in task_splits:
            items = require(self.store, "items", Key(*each))
            problems += stored_problems(self.store, items)
            if failure := blocking_failure(self.store, items):
                problems.append(Problem(str(each), failure))
            else:
                ready.append(items)
            if each.split == GENERATED_SPLIT:
                failed = (
                    check for check in verdicts(self.store, items) if check.name == NO_SHORTCUTS and check.offenders
                )
                problems += [Problem(str(each), f"fails the audit: {check.summary}", warning=True) for check in failed]
        return ready, problems

    def evaluate(self, model: str, datasets: Sequence[Partition], options: RunOptions) -> None:
        """Bring one model's outputs, scores and metrics up to date."""
        backend = self.models.backend(model, options)
        stale = [
            items.key.task_split
            for items in datasets
            if is_sealed(items)  # Every use of a sealed split is recorded, a cached one too.
            or not outputs_are_current(self.store, backend, items, options)
            or not metrics_are_current(self.store, Key(*items.key.task_split, model))
        ]
        if stale:
            register_partitions(self.instance, self.store, [model])
        config = {"outputs": {"options": options.model_dump(mode="json", exclude_defaults=True)}}
        # A catalog takes longer to build than a baseline to run, but its result should not wait for a language model.
        if stale and backend.counts_tokens and self._unpublished_results:
            self.store.publish()
        for tags in range_tags(self.instance, stale, model):
            self._unpublished_results = not backend.counts_tokens
            self.materialize("evaluate", tags, config, publish=backend.counts_tokens)
        self.models.close()

    def finish(self) -> None:
        if self.run_ids:
            self.materialize("rank", publish=True)
        self.store.publish()
