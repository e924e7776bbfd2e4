"""A table that may be too large to hold in memory."""

import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from legal_assets.core.home import Home
from legal_assets.store.schema import build_table, tables

_ROWS_AT_ONCE = 100
# Whole documents and short counts both end up in row groups of a few megabytes.
_GROUP_BYTES = 4_000_000
_MOST_GROUP_ROWS = 10_000


class Spool:
    """Past one row group, rows go to a nameless Parquet file in the home, which vanishes with its process."""

    def __init__(self, home: Home, name: str, rows: Iterable[Mapping[str, Any]] = ()) -> None:
        self.num_rows = 0
        self._name, self._folder = name, home.scratch
        self._pending: list[Mapping[str, Any]] = []
        self._group: list[pa.Table] = []
        self._group_bytes = self._group_rows = 0
        self._spilled: tuple[BinaryIO, pq.ParquetWriter] | None = None
        for row in rows:
            self.append(row)

    def append(self, row: Mapping[str, Any]) -> None:
        self._pending.append(row)
        self.num_rows += 1
        if len(self._pending) >= _ROWS_AT_ONCE:
            self._convert_pending()

    def extend(self, rows: pa.Table) -> None:
        """Add rows that `build_table` has made."""
        self._convert_pending()
        self.num_rows += rows.num_rows
        self._gather(rows)

    @property
    def is_in_memory(self) -> bool:
        self._convert_pending()
        return self._spilled is None

    def save(self, path: Path) -> None:
        with self._finished() as file, path.open("wb") as copy:
            shutil.copyfileobj(file, copy)

    def read(self) -> pa.Table:
        """All rows at once. None can be added afterwards."""
        if self.is_in_memory:
            return pa.concat_tables(self._group or [build_table(self._name, [])])
        return pq.read_table(self._finished())

    def _finished(self) -> BinaryIO:
        self._convert_pending()
        self._write_group()
        file, writer = self._opened()
        writer.close()
        file.seek(0)
        return file

    def _opened(self) -> tuple[BinaryIO, pq.ParquetWriter]:
        if self._spilled is None:
            file = tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115 - `save` closes it
            self._spilled = file, pq.ParquetWriter(file, tables()[self._name].arrow, compression="zstd")
        return self._spilled

    def _convert_pending(self) -> None:
        if self._pending:
            self._gather(build_table(self._name, self._pending))
            self._pending = []

    def _gather(self, rows: pa.Table) -> None:
        self._group.append(rows)
        self._group_bytes += rows.nbytes
        self._group_rows += rows.num_rows
        if self._group_bytes >= _GROUP_BYTES or self._group_rows >= _MOST_GROUP_ROWS:
            self._write_group()

    def _write_group(self) -> None:
        if self._group:
            _, writer = self._opened()
            writer.write_table(pa.concat_tables(self._group))
            self._group, self._group_bytes, self._group_rows = [], 0, 0
