"""The leaderboard as text."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from legal_assets.cli._printing import print_table
from legal_assets.core.home import Home
from legal_assets.core.records import TaskSplit

_BOARDS = """
    SELECT DISTINCT benchmark, split, list_transform(benchmark_levels, lambda each: each.level) AS levels
    FROM datasets WHERE list_contains(?, task || '/' || split) ORDER BY ALL
"""
_ROWS = """
    FROM leaderboard WHERE benchmark = $1 AND (split = $2 OR published AND $2 = 'imported')
    ORDER BY model, published, level
"""
_BY_TASK = """
    SELECT model, task AS level, protocol, avg(value) AS score FROM metrics JOIN datasets USING (task, split)
    WHERE benchmark = ? AND split = ? AND metric = 'score' GROUP BY ALL ORDER BY level
"""
_FOLDERS = """
    FROM folder_scores QUALIFY count(DISTINCT task) FILTER (list_contains(?, task || '/' || split))
        OVER (PARTITION BY folder, split) > 1
    ORDER BY folder, split, model
"""
# The tasks of a larger folder are shown only in its table by task.
_MOST_BOARDS = 8
_VOTES = """
    SELECT model, task, avg(value) FILTER (metric = 'score') AS mean,
           avg(value) FILTER (metric = 'score_majority') AS vote
    FROM metrics WHERE protocol = 'official' AND list_contains(?, task || '/' || split)
    GROUP BY model, task, split HAVING vote IS NOT NULL ORDER BY ALL
"""
_OPTION_ORDER = """
    SELECT model, task, split, consistency, letter_bias AS "letter bias", accuracy AS "accuracy over rotations"
    FROM option_order_by_task WHERE list_contains(?, task || '/' || split) ORDER BY task, split, model
"""


def print_option_order(home: Home, task_splits: Sequence[TaskSplit]) -> None:
    from legal_assets.store.reading import query

    if rows := query(home, _OPTION_ORDER, [[str(each) for each in task_splits]]):
        lines = ([f"{cell:.3f}" if isinstance(cell, float) else cell for cell in row.values()] for row in rows)
        print_table(list(rows[0]), lines, "Option order, averaged over modes")


def print_health(results: Sequence[dict[str, Any]]) -> None:
    kinds = ("cut_off", "refused", "unreadable", "truncated", "failed")
    lines = [
        [row["model"], f"{row['task']}/{row['split']}", *(f"{row[kind]:.0%}" for kind in kinds)] for row in results
    ]
    if lines:
        print_table(
            ["model", "task", *(kind.replace("_", " ") for kind in kinds)], lines, "Health, as shares of replies"
        )


def print_votes(home: Home, task_splits: Sequence[TaskSplit]) -> None:
    from legal_assets.store.reading import query

    if rows := query(home, _VOTES, [[str(each) for each in task_splits]]):
        lines = ([row["model"], row["task"], f"{row['mean']:.1f}", f"{row['vote']:.1f}"] for row in rows)
        print_table(["model", "task", "mean of the samples", "majority vote"], lines, "Sampled results, official")


def print_trials(metrics: Sequence[dict[str, Any]]) -> None:
    if headlines := [row for row in metrics if row["metric"] == "score"]:
        columns = ("model", "task", "split", "mode", "protocol", "n")
        lines = ([*(row[name] for name in columns), _score(row | {"score": row["value"]})] for row in headlines)
        print_table([*columns, "score (95%)"], lines, "This limited run. The stored results stay in place")


def print_leaderboards(home: Home, task_splits: Sequence[TaskSplit]) -> None:
    from legal_assets.store.reading import connect, fetch_rows

    with connect(home.database) as connection:
        _print_boards(partial(fetch_rows, connection), [str(each) for each in task_splits])


def _print_boards(query: Callable[[str, Sequence[object]], list[dict[str, Any]]], names: list[str]) -> None:
    by_folder = groupby(query(_FOLDERS, [names]), key=lambda row: (row["folder"], row["split"]))
    folders = {folder: list(rows) for folder, rows in by_folder}
    members = ({(row["task"], row["split"]) for row in rows if row["task"]} for rows in folders.values())
    in_short = {task for tasks in members if len(tasks) > _MOST_BOARDS for task in tasks}
    for board in query(_BOARDS, [names]):
        where = [board["benchmark"], board["split"]]
        if tuple(where) in in_short:
            continue
        rows = query(_ROWS, where)
        if rows:
            _print_board(f"{board['benchmark']}, split {board['split']}", board["levels"], rows)
        # With a level incomplete, its tasks' scores would otherwise not be shown at all.
        if any(row["score"] is None and row["level"] != "total" for row in rows):
            _print_tasks(query(_BY_TASK, where))
    for (folder, split), rows in folders.items():
        totals = [row | {"level": "total", "published": False} for row in rows if row["is_total"]]
        _print_board(f"{folder}, split {split}: the mean of its tasks", [], totals)
        _print_tasks([row | {"level": row["task"]} for row in rows if not row["is_total"]])


def _print_board(title: str, all_levels: Sequence[str], rows: Sequence[dict[str, Any]]) -> None:
    levels = [level for level in dict.fromkeys(all_levels) if level != "total"]
    lines = []
    for (model, _), its_rows in groupby(rows, key=lambda row: (row["model"], row["published"])):
        cells = {(row["protocol"], row["level"]): row for row in its_rows}
        total = cells["official", "total"]
        by_level = [_score(cells.get(("official", level)), interval=False) for level in levels]
        order = (not total["complete"], -(total["score"] or 0))
        lines.append(
            (order, [model, _score(total), _score(cells.get(("corrected", "total"))), *by_level, total["note"]])
        )
    lines.sort(key=lambda line: line[0])
    print_table(["model", "official (95%)", "corrected (95%)", *levels, "note"], (line for _, line in lines), title)
    scored = [row for row in rows if row["score"] is not None and not row["published"]]
    if scored and all(row["ci_low"] is None for row in scored):
        print("There is no interval, because that takes at least two cases, documents or independent items.\n")


def _print_tasks(rows: Sequence[dict[str, Any]]) -> None:
    scores = {(row["level"], row["model"], row["protocol"]): row for row in rows}
    tasks, models = (sorted({row[column] for row in rows}) for column in ("level", "model"))

    def both(task: str, model: str) -> str:
        official, corrected = (scores.get((task, model, protocol)) for protocol in ("official", "corrected"))
        if official is None:
            return ""
        mark = "" if official.get("complete", True) else " (incomplete)"
        return f"{_score(official, interval=False)} / {_score(corrected, interval=False)}{mark}"

    lines = ([task, *(both(task, model) for model in models)] for task in tasks)
    print_table(["task", *models], lines, "By task, official / corrected")


def _score(row: dict[str, Any] | None, *, interval: bool = True) -> str:
    if row is None or row["score"] is None:
        return "-"
    has_interval = interval and row["ci_low"] is not None
    return f"{row['score']:.1f}" + (f" ({row['ci_low']:.1f}-{row['ci_high']:.1f})" if has_interval else "")
