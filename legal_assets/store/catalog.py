"""`results.duckdb`: a link to a small database that is built anew for each change and never written to again.

An analyst's open connection therefore blocks nothing, and keeps the whole state with which it began.
"""

import glob
import json
import os
import shutil
import sys
import tempfile
import uuid
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from legal_assets.core.atomic import write_json
from legal_assets.core.bundled import sql_files
from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.hashing import file_sha256, fingerprint
from legal_assets.core.home import Home
from legal_assets.store import history
from legal_assets.store.format import FORMAT_VERSION
from legal_assets.store.partitions import PINNED_DOCUMENTS, Partition
from legal_assets.store.prompts import query_with_texts
from legal_assets.store.schema import TableDefinition, build_table, tables
from legal_assets.store.spending import spend_logs
from legal_assets.store.verdicts import stale_reasons

FOLDER = "catalogs"

# Raise this when `build` makes another catalog from the same files and SQL.
_BUILDER_VERSION = 5
_FILES_WORTH_A_BUNDLE = 50
_MANIFEST = "manifest.json"
# DuckDB 1.x clients can open this storage version. Each small table fills a block, which is 256 KB by default.
# With one thread, sums are added in one order, so the same results give the same last digit.
_SETTINGS: dict[str, Any] = {"storage_compatibility_version": "v1.0.0", "default_block_size": 16384, "threads": 1}
_STALE_RESULTS = pa.schema([(name, pa.string()) for name in ("model", "task", "split", "reason")])
_RESULT_FILES = pa.schema([(name, pa.string()) for name in ("result_id", "name", "filename")])


class Manifest(NamedTuple):
    """Written beside a finished catalog: its hash as it was built, and the files that it reads."""

    sha256: str
    files: list[str]
    size: int = 0

    @classmethod
    def read(cls, folder: Path) -> "Manifest | None":
        try:
            return cls(**json.loads((folder / _MANIFEST).read_bytes()))
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return None


class Contents(NamedTuple):
    current: Sequence[Partition]
    archived: Sequence[history.Archived]


def _state(home: Home, contents: Contents) -> str:
    current = [each.files for each in contents.current], list(stale_reasons(home, contents.current).items())
    archived = [(result.version, len(result.files)) for result, _ in contents.archived]
    return fingerprint(home.root, current, archived, list(spend_logs(home).items()), _recipe())


def is_damaged(home: Home) -> bool:
    """Whether the link leads to no catalog, or to one that was cut short. An analyst's tables only make one longer."""
    if (folder := published_folder(home)) is None:
        return home.database.is_symlink() and not home.database.exists()
    manifest = Manifest.read(folder)
    return manifest is None or home.database.stat().st_size < manifest.size


def is_published(home: Home, contents: Contents) -> bool:
    folder = published_folder(home)
    return folder is not None and folder.name.startswith(_state(home, contents)) and not is_damaged(home)


def publish(home: Home, contents: Contents) -> None:
    """Swap in a catalog of these contents, unless it is there already. The caller holds the publishing lock."""
    if is_published(home, contents):
        return
    if is_damaged(home):
        print(f"warning: {home.database} was missing or cut short, and is built again.", file=sys.stderr)
    earlier, folder = published_folder(home), home.root / FOLDER / f"{_state(home, contents)}-{uuid.uuid4().hex[:8]}"
    folder.mkdir(parents=True)
    try:
        build(home, folder, *contents)
    except BaseException as error:
        shutil.rmtree(folder, ignore_errors=True)
        if str(error) == "Query interrupted":  # What DuckDB makes of Ctrl-C.
            raise KeyboardInterrupt from error
        if isinstance(error, duckdb.IOException | duckdb.TransactionException | duckdb.FatalException):
            raise LegalAssetsError(
                f"{home.database} keeps its last state, as no new one can be built: {error}"
            ) from error
        raise
    if earlier:
        # Its grace period starts now. In a shared home the folder may be another user's.
        with suppress(PermissionError):
            os.utime(earlier)
    link = home.root / f".{home.database.name}.next"
    link.unlink(missing_ok=True)
    link.symlink_to((folder / home.database.name).relative_to(home.root))
    link.replace(home.database)
    # The one before stays, since a reader may have followed the link to it and not opened it yet.
    for old in (home.root / FOLDER).iterdir():
        if old.name not in (folder.name, earlier and earlier.name):
            with suppress(OSError):  # It is another user's, or `gc` was quicker.
                _remove_if_unused(old / home.database.name)


