"""The one module that uses Dagster's private modules. Each use says why no public interface serves."""

import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import dagster as dg
from dagster._core.definitions.assets.graph.asset_graph_subset import AssetGraphSubset
from dagster._core.definitions.partitions.context import partition_loading_context
from dagster._core.events import AssetMaterializationPlannedData
from dagster._core.execution.context.system import PlanOrchestrationContext
from dagster._core.execution.plan.plan import ExecutionPlan
from dagster._core.execution.retries import RetryMode
from dagster._core.executor.in_process import InProcessExecutor
from dagster._core.instance.ref import InstanceRef
from dagster._core.storage.event_log.sqlite.sqlite_event_log import INDEX_SHARD_NAME, SqliteEventLogStorage
from dagster._core.storage.local_compute_log_manager import LocalComputeLogManager
from dagster._core.storage.partition_status_cache import get_and_update_asset_status_cache_value
from dagster._serdes import ConfigurableClassData
from sqlalchemy import Connection, Engine, create_engine, event

_BUSY_TIMEOUT_SECONDS = 60
_EVENTS_AT_ONCE = 500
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


class Colours(NamedTuple):
    """The partition keys of one asset, by how the UI shows them. All others are missing."""

    green: set[str]
    failed: set[str]
    running: set[str]


def shown_colours(instance: dg.DagsterInstance, spec: dg.AssetSpec) -> Colours:
    """The public `get_status_by_partition` hides a green or failed state under a running one."""
    partitions = spec.partitions_def
    if not partitions or not (cached := get_and_update_asset_status_cache_value(instance, spec.key, partitions)):
        return Colours(set(), set(), set())
    with partition_loading_context(dynamic_partitions_store=instance):
        subsets = (
            cached.deserialize_materialized_partition_subsets(partitions),
            cached.deserialize_failed_partition_subsets(partitions),
            cached.deserialize_in_progress_partition_subsets(partitions),
        )
        return Colours(*(set(map(str, subset.get_partition_keys())) for subset in subsets))


def set_colours(instance: dg.DagsterInstance, spec: dg.AssetSpec, colours: Colours) -> None:
    """Write the record from which the UI takes an asset's colours. Dagster adds later events to it.

    No event marks a green partition as missing, and `wipe_asset_partitions` is not implemented for SQL storage.
    """
    partitions = spec.partitions_def
    if not partitions or not (cached := get_and_update_asset_status_cache_value(instance, spec.key, partitions)):
        return
    with partition_loading_context(dynamic_partitions_store=instance):
        green, failed = (
            partitions.subset_with_partition_keys(partitions.filter_valid_partition_keys(keys)).serialize()
            for keys in (colours.green, colours.failed)
        )
    cached = cached._replace(serialized_materialized_partition_subset=green, serialized_failed_partition_subset=failed)
    if not colours.running:
        # Or else a run that fails would turn all that it had planned red, also the pairs that make no sense.
        cached = cached._replace(
            serialized_in_progress_partition_subset=None, earliest_in_progress_materialization_event_id=None
        )
    instance.update_asset_cached_status_data(spec.key, cached)


def latest_events(
    instance: dg.DagsterInstance, spec: dg.AssetSpec, tags: Sequence[str], *, observed: bool = False
) -> dict[str | None, tuple[int, Mapping[str, str]]]:
    """Each partition's latest storage id and these tags. The public methods take a query for each partition."""
    if spec.partitions_def is None:
        record = instance.get_asset_records([spec.key])
        last = record[0].asset_entry.last_materialization_record if record else None
        made = last and last.asset_materialization
        return {None: (last.storage_id, made.tags or {})} if last and made else {}
    kind = dg.DagsterEventType.ASSET_OBSERVATION if observed else dg.DagsterEventType.ASSET_MATERIALIZATION
    log = instance.event_log_storage
    ids = log.get_latest_storage_id_by_partition(spec.key, kind)
    if log.get_asset_tags_to_index(set(tags)) == set(tags):
        tagged = dict(log.get_latest_tags_by_partition(spec.key, kind, tags))
    else:
        fetch, wanted, tagged = log.fetch_observations if observed else log.fetch_materializations, [*ids.values()], {}
        for start in range(0, len(wanted), _EVENTS_AT_ONCE):
            chosen = dg.AssetRecordsFilter(spec.key, storage_ids=wanted[start : start + _EVENTS_AT_ONCE])
            events = (each.asset_event for each in fetch(chosen, _EVENTS_AT_ONCE).records)
            tagged |= {str(each.partition): each.tags or {} for each in events if each}
    return {key: (storage_id, tagged.get(key, {})) for key, storage_id in ids.items()}


def announce(context: dg.OpExecutionContext, assets: Collection[str], keys: Collection[str]) -> None:
    """Show these partitions as running. Dagster does that only for the partitions that a run was launched with."""
    for asset in assets:
        for key in keys:
            planned = AssetMaterializationPlannedData(dg.AssetKey(asset), partition=key, partitions_subset=None)
            event = dg.DagsterEvent.build_asset_materialization_planned_event(
                context.job_name, context.op.name, planned
            )
            context.instance.report_dagster_event(event, context.run.run_id, "DEBUG")


def leave_out_of_backfill(
    instance: dg.DagsterInstance, backfill_id: str, specs: Collection[dg.AssetSpec], keys: Collection[str]
) -> None:
    """An asset backfill has no state "skipped": it fails a partition that stays missing, and all that is downstream."""
    backfill = instance.get_backfill(backfill_id)
    if not (backfill and (data := backfill.asset_backfill_data)):
        return
    with partition_loading_context(dynamic_partitions_store=instance):
        left_out = AssetGraphSubset(  # type: ignore[call-arg]  # mypy misreads its serialization decorator.
            {spec.key: spec.partitions_def.subset_with_partition_keys(keys) for spec in specs if spec.partitions_def},
            set(),
        ).filter_asset_keys(data.target_subset.asset_keys)
        target, requested = data.target_subset - left_out, data.requested_subset - left_out
        data = data._replace(target_subset=target, requested_subset=requested)
        instance.update_backfill(backfill._replace(asset_backfill_data=data))


def offer_download(instance: dg.DagsterInstance, file: Path) -> str | None:
    """The address at which the UI serves a copy. A page may not link to a local file, and only logs are served."""
    if not isinstance(logs := instance.compute_log_manager, LocalComputeLogManager):
        return None
    copy = Path(logs.get_captured_local_path(["report"], "html"))
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, copy)
    return "/logs/report/html"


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
