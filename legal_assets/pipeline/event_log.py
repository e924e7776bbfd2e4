"""Dagster's SQLite event log, with its connections kept open."""

import sqlite3
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from dagster._core.storage.event_log.sqlite.sqlite_event_log import INDEX_SHARD_NAME, SqliteEventLogStorage
from dagster._serdes import ConfigurableClassData
from sqlalchemy import Connection, Engine, create_engine, event

_BUSY_TIMEOUT_SECONDS = 60


class ConnectedEventLog(SqliteEventLogStorage):
    """The stock class builds an engine and compiles its SQL anew for each statement, which is most of a short run.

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
