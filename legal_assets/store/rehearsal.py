"""A store that keeps its changes in memory, to learn what a run would find without running it."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from legal_assets.core.home import Home
from legal_assets.store.partitions import Draft, Key, Partition
from legal_assets.store.spool import Spool
from legal_assets.store.store import UNPARTITIONED, Store


class Rehearsal(Store):
    def __init__(self, home: Home) -> None:
        super().__init__(home)
        self._kept: dict[tuple[str, Key], tuple[Partition, dict[str, pa.Table]]] = {}

    def get(self, asset: str, key: Key = UNPARTITIONED) -> Partition | None:
        return self._kept[asset, key][0] if (asset, key) in self._kept else super().get(asset, key)

    def rows(self, partition: Partition, table: str, columns: Sequence[str] | None = None) -> Iterator[dict[str, Any]]:
        rehearsed, tables = self._kept.get((partition.asset, partition.key), (None, {}))
        if rehearsed is not partition:
            yield from super().rows(partition, table, columns)
        elif table in tables:
            yield from tables[table].select(columns or tables[table].column_names).to_pylist()

    def commit(self, draft: Draft, run_id: str = "") -> Partition:
        partition = Partition.of(draft, dict.fromkeys(draft.tables, draft.fingerprint), run_id)
        tables = {name: _in_memory(table) for name, table in draft.tables.items() if table.num_rows}
        self._kept[draft.asset, draft.key] = partition, tables
        return partition


def _in_memory(table: pa.Table | Spool) -> pa.Table:
    if not isinstance(table, Spool):
        return table
    with tempfile.TemporaryDirectory() as folder:
        table.save(Path(folder, "table.parquet"))
        return pq.read_table(Path(folder, "table.parquet"))
