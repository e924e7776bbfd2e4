"""One connection for the whole report, so that all its parts show the same state."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import duckdb

_ROWS_PER_BATCH = 100


@dataclass(frozen=True)
class Source:
    connection: duckdb.DuckDBPyConnection

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[dict[str, Any]]:
        return list(self.stream(sql, parameters))

    def stream(self, sql: str, parameters: Sequence[object] = ()) -> Iterator[dict[str, Any]]:
        with self.connection.cursor() as cursor:
            columns = [column[0] for column in cursor.execute(sql, parameters).description]
            while batch := cursor.fetchmany(_ROWS_PER_BATCH):
                yield from (dict(zip(columns, row, strict=True)) for row in batch)
