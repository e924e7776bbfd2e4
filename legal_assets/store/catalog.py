"""`results.duckdb`: a link to a small database that is built anew for each change and never written to again.

An analyst's open connection therefore blocks nothing, and keeps the whole state with which it began.
"""

import glob
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path

import duckdb

from legal_assets.core.bundled import SQL
from legal_assets.core.hashing import file_sha256, fingerprint
from legal_assets.core.home import Home
from legal_assets.store.format import FORMAT_VERSION
from legal_assets.store.schema import TableDefinition, tables


def publish(home: Home, files: Mapping[str, Sequence[Path]]) -> None:
    """Swap in a catalog of these files, unless it is there already. The caller holds the publishing lock."""
    state = fingerprint(files, [file_sha256(path) for path in sorted(SQL.rglob("*.sql"))])
    if home.database.exists() and home.database.resolve().parent.name.startswith(state):
        return
    database = Path("catalogs") / f"{state}-{uuid.uuid4().hex[:8]}" / home.database.name
    (home.root / database).parent.mkdir(parents=True)
    _build(home.root / database, files)
    link = home.root / f".{home.database.name}.next"
    link.unlink(missing_ok=True)
    link.symlink_to(database)
    link.replace(home.database)


def _build(path: Path, files: Mapping[str, Sequence[Path]]) -> None:
    # Without this setting, DuckDB 1.x clients cannot open the file.
    with duckdb.connect(path, config={"storage_compatibility_version": "v1.0.0"}) as connection:
        connection.begin()
        connection.execute("CREATE TABLE store AS SELECT ?::INTEGER AS format_version", [FORMAT_VERSION])
        for table in tables().values():
            _add_table(connection, table, files.get(table.name, ()))
        for script in sorted((SQL / "derived").glob("*.sql")):
            connection.execute(script.read_text(encoding="utf-8"))
        connection.commit()


def _add_table(connection: duckdb.DuckDBPyConnection, table: TableDefinition, files: Sequence[Path]) -> None:
    # The list is explicit, because a glob would pick up files that are not current.
    listed = ", ".join("'" + glob.escape(str(file)).replace("'", "''") + "'" for file in files)
    stored = f"SELECT * FROM read_parquet([{listed}], union_by_name = true, hive_partitioning = false)"
    if not table.bulk:
        connection.execute(table.statement)
        if files:
            connection.execute(f"INSERT INTO {table.name} BY NAME {stored}")
        return
    # The empty first branch gives the view its columns when there is no file, or a file predates a column.
    columns = ", ".join(f'NULL::{kind} AS "{name}"' for name, kind in table.column_types.items())
    branches = [f"SELECT {columns} WHERE false", *([stored] if files else [])]
    connection.execute(f"CREATE VIEW {table.name} AS {' UNION ALL BY NAME '.join(branches)}")
