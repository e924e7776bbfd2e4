"""`sql`: read-only queries on the results."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import duckdb

from legal_assets.api.arguments import HomeArgument
from legal_assets.api.reading import checked_store
from legal_assets.core.errors import ConfigError
from legal_assets.store.reading import as_frame, connect

if TYPE_CHECKING:
    import polars as pl


@contextmanager
def executed(query: str, home: HomeArgument = None) -> Iterator[duckdb.DuckDBPyConnection]:
    """The result of one read-only query, to fetch row by row."""
    with _connection_for(query, home) as connection:
        yield connection.execute(query)


@contextmanager
def _connection_for(query: str, home: HomeArgument) -> Iterator[duckdb.DuckDBPyConnection]:
    store = checked_store(home)
    try:
        with connect(store.home.database) as connection:
            statements = connection.extract_statements(query) if isinstance(query, str) else []
            readers = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)
            if len(statements) != 1 or statements[0].type not in readers:
                raise ConfigError("Give one read-only query, such as a SELECT.")
            yield connection
    except duckdb.Error as error:
        raise ConfigError(str(error)) from error


def sql(query: str, *, home: HomeArgument = None) -> "pl.DataFrame":
    """Run one read-only query in DuckDB's SQL. The view `dictionary` explains every table and column.

    Example:
        sql("SELECT model, score FROM leaderboard WHERE level = 'total'")
    """
    with _connection_for(query, home) as connection:
        return as_frame(connection.sql(query))
