"""Partition files and the ledger that says which are current."""

import json
import os
import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from legal_assets.core.atomic import write_json
from legal_assets.core.errors import ConfigError, Problem
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.store import catalog, history
from legal_assets.store.damage import DamageFinder, name_for
from legal_assets.store.format import ensure_format
from legal_assets.store.partitions import TRIAL, Draft, Key, Partition
from legal_assets.store.prompts import pinned_texts, with_texts
from legal_assets.store.schema import build_table, tables
from legal_assets.store.spool import Spool

# These reach the catalog only through the metrics partition that pins them, so nobody sees half a result.
STAGED_ASSETS = ("outputs", "grades", "scores")
UNPARTITIONED = Key()
# Opening a file takes longer than reading one of this size, and the next stage reads what the last one wrote.
_SMALL_TABLE_BYTES = 32_000
_FOR_SMALL_TABLES = {"compression": "snappy", "use_dictionary": False, "write_statistics": False}
_MOST_TABLES_IN_MEMORY = 1000
_ROWS_AT_ONCE = 250


class Store:
    def __init__(self, home: Home) -> None:
        try:
            ensure_format(home)
        except OSError as error:
            raise ConfigError(f"The home {home.root} cannot be used: {error.strerror}.") from error
        self._open(home)

    def _open(self, home: Home) -> None:
        self.home = home
        self._damage = DamageFinder(home)
        # Each record as it was last read, with what tells whether its file has been replaced since.
        self._records: dict[str, tuple[tuple[int, int], Partition]] = {}
        # By file, which never changes once it is written.
        self._in_memory: dict[str, pa.Table] = {}

    def get(self, asset: str, key: Key = UNPARTITIONED) -> Partition | None:
        return self._load(self._record_path(asset, key))

    def all(self, asset: str = "*", *, trials: bool = False) -> list[Partition]:
        records = filter(None, map(self._load, (self.home.root / "ledger").glob(f"{asset}/*.json")))
        wanted = (each for each in records if trials or each.key.part != TRIAL)
        return sorted(wanted, key=lambda partition: (partition.asset, partition.key))

    def table(self, partition: Partition, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        """All rows at once."""
        if name not in partition.files:
            return build_table(name, []).select(columns or tables()[name].arrow.names)
        if (kept := self._in_memory.get(partition.files[name])) is not None:
            return kept.select(columns) if columns else kept
        with pq.ParquetFile(self.home.root / partition.files[name]) as file:
            return file.read(columns)

    def rows(self, partition: Partition, table: str, columns: Sequence[str] | None = None) -> Iterator[dict[str, Any]]:
        """A column that was added after the file was written is null."""
        if table in partition.files:
            has_prompts = table == "outputs" and (not columns or "prompt" in columns)
            texts = pinned_texts(self.home.root, partition) if has_prompts else {}
            for batch in self._batches(partition.files[table], columns):
                absent = dict.fromkeys(set(columns or ()) - set(batch.schema.names))
                rows = (row | absent for row in batch.to_pylist()) if absent else batch.to_pylist()
                yield from (row | {"prompt": with_texts(row["prompt"], texts)} for row in rows) if texts else rows

    def _batches(self, file: str, columns: Sequence[str] | None) -> Iterator[pa.RecordBatch]:
        """With those of the columns that the file has."""
        if (kept := self._in_memory.get(file)) is not None:
            names = kept.column_names
            yield from kept.select([name for name in columns or names if name in names]).to_batches(_ROWS_AT_ONCE)
            return
        with pq.ParquetFile(self.home.root / file, pre_buffer=False) as opened:
            names = opened.schema_arrow.names
            present = columns and [name for name in columns if name in names]
            yield from opened.iter_batches(_ROWS_AT_ONCE, columns=present, use_threads=False)

    def commit(self, draft: Draft, run_id: str = "") -> Partition:
        """Write new files, then make them current with one rename. `publish` shows them to analysts."""
        files = dict(draft.pinned)
        for name, table in draft.tables.items():
            if table.num_rows:
                files[name] = self._save(name, table)
        partition = Partition.of(draft, files, run_id)
        with self.home.lock("ledger"):
            self._let_go(draft.asset, draft.key)
            self._write(partition)
        return partition

    def confirm(self, partition: Partition) -> None:
        """Record another fingerprint or other facts. The files and the place in the history stay."""
        with self.home.lock("ledger"):
            self._write(partition)

    def retire(self, partitions: Sequence[Partition]) -> None:
        """Take partitions out of the current tables. Results stay in the history."""
        with self.home.lock("ledger"):
            for partition in partitions:
                self._let_go(partition.asset, partition.key)
                self._record_path(partition.asset, partition.key).unlink(missing_ok=True)

    def publish(self) -> None:
        """Bring `results.duckdb` up to date. It costs little when it is, so it also mends a killed or moved home."""
        if not catalog.is_published(self.home, self.contents()):
            with self.home.lock("publish"):
                with self.home.lock("ledger"):
                    contents = self.contents()
                catalog.publish(self.home, contents)
        self._damage.note_whole_files()

    def contents(self) -> catalog.Contents:
        """What a catalog would hold. A result with a damaged file is left out whole."""
        assets = sorted({folder.name for folder in (self.home.root / "ledger").glob("*")} - set(STAGED_ASSETS))
        current = [each for asset in assets for each in self.all(asset) if not each.damaged_files]
        archived = map(history.load, history.records(self.home))
        return catalog.Contents(current, [(self._damage.checked(result), when) for result, when in archived])

    def damage(self) -> list[Problem]:
        files = dict.fromkeys(file for partition in self.all() for file in partition.damaged_files)
        cause = "is missing or damaged. The next run of its task makes it again from the stored responses, at no cost"
        return [Problem(str(self.home.root / file), cause, warning=True) for file in files]

    def _save(self, name: str, table: pa.Table | Spool) -> str:
        # Not synced: a file that a power cut leaves short or empty is found as damaged, and made again.
        scratch = self.home.root / "data" / name / f".{uuid.uuid4().hex}.tmp"
        scratch.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(table, Spool) and table.is_in_memory:
            table = table.read()
        is_small = not isinstance(table, Spool) and table.get_total_buffer_size() <= _SMALL_TABLE_BYTES
        try:
            if isinstance(table, Spool):
                table.save(scratch)
            else:
                pq.write_table(table, scratch, **(_FOR_SMALL_TABLES if is_small else {"compression": "zstd"}))
            file = f"data/{name}/{name_for(scratch, _columns_hash(name, table))}"
            scratch.replace(self.home.root / file)
        finally:
            scratch.unlink(missing_ok=True)
        if is_small:
            if len(self._in_memory) >= _MOST_TABLES_IN_MEMORY:
                del self._in_memory[next(iter(self._in_memory))]
            self._in_memory[file] = table
        return file

    def _write(self, partition: Partition) -> None:
        write_json(path := self._record_path(partition.asset, partition.key), partition.as_record())
        self._records.pop(str(path), None)

    def _load(self, path: Path) -> Partition | None:
        try:
            status, known = path.stat(), self._records.get(name := str(path))
            if known is None or known[0] != (status.st_ino, status.st_mtime_ns):
                partition = self._damage.checked(Partition.from_record(json.loads(path.read_bytes())))
                known = self._records[name] = (status.st_ino, status.st_mtime_ns), partition
        except FileNotFoundError:
            return None
        except ValueError as error:
            raise ConfigError(f"{path} is damaged ({error}). Delete it, and the next run makes it again.") from error
        return known[1]

    def _let_go(self, asset: str, key: Key) -> None:
        if (old := self.get(asset, key)) is None:
            return
        if asset == history.RESULT_ASSET and key.part != TRIAL:
            history.archive(self.home, old)
            return
        # A run may still be reading these files, so `gc` counts their grace period from now.
        for file in old.files.values():
            with suppress(FileNotFoundError, PermissionError):
                os.utime(self.home.root / file)

    def _record_path(self, asset: str, key: Key) -> Path:
        return self.home.root / f"ledger/{asset}/{_record_name(key)}"


@lru_cache(maxsize=65536)
def _record_name(key: Key) -> str:
    # Hashed, so that no name of a model or task can lead outside the home.
    return f"{fingerprint(key)}.json"


def _columns_hash(name: str, table: pa.Table | Spool) -> str:
    schema = tables()[name].arrow if isinstance(table, Spool) else table.schema
    return fingerprint([(field.name, str(field.type)) for field in schema])[:8]
