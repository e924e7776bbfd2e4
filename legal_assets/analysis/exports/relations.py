"""The database's tables and views, narrowed to a selection and rebuilt in a database of their own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import duckdb

from legal_assets.core.atomic import replacing
from legal_assets.core.errors import ConfigError, unknown_name
from legal_assets.store.partitions import Key, Selection
from legal_assets.store.reading import connect
from legal_assets.store.schema import tables
from legal_assets.store.store import Store

Connection = duckdb.DuckDBPyConnection

_RELATIONS = """
    SELECT table_name, comment, NULL AS definition, 0 AS position FROM duckdb_tables()
    WHERE database_name = current_database() AND schema_name = 'main'
    UNION ALL
    SELECT view_name, comment, sql, view_oid FROM duckdb_views()
    WHERE database_name = current_database() AND schema_name = 'main' AND NOT internal
    ORDER BY position, table_name
"""
_MACROS = """
    SELECT function_name, parameters, macro_definition FROM duckdb_functions()
    WHERE database_name = ? AND function_type = 'table_macro'
"""
_COLUMNS = """
    SELECT column_name, comment FROM duckdb_columns()
    WHERE database_name = ? AND schema_name = 'main' AND table_name = ?
"""


@contextmanager
def copied(
    store: Store, selection: Selection, target: Path | None, kind: Literal["TABLE", "VIEW"]
) -> Iterator[tuple[Connection, list[str]]]:
    """A connection to the copy, and the names in it. Stored rows become `kind`; views are defined anew over those."""
    with connect(store.home.database) as connection:
        conditions = _conditions(connection, selection)
        ((source,),) = connection.execute("SELECT current_database()").fetchall()
        relations = connection.execute(_RELATIONS).fetchall()
        # Without this version, DuckDB 1.x clients cannot open the file.
        options = "READ_WRITE, STORAGE_VERSION 'v1.0.0'" if target else "READ_WRITE"
        connection.execute(f"ATTACH {_literal(str(target or ':memory:'))} AS exported ({options}); USE exported")
        try:
            columns = {name: connection.execute(_COLUMNS, [source, name]).fetchall() for name, *_ in relations}
            views = {
                name: sql for name, _, sql, _ in relations if sql and name not in tables() and "archive." not in sql
            }
            for name in columns.keys() - views.keys():
                where = [conditions[column] for column, _ in columns[name] if column in conditions]
                rows = f'FROM "{source}".main."{name}" WHERE {" AND ".join(["true", *where])}'
                connection.execute(f'CREATE {kind} "{name}" AS {rows}')
            _create_views(connection, views)
            for name, parameters, definition in connection.execute(_MACROS, [source]).fetchall():
                connection.execute(f"CREATE MACRO {name}({', '.join(parameters)}) AS TABLE {definition}")
            for name, comment, _, _ in relations:
                connection.execute(f'COMMENT ON {"VIEW" if name in views else kind} "{name}" IS {_literal(comment)}')
                for column, its_comment in columns[name]:
                    connection.execute(f'COMMENT ON COLUMN "{name}"."{column}" IS {_literal(its_comment)}')
            yield connection, sorted(columns)
        finally:
            connection.execute(f'USE "{source}"; DETACH exported')


def write_files(
    store: Store,
    selection: Selection,
    folder: Path,
    suffix: str,
    write: Callable[[Connection, str, Path], None],
) -> Path:
    """One file for each table and view. The history of replaced results is left to the DuckDB format."""
    if folder.exists() and not folder.is_dir():
        raise ConfigError(f"{folder} is a file. This format writes a folder, with one file for each table.")
    with copied(store, selection, None, "VIEW") as (connection, names):
        for name in names:
            if not name.endswith("_history"):
                with replacing(folder / f"{name}.{suffix}") as scratch:
                    write(connection, name, scratch)
    return folder


def _create_views(connection: Connection, views: dict[str, str]) -> None:
    """A stored catalog does not say which view reads which, so one that lacks its source waits for the next round."""
    waiting = {}
    for name, definition in views.items():
        try:
            connection.execute(definition)
        except duckdb.CatalogException:
            waiting[name] = definition
            if len(waiting) == len(views):
                raise
    if waiting:
        _create_views(connection, waiting)


def _conditions(connection: Connection, selection: Selection) -> dict[str, str]:
    """By column name, the condition that keeps the selected rows."""
    models = {model for (model,) in connection.execute("SELECT model FROM results").fetchall()}
    for model in set(selection.models) - models:
        raise unknown_name("model", model, models)
    wanted: dict[str, list[str]] = {"model": list(selection.models)}
    if selection.tasks or selection.split:
        known = "SELECT benchmark, task, split FROM datasets UNION SELECT benchmark, task, split FROM results"
        rows = [row for row in connection.execute(known).fetchall() if selection.includes(Key(*row[1:]))]
        if not rows:
            raise ConfigError("Nothing is stored for that task and split.")
        wanted |= dict(zip(("benchmark", "task", "split"), map(list, zip(*rows, strict=True)), strict=True))
    return {column: f"{column} IN ({', '.join(map(_literal, values))})" for column, values in wanted.items() if values}


def _literal(text: str | None) -> str:
    return "NULL" if text is None else "'" + text.replace("'", "''") + "'"
