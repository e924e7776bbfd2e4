"""`legal-assets sql`."""

import math
import sys
from collections.abc import Sequence
from decimal import Decimal
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from legal_assets.cli._options import HomeOption
from legal_assets.cli._printing import print_json, print_table
from legal_assets.core.bundled import SQL
from legal_assets.core.cells import printable, write_csv
from legal_assets.core.errors import ConfigError, unknown_name

_EXAMPLES = {path.stem: path for path in sorted((SQL / "examples").glob("*.sql"))}


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def sql(
    query: Annotated[str | None, typer.Argument(help="One query in DuckDB's SQL.")] = None,
    file: Annotated[Path | None, typer.Option(help="Read the query from this file.")] = None,
    example: Annotated[str | None, typer.Option(help=f"Run a bundled query: {', '.join(_EXAMPLES)}.")] = None,
    output_format: Annotated[Format, typer.Option("--format")] = Format.TABLE,
    home: HomeOption = None,
) -> None:
    """Query the results, read-only. The view `dictionary` explains every table and column.

    Example: legal-assets sql "SELECT model, score FROM leaderboard WHERE level = 'total'"
    """
    from legal_assets.api.querying import executed

    with executed(_query_text(query, file, example), home) as result:
        columns, rows = [column[0] for column in result.description], result.fetchall()
    if output_format is Format.JSON:
        keys = _distinct(columns)
        print_json([dict(zip(keys, map(_json_value, row), strict=True)) for row in rows])
    elif output_format is Format.CSV:
        write_csv(sys.stdout, [columns, *rows])
    else:
        print_table(columns, (list(map(_table_cell, row)) for row in rows), keep_empty=True)


def _query_text(query: str | None, file: Path | None, example: str | None) -> str:
    from legal_assets.files.text import read_text

    match query, file, example:
        case str(), None, None:
            return query
        case None, Path(), None:
            if not file.is_file():
                raise ConfigError(f"There is no file {file}.")
            return read_text(file)
        case None, None, str():
            if example not in _EXAMPLES:
                raise unknown_name("example", example, _EXAMPLES)
            return read_text(_EXAMPLES[example])
    raise ConfigError("Give one of a query, --file and --example.")


def _distinct(columns: Sequence[str]) -> list[str]:
    """A join can repeat a column's name, and an object holds each key once."""
    keys: list[str] = []
    for column in columns:
        key, number = column, 0
        while key in keys or (number and key in columns):
            number += 1
            key = f"{column}_{number}"
        keys.append(key)
    return keys


def _json_value(value: object) -> object:
    if isinstance(value, dict):
        return {str(key): _json_value(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_json_value(each) for each in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value


def _table_cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.6g}"
    return printable(value) if isinstance(value, str) else value


def register(app: typer.Typer) -> None:
    app.command()(sql)
