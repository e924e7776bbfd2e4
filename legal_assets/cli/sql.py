"""`legal-assets sql`."""

import csv
import sys
from decimal import Decimal
from enum import StrEnum
from typing import Annotated

import typer

from legal_assets.cli._options import HomeOption
from legal_assets.cli._printing import print_json, print_table
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def sql(
    query: Annotated[str, typer.Argument(help="One query in DuckDB's SQL.")],
    output_format: Annotated[Format, typer.Option("--format")] = Format.TABLE,
    home: HomeOption = None,
) -> None:
    """Query the results, read-only.

    Example: legal-assets sql "SELECT model, score FROM leaderboard WHERE level = 'total'"
    """
    import duckdb

    from legal_assets.store.reading import connect, existing_store

    store = existing_store(Home.locate(home))
    try:
        with connect(store.home.database) as connection:
            statements = connection.extract_statements(query)
            readers = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)
            if len(statements) != 1 or statements[0].type not in readers:
                raise ConfigError("Give one read-only query, such as a SELECT.")
            result = connection.execute(query)
            columns = [column[0] for column in result.description]
            rows = [[float(cell) if isinstance(cell, Decimal) else cell for cell in row] for row in result.fetchall()]
    except duckdb.Error as error:
        raise ConfigError(str(error)) from error
    if output_format is Format.JSON:
        print_json([dict(zip(columns, row, strict=True)) for row in rows])
    elif output_format is Format.CSV:
        csv.writer(sys.stdout, lineterminator="\n").writerows([columns, *rows])
    else:
        print_table(columns, ([f"{cell:.6g}" if isinstance(cell, float) else cell for cell in row] for row in rows))


def register(app: typer.Typer) -> None:
    app.command()(sql)
