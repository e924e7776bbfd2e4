"""The results that a report is about, on one connection, so that all its parts show the same state."""

import glob
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

import duckdb

from legal_assets.analysis.contests import is_baseline
from legal_assets.analysis.exports.relations import copied
from legal_assets.analysis.results import matching_models
from legal_assets.core.errors import ConfigError, unknown_name
from legal_assets.store.partitions import Partition, Selection
from legal_assets.store.reading import connect
from legal_assets.store.store import Store

_ROWS_PER_BATCH = 100


@dataclass(frozen=True)
class Source:
    store: Store
    selection: Selection
    results: Sequence[Partition]
    connection: duckdb.DuckDBPyConnection
    # The database on that connection that holds only the selected rows.
    database: str

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[dict[str, Any]]:
        return list(self.stream(sql, parameters))

    def stream(self, sql: str, parameters: Sequence[object] = ()) -> Iterator[dict[str, Any]]:
        with self.connection.cursor() as cursor:
            cursor.execute(f'USE "{self.database}"')
            columns = [column[0] for column in cursor.execute(sql, parameters).description]
            while batch := cursor.fetchmany(_ROWS_PER_BATCH):
                yield from (dict(zip(columns, row, strict=True)) for row in batch)


@contextmanager
def open_source(store: Store, models: Sequence[str] = (), tasks: Sequence[str] = ()) -> Iterator[Source]:
    """With models or tasks, no query of the report can see a row of any other."""
    results = [each for each in store.all("metrics") if not each.damaged_files]
    if not results:
        raise ConfigError("There are no scores to report yet. Start with 'legal-assets run'.")
    selection = _selection(store, results, models, tasks) if models or tasks else Selection()
    with ExitStack() as stack:
        if models or tasks:
            connection, _ = stack.enter_context(copied(store, selection, None, "VIEW", history=True))
        else:
            connection = stack.enter_context(connect(store.home.database))
        ((database,),) = connection.execute("SELECT current_database()").fetchall()
        yield Source(store, selection, [each for each in results if selection.includes(each.key)], connection, database)


def _selection(store: Store, results: Sequence[Partition], models: Sequence[str], tasks: Sequence[str]) -> Selection:
    """It always names its tasks, so that one which only other models ran is left out too."""
    keys = [each.key for each in results]
    for task in tasks:
        if not any(fnmatchcase(key.task, task) for key in keys):
            raise unknown_name("task", task, {key.task for key in keys})
    names = matching_models(store, models)
    chosen = [key for key in keys if Selection(names, tasks).includes(key)]
    for model in names:
        if not any(key.model == model for key in keys):
            raise unknown_name("model", model, {key.model for key in keys})
        if not any(key.model == model for key in chosen):
            raise ConfigError(f"{model} has no result on {', '.join(tasks)}.")
    if names and not any(map(is_baseline, names)):
        # Without them, the memo would choose a system that is no better than a rule with no model.
        asked = {key.task_split for key in chosen}
        names += sorted({key.model for key in keys if is_baseline(key.model) and key.task_split in asked})
    splits = {key.split for key in chosen}
    split = min(splits) if names and len(splits) == 1 else None
    return Selection(names, sorted({glob.escape(key.task) for key in chosen}), split)