def _remove_if_unused(database: Path) -> None:
    if database.exists() and (any(database.parent.glob("*.wal")) or is_open(database) or was_written_to(database)):
        return
    shutil.rmtree(database.parent)


def is_open(database: Path) -> bool:
    """DuckDB refuses a writer while any other connection has the file, in this process or in another."""
    try:
        duckdb.connect(database, config={"custom_user_agent": uuid.uuid4().hex}).close()
    except duckdb.Error:
        return True
    return False


def was_written_to(database: Path) -> bool:
    """Whether it holds an analyst's own tables."""
    manifest = Manifest.read(database.parent)
    if manifest is None or not database.exists():
        return False
    return any(database.parent.glob("*.wal")) or file_sha256(database) != manifest.sha256


def published_folder(home: Home) -> Path | None:
    """None in a new home, and in a copy that did not keep the link."""
    database = home.database.resolve()
    return database.parent if database.exists() and database.parent.parent == (home.root / FOLDER).resolve() else None


@cache
def _recipe() -> str:
    return fingerprint([file_sha256(path) for path in (*sql_files("tables"), *sql_files("derived"))], _BUILDER_VERSION)


@contextmanager
def writable(database: Path) -> Iterator[Path]:
    """Where to build a new DuckDB file. DuckDB puts its log in the wrong place if the path holds a question mark."""
    if "?" not in str(database.resolve()):
        yield database
        return
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder, database.name)
        shutil.move(Path(folder, database.name), database)


def build(home: Home, folder: Path, current: Sequence[Partition], archived: Sequence[history.Archived]) -> None:
    files: dict[str, list[str]] = defaultdict(list)
    for partition in current:
        for table, file in partition.files.items():
            files[table].append(str(home.root / file))
    database = folder / home.database.name
    with writable(database) as path, duckdb.connect(path, config=_SETTINGS) as connection:
        connection.begin()
        connection.execute("CREATE TABLE store AS SELECT ?::INTEGER AS format_version", [FORMAT_VERSION])
        for definition in tables().values():
            if definition.name == "spend":
                connection.execute(f"CREATE VIEW spend AS {_logged_rows(definition, spend_logs(home))}")
            elif definition.name == "outputs":
                connection.execute(f"CREATE VIEW outputs AS {_output_rows(files['outputs'], files[PINNED_DOCUMENTS])}")
            else:
                _add_table(connection, definition, files[definition.name], published_folder(home), path.parent)
        results = [each for each in current if each.asset == history.RESULT_ASSET]
        _add_history(connection, home, results, archived)
        stale = [key._asdict() | {"reason": why} for key, why in stale_reasons(home, current).items()]
        connection.from_arrow(pa.Table.from_pylist(stale, _STALE_RESULTS)).create("archive.stale_results")
        # A derived script defines `scores` anew over this, with a column that only the catalog can know.
        connection.execute(f"CREATE VIEW archive.current_scores AS {_rows_of(tables()['scores'], files['scores'])}")
        for script in sql_files("derived"):
            connection.execute(script.read_text(encoding="utf-8"))
        connection.commit()
        # Closing would do this too, but says nothing if the disk is full.
        connection.execute("CHECKPOINT")
    listed = [file for partition in current for file in partition.files.values()]
    write_json(folder / _MANIFEST, Manifest(file_sha256(database), listed, database.stat().st_size)._asdict())


def _add_table(
    connection: duckdb.DuckDBPyConnection,
    table: TableDefinition,
    files: Sequence[str],
    earlier: Path | None,
    folder: Path,
) -> None:
    """`earlier` is the folder of the last catalog, and `folder` that of this one."""
    if table.bulk:
        connection.execute(f"CREATE VIEW {table.name} AS {_rows_of(table, files)}")
        return
    connection.execute(table.statement)
    if len(files) < _FILES_WORTH_A_BUNDLE:
        if files:
            connection.execute(f"INSERT INTO {table.name} BY NAME {_rows_of(table, files)}")
        return
    # Opening many small files is most of the work, so each catalog leaves their rows in one file for the next.
    name = f"{table.name}-{fingerprint(table.statement)[:8]}.parquet"
    kept = _bundled_rows(earlier / name, files) if earlier else None
    known = set(kept["filename"].to_pylist()) if kept else set()
    rows = connection.sql(_rows_of(table, (file for file in files if file not in known), filename=True))
    rows = rows.union(connection.from_arrow(kept)) if kept else rows
    rows.write_parquet(str(folder / name))
    bundle = f"read_parquet({_quoted(str(folder / name))}, hive_partitioning = false)"
    connection.execute(f"INSERT INTO {table.name} BY NAME SELECT * EXCLUDE (filename) FROM {bundle}")


