"""The one module that uses Dagster's private modules. Each use says why no public interface serves."""

import sqlite3
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import dagster as dg
from dagster._core.events import AssetMaterializationPlannedData, AssetObservationData
from dagster._core.execution.backfill import BulkActionsFilter, BulkActionStatus
from dagster._core.execution.context.system import PlanOrchestrationContext
from dagster._core.execution.plan.plan import ExecutionPlan
from dagster._core.execution.retries import RetryMode
from dagster._core.executor.in_process import InProcessExecutor
from dagster._core.instance.ref import InstanceRef
from dagster._core.remote_origin import RegisteredCodeLocationOrigin, RemoteJobOrigin, RemoteRepositoryOrigin
from dagster._core.storage.event_log.schema import SqlEventLogStorageTable
from dagster._core.storage.event_log.sql_event_log import SqlEventLogStorage
from dagster._core.storage.event_log.sqlite.sqlite_event_log import INDEX_SHARD_NAME, SqliteEventLogStorage
from dagster._serdes import ConfigurableClassData
from sqlalchemy import Connection, Engine, create_engine, event

_BUSY_TIMEOUT_SECONDS = 60
_EVENTS_AT_ONCE = 500
# As `dagster dev` names them.
_CODE_LOCATION, _REPOSITORY = "legal_assets.definitions", "__repository__"
# Capturing a step's output takes helper processes for every run, and would take progress bars from the terminal.
NO_CAPTURE = {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"}


def instance_at(folder: Path, overrides: Mapping[str, Any]) -> dg.DagsterInstance:
    """`DagsterInstance.from_config` takes no overrides, and the user's dagster.yaml must stay free of our classes."""
    return dg.DagsterInstance.from_ref(InstanceRef.from_dir(str(folder), overrides=dict(overrides)))


def in_process_executor(on_start: Callable[[str], object]) -> dg.ExecutorDefinition:
    """Dagster's own, with a call that gets the run's id. No public hook runs in a run's process before its steps."""

    class Executor(InProcessExecutor):
        def execute(
            self, plan_context: PlanOrchestrationContext, execution_plan: ExecutionPlan
        ) -> Iterator[dg.DagsterEvent]:
            on_start(plan_context.run_id)
            return super().execute(plan_context, execution_plan)

    return dg.ExecutorDefinition("in_process", executor_creation_fn=lambda _: Executor(RetryMode.ENABLED))


@contextmanager
def with_job_origin(instance: dg.DagsterInstance, job: str) -> Iterator[None]:
    """The UI can re-execute only a run that names its code location, and `execute_in_process` takes none."""
    location = RemoteRepositoryOrigin(RegisteredCodeLocationOrigin(_CODE_LOCATION), _REPOSITORY)
    create = partial(instance.create_run_for_job, remote_job_origin=RemoteJobOrigin(location, job))
    vars(instance)["create_run_for_job"] = create
    try:
        yield
    finally:
        del vars(instance)["create_run_for_job"]


def unlink_events(
    instance: dg.DagsterInstance, asset: dg.AssetKey, materialized: Collection[str], planned: Collection[str]
) -> None:
    """Take these partitions' materializations and plans out of the index by partition. The asset's history keeps them.

    No event takes back a partition's green colour or its badge. `wipe_asset_partitions` is not implemented for SQL
    storage, and `wipe_assets` drops the history and the checks of every partition.
    """
    if not materialized and not planned:
        return
    log, table, kinds = instance.event_log_storage, SqlEventLogStorageTable, dg.DagsterEventType
    assert isinstance(log, SqlEventLogStorage)
    is_materialization = table.c.dagster_event_type == kinds.ASSET_MATERIALIZATION.value
    if (seen := seen_by_backfills(instance)) is not None:
        is_materialization &= table.c.id <= seen
    is_plan = table.c.dagster_event_type == kinds.ASSET_MATERIALIZATION_PLANNED.value
    unlinking = table.update().values(partition=None).where(table.c.asset_key == asset.to_string())
    with log.index_connection() as connection:
        for condition, keys in ((is_materialization, list(materialized)), (is_plan, list(planned))):
            for start in range(0, len(keys), _EVENTS_AT_ONCE):
                chosen = table.c.partition.in_(keys[start : start + _EVENTS_AT_ONCE])
                connection.execute(unlinking.where(condition, chosen))
    log.wipe_asset_cached_status(asset)


def seen_by_backfills(instance: dg.DagsterInstance) -> int | None:
    """The last event that every unfinished asset backfill has read. One fails on an event that has no partition."""
    statuses = [BulkActionStatus.REQUESTED, BulkActionStatus.CANCELING, BulkActionStatus.FAILING]
    found = (each.asset_backfill_data for each in instance.get_backfills(BulkActionsFilter(statuses=statuses)))
    return min((data.latest_storage_id for data in found if data and data.latest_storage_id is not None), default=None)


def latest_events(
    instance: dg.DagsterInstance,
    spec: dg.AssetSpec,
    tags: Sequence[str],
    *,
    observed: bool = False,
    needed: Collection[str] = (),
) -> dict[str | None, tuple[int, Mapping[str, str]]]:
    """Each partition's latest storage id and these tags. The public methods take a query for each partition.

    Partitions that are not among the `needed` ones may be left out.
    """
    if spec.partitions_def is None:
        record = instance.get_asset_records([spec.key])
        last = record[0].asset_entry.last_materialization_record if record else None
        made = last and last.asset_materialization
        return {None: (last.storage_id, made.tags or {})} if last and made else {}
    kind = dg.DagsterEventType.ASSET_OBSERVATION if observed else dg.DagsterEventType.ASSET_MATERIALIZATION
    log = instance.event_log_storage
    few = set(needed) if 0 < len(needed) <= _EVENTS_AT_ONCE else None
    ids = log.get_latest_storage_id_by_partition(spec.key, kind, few)
    if log.get_asset_tags_to_index(set(tags)) == set(tags):
        tagged = dict(log.get_latest_tags_by_partition(spec.key, kind, tags, list(few) if few else None))
    else:
        fetch, wanted, tagged = log.fetch_observations if observed else log.fetch_materializations, [*ids.values()], {}
        for start in range(0, len(wanted), _EVENTS_AT_ONCE):
            chosen = dg.AssetRecordsFilter(spec.key, storage_ids=wanted[start : start + _EVENTS_AT_ONCE])
            events = (each.asset_event for each in fetch(chosen, _EVENTS_AT_ONCE).records)
            tagged |= {str(each.partition): each.tags or {} for each in events if each}
    return {key: (storage_id, tagged.get(key, {})) for key, storage_id in ids.items()}


def observe_in_run(instance: dg.DagsterInstance, observation: dg.AssetObservation, run_id: str | None) -> None:
    """Add it to a finished run, if that still exists. A partition's list of events leaves out those without a run."""
    if run := run_id and instance.get_run_by_id(run_id):
        kind, data = dg.DagsterEventType.ASSET_OBSERVATION.value, AssetObservationData(observation)
        instance.report_dagster_event(
            dg.DagsterEvent(kind, run.job_name, event_specific_data=data), run.run_id, "DEBUG"
        )
    else:
        instance.report_runless_asset_event(observation)


def announce(context: dg.OpExecutionContext, assets: Collection[str], keys: Collection[str]) -> None:
    """Show them as running, and as failed if the run fails. Dagster does that only for a run's own partitions."""
    for asset in assets:
        for key in keys:
            planned = AssetMaterializationPlannedData(dg.AssetKey(asset), partition=key, partitions_subset=None)
            event = dg.DagsterEvent.build_asset_materialization_planned_event(
                context.job_name, context.op.name, planned
            )
            context.instance.report_dagster_event(event, context.run.run_id, "DEBUG")


class ConnectedEventLog(SqliteEventLogStorage):
    """The SQLite event log, with its connections kept open.

    The stock class builds an engine and compiles its SQL anew for each statement, which is most of a short run.
    The files are the same, so the UI reads them with the stock class.
    """

    def __init__(self, base_dir: str, inst_data: ConfigurableClassData | None = None) -> None:
        self._engines: dict[str, Engine] = {}
        self._tables_seen: set[str] = set()
        self._is_migrated = False
        super().__init__(base_dir, inst_data)

    @classmethod
    def from_config_value(
        cls, inst_data: ConfigurableClassData | None, config_value: Mapping[str, Any]
    ) -> "ConnectedEventLog":
        return cls(config_value["base_dir"], inst_data)

    def has_table(self, table_name: str) -> bool:
        if table_name not in self._tables_seen and super().has_table(table_name):
            self._tables_seen.add(table_name)
        return table_name in self._tables_seen

    def _has_asset_key_index_cols_on_connection(self, conn: Connection) -> bool:
        self._is_migrated = self._is_migrated or super()._has_asset_key_index_cols_on_connection(conn)
        return self._is_migrated

    @contextmanager
    def _connect(self, shard: str) -> Iterator[Connection]:
        with self._db_lock:
            if shard not in self._engines:
                # Each run has a file of its own, so only the latest one's is kept.
                for finished in self._engines.keys() - {INDEX_SHARD_NAME}:
                    self._engines.pop(finished).dispose()
                self._engines[shard] = self._open(shard)
            with self._engines[shard].begin() as connection:
                yield connection

    def _open(self, shard: str) -> Engine:
        if shard != INDEX_SHARD_NAME and self._start_like_the_index(Path(self.path_for_shard(shard))):
            self._initialized_dbs.add(shard)
        engine = create_engine(self.conn_string_for_shard(shard), connect_args={"timeout": _BUSY_TIMEOUT_SECONDS})
        # With a write-ahead log this stays consistent; a power cut can lose the last events, but no results.
        event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous = NORMAL"))
        if shard not in self._initialized_dbs:
            self._initdb(engine)
            self._initialized_dbs.add(shard)
        return engine

    def _start_like_the_index(self, shard: Path) -> bool:
        """Give a new run's file the index's tables. The stock class reads all migration scripts for that, twice."""
        if shard.exists():
            return False
        with closing(sqlite3.connect(self.path_for_shard(INDEX_SHARD_NAME), _BUSY_TIMEOUT_SECONDS)) as index:
            statements = index.execute("SELECT sql FROM sqlite_master WHERE name NOT LIKE 'sqlite%' ORDER BY rowid")
            script = ";".join(statement for (statement,) in statements)
            revisions = index.execute("SELECT version_num FROM alembic_version").fetchall()
        with tempfile.TemporaryDirectory(dir=shard.parent, prefix=".") as folder:
            with closing(sqlite3.connect(scratch := Path(folder, shard.name))) as new:
                new.executescript(f"BEGIN; {script}")
                new.executemany("INSERT INTO alembic_version VALUES (?)", revisions)
                new.commit()
                new.execute("PRAGMA journal_mode = WAL")
            try:
                # A link, because the UI may have begun the same file meanwhile, and a rename would replace it.
                shard.hardlink_to(scratch)
            except OSError:
                return False
        return True

    def dispose(self) -> None:
        super().dispose()
        while self._engines:
            self._engines.popitem()[1].dispose()
