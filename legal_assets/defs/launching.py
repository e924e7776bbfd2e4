"""Running a job in this process, on the home's instance, so that the UI shows the work."""

import json
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

import dagster as dg
from sqlalchemy.exc import OperationalError

from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.defs.dead_runs import bury_dead_runs, living_run
from legal_assets.defs.instance import QUIET_RUN, database_failure, open_instance
from legal_assets.defs.internals import with_job_origin
from legal_assets.defs.location import build_definitions
from legal_assets.defs.partitions import dagster_key
from legal_assets.defs.reconciling import register_partitions
from legal_assets.defs.reporting import report_events
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.evaluation import IncompleteResult
from legal_assets.engine.running import Evaluation
from legal_assets.store.partitions import Key
from legal_assets.store.store import Store

if TYPE_CHECKING:
    from legal_assets.analysis.report.writing import WrittenReport

Value = TypeVar("Value")


class Launcher:
    def __init__(self, home: Home, models: ModelPool) -> None:
        self._home, self._models = home, models
        self.instance = open_instance(home)
        bury_dead_runs(self.instance, home)
        self._definitions = build_definitions(home)

    def launch(self, job: str, ops: Mapping[str, Any], tags: Mapping[str, str] | None = None) -> Any:
        """`ops` holds each step's config by its name. Returns Dagster's result."""
        config = QUIET_RUN | {"ops": {name: {"config": values} for name, values in ops.items()}}
        return self._execute(job, config, tags, {})

    def run(self, evaluation: Evaluation) -> None:
        orders = [call.order.model_dump(mode="json", exclude_defaults=True) for call in evaluation.calls]
        cap = self._models.budget.cap_usd
        config = {"orders": orders} | ({} if cap is None else {"max_cost": cap})
        self._execute("run", config, None, {"evaluation": evaluation})

    def call(self, function: Callable[..., Value], **arguments: Any) -> Value:
        """Run `function(store, models, **arguments)` of this package in a step. The arguments are JSON values."""
        config = {"function": f"{function.__module__}:{function.__name__}", "arguments": json.dumps(arguments)}
        value: Value = self.launch("ask_outside_a_result", {"call_function": config}).output_for_node("call_function")
        return value

    def _execute(
        self, job: str, config: Mapping[str, Any], tags: Mapping[str, str] | None, resources: Mapping[str, Any]
    ) -> Any:
        try:
            with (
                living_run(self._home) as run_id,
                with_job_origin(self.instance, job),
                suppress(IncompleteResult),  # The stored results say which.
            ):
                return self._definitions.resolve_job_def(job).execute_in_process(
                    config, self.instance, tags=tags, run_id=run_id, resources={"models": self._models, **resources}
                )
        except dg.DagsterExecutionInterruptedError as interruption:
            raise KeyboardInterrupt from interruption
        except (OperationalError, sqlite3.OperationalError) as error:
            raise database_failure(self._home, error) from error

    def evaluate(self, job: str, keys: Sequence[Key], options: RunOptions | None = None) -> None:
        """Materialize these results. With no options, each keeps its own."""
        register_partitions(self.instance, Store(self._home), (key.model for key in keys))
        # With no field set, the form would stand for a stored result's options and not for the defaults.
        given = options and options.model_dump(mode="json", exclude_defaults=True) | {"use_cache": options.use_cache}
        config = {"partitions": list(map(dagster_key, keys)), "options": given or {}}
        # A run of partitioned assets needs a partition. A range would take in others that lie between the wanted ones.
        self.launch(job, {"outputs": config}, {"dagster/partition": dagster_key(keys[0])})

    def record_report(self, written: "WrittenReport") -> None:
        """Show a report that was written outside a run as the asset's latest materialization."""
        for event in report_events(self.instance, Store(self._home), written):
            self.instance.report_runless_asset_event(event)
