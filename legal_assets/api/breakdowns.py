"""`breakdown`: scores for each value of a column."""

from typing import TYPE_CHECKING

from legal_assets.api.arguments import HomeArgument, Names, texts
from legal_assets.api.comparing import checked_protocol
from legal_assets.api.reading import checked_store
from legal_assets.core.errors import ConfigError, unknown_name
from legal_assets.files.keys import fold_key
from legal_assets.scoring.counts import Protocol
from legal_assets.store.partitions import Key, Selection
from legal_assets.store.reading import frame, query

if TYPE_CHECKING:
    import polars as pl

_ROWS = """
    FROM scores_by_column WHERE protocol = ? AND column_name = ? AND list_contains(?, [task, split, model])
    ORDER BY task, split, model, mode, value
"""
_COLUMNS = "SELECT DISTINCT task, split, unnest(json_keys(metadata)) AS name FROM items"


def breakdown(
    column: str,
    *,
    models: Names = (),
    tasks: Names = (),
    split: str | None = None,
    protocol: Protocol = "official",
    home: HomeArgument = None,
) -> "pl.DataFrame":
    """Each model's score and 95% interval for each value of one of the items' columns.

    Args:
        column: A column of your table, such as `language`, or any other key of `items.metadata`.
        models: Only these models. Empty means all.
        tasks: Task names or globs. Empty means all that have the column.

    Returns:
        Those rows of the view `scores_by_column`, which the report shows too.

    Example:
        breakdown("language", tasks="lexam_mcq").select("model", "value", "score", "ci_low", "ci_high")
    """
    where = checked_store(home).home
    selection = Selection(texts("models", models), texts("tasks", tasks), split)
    stored = [Key(**row) for row in query(where, "SELECT task, split, model FROM results")]
    for model in set(selection.models) - {key.model for key in stored}:
        raise unknown_name("model", model, {key.model for key in stored})
    if not (keys := [key for key in stored if selection.includes(key)]):
        raise ConfigError("No result has that model, task and split.")
    selected = {key.task_split for key in keys}
    names = {row["name"] for row in query(where, _COLUMNS) if (row["task"], row["split"]) in selected}
    if not names:
        raise ConfigError("The items of these tasks have no further column to break the scores down by.")
    name = column if column in names else fold_key(column)
    if name not in names:
        raise unknown_name("column", column, names)
    return frame(where.database, _ROWS, [checked_protocol(protocol), name, [list(key[:3]) for key in keys]])
