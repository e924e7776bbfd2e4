"""Read-only connections to the published results."""

import atexit
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from legal_assets.core.errors import ConfigError, LegalAssetsError
from legal_assets.core.hashing import file_sha256
from legal_assets.core.home import Home
from legal_assets.store import catalog
from legal_assets.store.store import Store

if TYPE_CHECKING:
    import polars as pl

_MOST_COPIES = 50


def existing_store(home: Home) -> Store:
    """The store, up to date, for a command that only reads."""
    if not (home.root / "ledger").is_dir():
        raise ConfigError(f"There are no results in {home.root} yet. Start with 'legal-assets run', or give --home.")
    store = Store(home)
    try:
        store.publish()
    except (OSError, LegalAssetsError) as error:
        # A full disk or a read-only home must not keep anyone from the results.
        store = _with_catalog_elsewhere(store, error)
    for problem in store.damage():
        print(f"warning: {problem}", file=sys.stderr)
    return store


@dataclass(frozen=True)
class _HomeWithCatalogElsewhere(Home):
    folder: Path

    @property
    def database(self) -> Path:
        return self.folder / super().database.name


def _with_catalog_elsewhere(store: Store, cause: Exception) -> Store:
    try:
        atexit.register(shutil.rmtree, folder := Path(tempfile.mkdtemp(prefix="legal-assets-")), ignore_errors=True)
        catalog.build(store.home, folder, *store.contents())
    except (OSError, duckdb.Error):
        if not store.home.database.exists():
            raise cause from None
        print(f"warning: showing the results as they were last published ({cause})", file=sys.stderr)
        return store
    return Store(_HomeWithCatalogElsewhere(store.home.root, folder))


@contextmanager
def connect(database: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    published = database.resolve()
    with ExitStack() as stack:
        try:
            connection = duckdb.connect(published, read_only=True)
        except (duckdb.IOException, duckdb.ConnectionException):
            # An analyst who opened the catalog read-write locks others out. It is small, so read a copy.
            copy = _whole_copy(published, stack.enter_context(tempfile.TemporaryDirectory()))
            connection = duckdb.connect(copy, read_only=True)
        stack.enter_context(connection)
        # DuckDB draws its bar on stdout, where it would end up in the JSON of a slow query.
        with suppress(duckdb.InvalidInputException):  # In a notebook without widgets, where it can draw none.
            connection.execute("SET enable_progress_bar = false")
        yield connection


def _whole_copy(database: Path, folder: str) -> str:
    """A copy that was made while the analyst wrote mixes two states, so it counts only if the file still equals it."""
    for _ in range(_MOST_COPIES):
        if file_sha256(Path(copy := shutil.copy(database, folder))) == file_sha256(database):
            return str(copy)
    raise LegalAssetsError(f"Another program keeps writing to {database}. Close it, or open the file read-only there.")


def query(home: Home, sql: str, parameters: Sequence[object] = ()) -> list[dict[str, Any]]:
    with connect(home.database) as connection:
        return fetch_rows(connection, sql, parameters)


def fetch_rows(
    connection: duckdb.DuckDBPyConnection, sql: str, parameters: Sequence[object] = ()
) -> list[dict[str, Any]]:
    result = connection.execute(sql, parameters)
    columns = [column[0] for column in result.description]
    return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]


def frame(database: Path, sql: str, parameters: Sequence[object] = ()) -> "pl.DataFrame":
    with connect(database) as connection:
        return as_frame(connection.sql(sql, params=parameters))


def as_frame(result: duckdb.DuckDBPyRelation) -> "pl.DataFrame":
    import polars as pl

    try:
        return pl.DataFrame(result.pl())
    except pl.exceptions.ComputeError as error:
        types = ", ".join(dict.fromkeys(map(str, result.types)))
        cause = f"Polars cannot hold one of this result's types ({types})"
        raise ConfigError(f"{cause}. Cast that column, or use epoch() for an interval.") from error
