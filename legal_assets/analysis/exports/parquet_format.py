"""A folder of Parquet files."""

from pathlib import Path

from legal_assets.analysis.exports.relations import Connection, write_files
from legal_assets.store.partitions import Selection
from legal_assets.store.store import Store


def export(store: Store, selection: Selection, output: Path | None, *, history: bool = False) -> Path:
    return write_files(store, selection, output or Path("legal_assets_parquet"), "parquet", _write, history)


def _write(connection: Connection, table: str, path: Path) -> None:
    connection.sql(f'FROM "{table}"').write_parquet(str(path), compression="zstd")
