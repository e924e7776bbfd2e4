"""Running a job in this process, on the home's instance, so that the UI shows the work."""

import sqlite3
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import dagster as dg
from sqlalchemy.exc import OperationalError

from legal_assets.core.home import Home
from legal_assets.defs.assets.reports import report_events
from legal_assets.defs.dead_runs import bury_dead_runs, living_run
from legal_assets.defs.evaluating import IncompleteResults
from legal_assets.defs.events import HOLD_BACK_TAG
from legal_assets.defs.instance import QUIET_RUN, database_failure, open_instance
from legal_assets.defs.location import build_definitions
from legal_assets.defs.partitions import dagster_key
from legal_assets.defs.reconciling import register_partitions, show_results
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.wishes import Wish
from legal_assets.store.partitions import Key
from legal_assets.store.store import Store

if TYPE_CHECKING:
    from legal_assets.analysis.report.writing import WrittenReport


class Launcher:
    def __init__(self, home: Home, models: ModelPool) -> None:
        self._home, self._models = home, models
        self.instance = open_instance(home)
        bury_dead_runs(self.instance, home)
        self._definitions = build_definitions(home)
        # The results of runs that left the publishing to the caller, and whether the run failed.
        self._unshown: dict[Key, bool] = {}

    def close(self) -> None:
        """Call it once the store is published."""
        try:
            if self._unshown:
                failed = {key for key, has_failed in self._unshown.items() if has_failed}
                show_results(self.instance, Store(self._home), self._models, self._unshown, failed)
        except (OperationalError, sqlite3.OperationalError) as error:
            raise database_failure(self._home, error) from error
        finally:
            self.instance.dispose()

    def launch(
        self, job: str, ops: Mapping[str, Any], tags: Mapping[str, str] | None = None, *, publish: bool = False
    ) -> None:
        """`ops` holds each step's config by its name."""
        config = QUIET_RUN | {"ops": {name: {"config": values} for name, values in ops.items()}}
        tags = {**(tags or {}), **({} if publish else {HOLD_BACK_TAG: "true"})}
        try:
            with living_run(self._home) as run_id, suppress(IncompleteResults):  # The stored results say which.
                self._definitions.resolve_job_def(job).execute_in_process(
                    config, self.instance, tags=tags, run_id=run_id, resources={"models": self._models}
                )
        except dg.DagsterExecutionInterruptedError as interruption:
            raise KeyboardInterrupt from interruption
        except (OperationalError, sqlite3.OperationalError) as error:
            raise database_failure(self._home, error) from error

    def evaluate(self, job: str, wishes: Sequence[Wish], *, publish: bool) -> None:
        groups: dict[tuple[str, bool], dict[str, Any]] = defaultdict(lambda: {"partitions": []})
        for wish in wishes:
            options = wish.options.model_dump(mode="json", exclude_none=True) if wish.options else {}
            group = groups[repr(options), wish.beside]
            group.update(options=options, beside=wish.beside)
            group["partitions"].append(dagster_key(wish.key))
        register_partitions(self.instance, Store(self._home), (wish.key.model for wish in wishes))
        # A run of partitioned assets needs a partition. A range would take in others that lie between the wanted ones.
        tags = {"dagster/partition": dagster_key(wishes[0].key)}
        unshown = [] if publish else [wish.key for wish in wishes]
        self._unshown |= dict.fromkeys(unshown, False)
        try:
            self.launch(job, {"outputs": {"groups": list(groups.values())}}, tags, publish=publish)
        except Exception:
            self._unshown |= dict.fromkeys(unshown, True)
            raise

    def record_report(self, written: "WrittenReport") -> None:
        """Show a report that was written outside a run as the asset's latest materialization."""
        for event in report_events(self.instance, Store(self._home), written):
            self.instance.report_runless_asset_event(event)
