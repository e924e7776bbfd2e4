"""One DuckDB file that needs nothing from the home."""

from pathlib import Path

from legal_assets.analysis.exports.relations import copied
from legal_assets.core.atomic import replacing
from legal_assets.core.errors import ConfigError
from legal_assets.store.catalog import writable
from legal_assets.store.partitions import Selection
from legal_assets.store.store import Store

_DEFAULT_NAME = "legal_assets.duckdb"


def export(store: Store, selection: Selection, output: Path | None, *, history: bool = False) -> Path:
    path = output or Path(_DEFAULT_NAME)
    if path.is_dir():
        path /= _DEFAULT_NAME
    if path.resolve() == store.home.database.resolve():
        raise ConfigError(f"{path} is the home's own database. Export to another path.")
    if (log := Path(f"{path}.wal")).exists():
        # DuckDB would replay the old file's log on the new one.
        raise ConfigError(f"{path} is open for writing or was not closed, as {log.name} shows. Export to another path.")
    with (
        replacing(path) as scratch,
        writable(scratch) as target,
        copied(store, selection, target, "TABLE", history) as (connection, _),
    ):
        connection.execute("CHECKPOINT")
    return path
