"""Stores what assets return, and describes it for the UI."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import dagster as dg

from legal_assets.pipeline.partitions import store_key
from legal_assets.store.partitions import Draft, Key, Partition
from legal_assets.store.store import STAGED_ASSETS, Store

_PREVIEW_ROWS = 5
_PREVIEW_CHARACTERS = 80
_MAIN_TABLE = {"dialogues": "turns"}


class StoreIOManager(dg.IOManager):
    """dagster-duckdb's own manager writes into the one database file, which an analyst's connection would block."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def handle_output(self, context: dg.OutputContext, obj: Sequence[Draft] | None) -> None:
        for draft in obj or ():
            self._store.commit(draft, context.run_id)
        asset = context.asset_key.path[-1]
        if asset not in STAGED_ASSETS:
            self._store.publish()
        step = context.step_context
        if not context.has_asset_partitions:
            context.add_output_metadata(self._describe(self._store.get(asset), context.run_id))
            return
        for key in context.asset_partition_keys:
            metadata = self._describe(self._store.get(asset, store_key(key)), context.run_id)
            step.add_asset_metadata(metadata, context.asset_key, key)

    def load_input(self, context: dg.InputContext) -> list[Partition]:
        keys = map(store_key, context.asset_partition_keys) if context.has_asset_partitions else [Key()]
        return [found for key in keys if (found := self._store.get(context.asset_key.path[-1], key))]

    def _describe(self, partition: Partition | None, run_id: str) -> dict[str, Any]:
        if partition is None:
            return {}
        table = _MAIN_TABLE.get(partition.asset, partition.asset)
        return {
            "dagster/row_count": partition.rows.get(table, 0),
            "version": partition.version,
            "recomputed": partition.run_id == run_id,
            "problems": partition.rows.get("problems", 0),
            **(partition.meta["tally"] if partition.asset == "outputs" else {}),
            "preview": preview(islice(self._store.rows(partition, table), _PREVIEW_ROWS)),
        }


def preview(rows: Iterable[Mapping[str, Any]]) -> dg.MetadataValue[Any]:
    """Rows as a table, in which a model's reply stays text."""
    records = [dg.TableRecord({name: _cell(value) for name, value in row.items()}) for row in rows]
    return dg.MetadataValue.table(records) if records else dg.MetadataValue.text("no rows")


def _cell(value: object) -> str:
    text = "" if value is None else f"{value:.4g}" if isinstance(value, float) else " ".join(str(value).split())
    return text if len(text) <= _PREVIEW_CHARACTERS else text[:_PREVIEW_CHARACTERS] + "…"