def _bundled_rows(bundle: Path, files: Sequence[str]) -> pa.Table | None:
    try:
        with pq.ParquetFile(bundle) as file:
            rows = file.read()
    except (OSError, pa.ArrowInvalid):  # The files themselves are then read.
        return None
    wanted = set(files)
    return rows.filter([file in wanted for file in rows["filename"].to_pylist()])


def _add_history(
    connection: duckdb.DuckDBPyConnection,
    home: Home,
    current: Sequence[Partition],
    archived: Sequence[history.Archived],
) -> None:
    """Fill `result_history`, and the schema `archive` from which the history views read."""
    timeline = list(history.timeline(home, current, archived))
    files = [
        {"result_id": result.version, "name": table, "filename": str(home.root / result.files[name])}
        for result, _ in timeline
        for table, name in history.FILE_NAMES.items()
        if name in result.files
    ]
    connection.from_arrow(build_table("result_history", (row for _, row in timeline))).insert_into("result_history")
    connection.execute("CREATE SCHEMA archive")
    connection.from_arrow(pa.Table.from_pylist(files, _RESULT_FILES)).create("archive.files")
    by_table = {
        table: {each["filename"]: None for each in files if each["name"] == table} for table in history.FILE_NAMES
    }
    for table, its_files in by_table.items():
        if table == "outputs":
            rows = _output_rows(its_files, by_table["documents"], filename=True)
        else:
            rows = _rows_of(tables()[table], its_files, filename=True)
        connection.execute(f"CREATE VIEW archive.{table} AS {rows}")


def _output_rows(files: Iterable[str], documents: Collection[str], *, filename: bool = False) -> str:
    rows = _rows_of(tables()["outputs"], files, filename=filename)
    return query_with_texts(rows, _rows_of(tables()["documents"], dict.fromkeys(documents))) if documents else rows


def _logged_rows(table: TableDefinition, logs: Iterable[Path]) -> str:
    """Of a request's lines the final one counts, if it has one. A line that a kill cut short is left out."""
    if not (listed := ", ".join(_quoted(str(log)) for log in logs)):
        return _rows_of(table, ())
    columns = ", ".join(f"{name}: '{kind}'" for name, kind in table.column_types.items())
    columns += ", request_id: 'VARCHAR', is_final: 'BOOLEAN'"
    options = f"columns = {{{columns}}}, format = 'newline_delimited', ignore_errors = true, hive_partitioning = false"
    return f"""
        SELECT * EXCLUDE (request_id, is_final) FROM read_json([{listed}], {options}) WHERE sent_at IS NOT NULL
        QUALIFY request_id IS NULL OR is_final = max(is_final) OVER (PARTITION BY request_id)
    """


def _quoted(file: str) -> str:
    return "'" + glob.escape(file).replace("'", "''") + "'"


def _rows_of(table: TableDefinition, files: Iterable[str], *, filename: bool = False) -> str:
    """A query over exactly these files. A glob would pick up files that are not current."""
    types = {**table.column_types, **({"filename": "VARCHAR"} if filename else {})}
    # The empty first branch supplies the columns when there is no file, or a file predates a column.
    branches = ["SELECT " + ", ".join(f'NULL::{kind} AS "{name}"' for name, kind in types.items()) + " WHERE false"]
    # A file's name starts with a hash of its columns, so that DuckDB need not open them all to learn those.
    by_columns: dict[str, list[str]] = defaultdict(list)
    for file in files:
        by_columns[file.rpartition("/")[2].partition("-")[0]].append(_quoted(file))
    for listed in by_columns.values():
        options = f"hive_partitioning = false, filename = {filename}"
        branches.append(f"SELECT * FROM read_parquet([{', '.join(listed)}], {options})")
    names = ", ".join(f'"{name}"' for name in types)
    return f"SELECT {names} FROM ({' UNION ALL BY NAME '.join(branches)})"
