"""A folder of CSV files that a spreadsheet opens safely."""

from pathlib import Path

from legal_assets.analysis.exports.relations import Connection, write_files
from legal_assets.core.cells import write_csv
from legal_assets.store.partitions import Selection
from legal_assets.store.store import Store

_ROWS_PER_BATCH = 2000


def export(store: Store, selection: Selection, output: Path | None, *, history: bool = False) -> Path:
    return write_files(store, selection, output or Path("legal_assets_csv"), "csv", _write, history)


def _write(connection: Connection, table: str, path: Path) -> None:
    rows = connection.execute(f'FROM "{table}"')
    # Without the byte order mark, Excel garbles Chinese and German.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        write_csv(file, [[column[0] for column in rows.description]])
        while batch := rows.fetchmany(_ROWS_PER_BATCH):
            write_csv(file, batch)
