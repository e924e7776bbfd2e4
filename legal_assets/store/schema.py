"""The tables of sql/tables, which define both the catalog and the Parquet files."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any

import duckdb
import pyarrow as pa

from legal_assets.core.bundled import sql_files

_ROWS_PER_BATCH = 2000


@dataclass(frozen=True)
class TableDefinition:
    name: str
    # A file that starts with `-- bulk` stays in Parquet, and the catalog holds a view over it.
    bulk: bool
    statement: str
    column_types: Mapping[str, str]
    arrow: pa.Schema


@cache
def tables() -> dict[str, TableDefinition]:
    definitions = {}
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.begin()
        for path in sql_files("tables"):
            statement = path.read_text(encoding="utf-8")
            empty = connection.execute(statement).table(path.stem)
            types = dict(zip(empty.columns, map(str, empty.types), strict=True))
            definitions[path.stem] = TableDefinition(
                path.stem, statement.startswith("-- bulk"), statement, types, empty.to_arrow_table().schema
            )
    return definitions


def build_table(name: str, rows: Iterable[Mapping[str, Any]]) -> pa.Table:
    """Rows as a typed table. Columns are matched by name; a missing one is null and an unknown one an error."""
    schema = tables()[name].arrow
    batches = []
    remaining = iter(rows)
    while batch := list(islice(remaining, _ROWS_PER_BATCH)):
        if unknown := batch[0].keys() - set(schema.names):
            raise KeyError(f"sql/tables/{name}.sql has no column {', '.join(sorted(unknown))}")
        batches.append(pa.RecordBatch.from_pylist(batch, schema))
    return pa.Table.from_batches(batches, schema)
