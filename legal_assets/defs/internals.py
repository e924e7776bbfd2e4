"""The one module that uses Dagster's private modules. Each use says why no public interface serves."""

import sqlite3
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import dagster as dg
from dagster._core.execution.context.system import PlanOrchestrationContext
from dagster._core.execution.plan.plan import ExecutionPlan
from dagster._core.execution.retries import RetryMode
from dagster._core.executor.in_process import InProcessExecutor
from dagster._core.instance.ref import InstanceRef
from dagster._core.storage.event_log.sqlite.sqlite_event_log import INDEX_SHARD_NAME, SqliteEventLogStorage
from dagster._serdes import ConfigurableClassData
from sqlalchemy import Connection, Engine, create_engine, event

_BUSY_TIMEOUT_SECONDS = 60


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


class ConnectedEventLog(SqliteEventLogStorage):
    """The SQLite event log, with its connections kept open.

    The stock class builds an engine and compiles its SQL anew for each statement, which is most of a short run.
    The files are the same, so the UI reads them with the stock class.
    """

    def __init__(self, base_dir: str, inst_data: ConfigurableClassData | None = None) -> None:
        self._engines: dict[str, Engine] = {}
        self._tables_seen: set[str] = set()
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
