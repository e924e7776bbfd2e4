"""The database's tables and views, narrowed to a selection and rebuilt in a database of their own."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import duckdb

from legal_assets.analysis.results import on_older_items
from legal_assets.core.atomic import replacing
from legal_assets.core.bundled import PACKAGE, sql_files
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
# A mean over a folder would look complete if it were taken anew over some of its tasks.
_COPIED_AS_ROWS = ("folder_scores",)
# What tells of earlier results or may quote any prompt, in a row that is itself current.
_ONLY_WITH_HISTORY = {
    "result_history": ("previous_result_id", "cause", "cause_detail"),
    "lineage_history": ("previous_result_id", "cause"),
    "spend": ("error",),
}


@contextmanager
def copied(
    store: Store, selection: Selection, target: Path | None, kind: Literal["TABLE", "VIEW"], history: bool
) -> Iterator[tuple[Connection, list[str]]]:
    """A connection to the copy, and the names in it. Stored rows become `kind`; views are defined anew over those."""
    with connect(store.home.database) as connection:
        wanted = _Rows(connection, store, selection, history)
        ((source,),) = connection.execute("SELECT current_database()").fetchall()
        relations = connection.execute(_RELATIONS).fetchall()
        # Without this version, DuckDB 1.x clients cannot open the file.
        options = "READ_WRITE, STORAGE_VERSION 'v1.0.0'" if target else "READ_WRITE"
        connection.execute(f"ATTACH {_literal(str(target or ':memory:'))} AS exported ({options}); USE exported")
        try:
            columns = {name: connection.execute(_COLUMNS, [source, name]).fetchall() for name, *_ in relations}
            stored = {*tables(), *_COPIED_AS_ROWS}
            views = {name: sql for name, _, sql, _ in relations if sql and name not in stored and "archive." not in sql}
            for name in columns.keys() - views.keys():
                rows = wanted.query(f'"{source}".main', name, [column for column, _ in columns[name]])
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
    history: bool,
) -> Path:
    """One file for each table and view."""
    if folder.exists() and not folder.is_dir():
        raise ConfigError(f"{folder} is a file. This format writes a folder, with one file for each table.")
    with copied(store, selection, None, "VIEW", history) as (connection, names):
        for name in names:
            if name.endswith("_history") and not history:
                # An earlier export may have left it there.
                (folder / f"{name}.{suffix}").unlink(missing_ok=True)
            else:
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


class _Rows:
    """Which rows of each table an export holds."""

    def __init__(self, connection: Connection, store: Store, selection: Selection, history: bool) -> None:
        self._selection, self._history = selection, history
        models = {model for (model,) in connection.execute("SELECT model FROM results").fetchall()}
        for model in set(selection.models) - models:
            raise unknown_name("model", model, models)
        known = "SELECT benchmark, task, split FROM datasets UNION SELECT benchmark, task, split FROM results"
        self._tasks = [row for row in connection.execute(known).fetchall() if selection.includes(Key(*row[1:]))]
        self._is_narrowed = bool(selection.tasks or selection.split)
        if self._is_narrowed and not self._tasks:
            raise ConfigError("Nothing is stored for that task and split.")
        self._older = [(each.key.model, *each.key.task_split) for each in on_older_items(store)]

    def query(self, schema: str, table: str, columns: Collection[str]) -> str:
        blank = () if self._history else _ONLY_WITH_HISTORY.get(table, ())
        shown = ", ".join(
            f'if(false, "{name}", NULL) AS "{name}"' if name in blank else f'"{name}"' for name in columns
        )
        conditions = ["true", *self._selected(schema, table, columns)]
        conditions += [] if self._history else self._current(schema, table, columns)
        return f'SELECT {shown} FROM {schema}."{table}" t WHERE {" AND ".join(conditions)}'

    def _selected(self, schema: str, table: str, columns: Collection[str]) -> Iterator[str]:
        if self._selection.models and "model" in columns:
            yield _among(["model"], [[model] for model in self._selection.models])
        if not self._is_narrowed:
            return
        names = ("benchmark", "task", "split")
        if table in ("source_files", "problems"):
            feeding = f"SELECT path, unnest(feeds, recursive := true) FROM {schema}.source_files"
            chosen = _among(["task", "split"], [row[1:] for row in self._tasks])
            yield f"path IN (SELECT path FROM ({feeding}) WHERE {chosen})"
        elif shared := [name for name in names if name in columns]:
            yield _among(shared, [[row[names.index(name)] for name in shared] for row in self._tasks])
        else:
            # A benchmark's own table, such as that of its transcripts.
            own = (path for path in sql_files("tables") if path.stem == table and PACKAGE / "tasks" in path.parents)
            yield from (str(any(row[0] == path.parents[2].name for row in self._tasks)) for path in own)

    def _current(self, schema: str, table: str, columns: Collection[str]) -> Iterator[str]:
        if "is_current" in columns:
            yield "is_current"
        if {"task", "split"} <= set(columns):
            yield f"(task IS NULL OR {_among(['task', 'split'], [row[1:] for row in self._tasks])})"
        if {"model", "task", "split"} <= set(columns):
            yield f"NOT {_among(['model', 'task', 'split'], self._older)}"
        if table == "items_history":
            yield f"dataset_version IN (SELECT dataset_version FROM {schema}.results WHERE NOT stale)"
        if table == "documents_history":
            yield f"document_id IN (SELECT document_id FROM {schema}.documents)"
        if table == "reviews":
            same = " AND ".join(f"o.{name} = t.{name}" for name in ("model", "task", "split", "item_id"))
            yield f"NOT replaced AND EXISTS (FROM {schema}.outputs o WHERE {same} AND contains(o.output, t.answer))"


def _among(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    listed = ", ".join(f"[{', '.join(map(_literal, row))}]" for row in rows)
    return f"list_contains([{listed}]::VARCHAR[][], [{', '.join(columns)}])"


def _literal(text: str | None) -> str:
    return "NULL" if text is None else "'" + text.replace("'", "''") + "'"
