"""A table that is too large to hold in memory."""

import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow.parquet as pq

from legal_assets.core.home import Home
from legal_assets.store.schema import build_table, tables

_FIRST_GROUP_ROWS = 100
_GROUP_BYTES = 4_000_000
_MOST_GROUP_ROWS = 10_000


class Spool:
    """Rows go to a nameless Parquet file in the home, which vanishes with its process however that dies."""

    def __init__(self, home: Home, name: str, rows: Iterable[Mapping[str, Any]] = ()) -> None:
        self.num_rows = 0
        self._name = name
        self._pending: list[Mapping[str, Any]] = []
        self._group_rows = _FIRST_GROUP_ROWS
        self._file: BinaryIO = tempfile.TemporaryFile(dir=home.root)  # noqa: SIM115 - `save` closes it
        self._writer = pq.ParquetWriter(self._file, tables()[name].arrow, compression="zstd")
        for row in rows:
            self.append(row)

    def append(self, row: Mapping[str, Any]) -> None:
        self._pending.append(row)
        self.num_rows += 1
        if len(self._pending) >= self._group_rows:
            self._flush()

    def save(self, path: Path) -> None:
        self._flush()
        self._writer.close()
        with self._file, path.open("wb") as copy:
            self._file.seek(0)
            shutil.copyfileobj(self._file, copy)

    def _flush(self) -> None:
        if self._pending:
            group = build_table(self._name, self._pending)
            self._writer.write_table(group)
            # Whole documents and short counts both end up in row groups of a few megabytes.
            self._group_rows = min(_MOST_GROUP_ROWS, 1 + _GROUP_BYTES * group.num_rows // max(group.nbytes, 1))
            self._pending = []
