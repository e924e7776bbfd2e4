"""What the UI shows beside a materialization. Dagster plots each number over time."""

from collections.abc import Iterable, Mapping
from itertools import islice
from statistics import fmean
from typing import Any

import dagster as dg

from legal_assets.core.hashing import fingerprint
from legal_assets.defs.resources import ResultsDatabase
from legal_assets.engine.targets import is_baseline
from legal_assets.scoring.counts import HEADLINE
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.problems import stored_problems
from legal_assets.store.store import Store
from legal_assets.tasks.registry import question_maker
from legal_assets.tasks.stored import stored_sources, task_of

Metadata = dict[str, Any]

_PREVIEW_ROWS = 3
_PREVIEW_CHARACTERS = 160
_MOST_ROWS = 2000
_MAIN_TABLE = {"dialogues": "turns"}
_PREVIEW_COLUMNS = {
    "items": ["item_id", "question", "options", "answer", "flags"],
    "outputs": ["item_id", "prompt", "output", "status"],
    "grades": ["item_id", "grader", "criterion", "grade", "reason"],
    "scores": ["item_id", "protocol", "predicted", "correct", "score"],
}
_COUNTS = ("requests", "computed", "cached", "failed", "prompt_tokens", "output_tokens")
_JUDGE_COLUMNS = ("grader", "requests", "failed", "prompt_tokens", "output_tokens", "cost_usd")
_BY_TASK = """
    SELECT task, split, mode, model, protocol, value, ci_low, ci_high, n, results.complete,
        coalesce('stale: ' || stale_reason, health) AS note
    FROM metrics JOIN results USING (model, task, split) WHERE metric = 'score'
    ORDER BY starts_with(model, 'baseline:'), task, split, mode, protocol DESC, value DESC, model
"""


class Describer:
    """Reads each result's scores once, since a baseline's are shown beside every model's."""

    def __init__(self, store: Store, run_id: str = "") -> None:
        self._store, self._run_id = store, run_id
        self._headlines: dict[str, list[dict[str, Any]]] = {}

    def __call__(self, partition: Partition) -> Metadata:
        table = _MAIN_TABLE.get(partition.asset, partition.asset)
        found = self._scores(partition) if table == "metrics" else {}
        if grading := partition.grading:
            found |= {"judges": ", ".join(grading.judges), "ungraded": grading.ungraded}
        if table == "grades":
            found["judges' requests"] = table_of(self._store.rows(partition, "gradings", _JUDGE_COLUMNS))
        elif partition.asking.tally:
            found |= self._counts(partition)
        if partition.rows.get("problems"):
            found["problems"] = table_of(
                {"file": each.path, "cause": each.cause} for each in stored_problems(self._store, partition)
            )
        # Most results are baselines', and storing a table in Dagster's log takes longer than making one of those.
        if not is_baseline(partition.key.model):
            shown = "outputs" if table == "metrics" else table
            rows = self._store.rows(partition, shown, _PREVIEW_COLUMNS.get(shown))
            found["preview"] = table_of(islice(rows, _PREVIEW_ROWS), _PREVIEW_CHARACTERS)
        return found | {
            "sql": _query(table, partition.key),
            "dagster/row_count": partition.rows.get(table, 0),
            "version": partition.version,
            "recomputed": partition.run_id == self._run_id,
        }

    def _counts(self, partition: Partition) -> Metadata:
        tally = dict(partition.asking.tally)
        if (partition.facts.scoring.outputs_run_id or partition.run_id) != self._run_id:
            tally |= {"computed": 0, "cached": tally["requests"] - partition.asking.tally["failed"]}
        options = partition.options.model_dump(mode="json", exclude_defaults=True)
        return {
            **{name: tally.get(name, 0) for name in _COUNTS},
            "cost_usd": "unknown" if tally.get("unpriced") else float(tally.get("cost_usd", 0)),
            **({"options": options} if options else {}),
        }

    def _scores(self, result: Partition) -> Metadata:
        own, key = self._headline(result), result.key
        names = () if is_baseline(key.model) else task_of(result).baselines
        stored = filter(None, (self._store.get("metrics", key._replace(model=name)) for name in names))
        # A baseline on other items cannot be compared.
        same = [each for each in stored if each.asking.dataset_version == result.asking.dataset_version]
        official = [row for row in own if row["protocol"] == "official" and row["value"] is not None]
        found: Metadata = {"score": round(fmean(row["value"] for row in official), 2)} if official else {}
        if len(official) == 1 and official[0]["ci_low"] is not None:
            found |= {name: round(official[0][name], 2) for name in ("ci_low", "ci_high")}
        found["scores and baselines"] = table_of(_score_rows([*own, *(r for b in same for r in self._headline(b))]))
        notes = [
            "It was run with a limit, so it is not complete." if result.asking.limited else None,
            result.health.message if result.health else None,
        ]
        return found | ({"note": " ".join(filter(None, notes))} if any(notes) else {})

    def _headline(self, result: Partition) -> list[dict[str, Any]]:
        if result.version not in self._headlines:
            rows = self._store.rows(result, "metrics")
            self._headlines[result.version] = [row for row in rows if row["metric"] == HEADLINE]
        return self._headlines[result.version]


def _score_rows(rows: Iterable[Mapping[str, Any]], *more: str) -> list[dict[str, Any]]:
    """One row for each result and mode, with both protocols side by side."""
    found: dict[tuple[Any, ...], dict[str, Any]] = {}
    for row in rows:
        name = {"task": f"{row['task']}/{row['split']}", "mode": row["mode"], "model": row["model"]}
        empty = name | {"official": "", "corrected": ""} | {column: row[column] for column in ("n", *more)}
        found.setdefault(tuple(name.values()), empty)[row["protocol"]] = _figure(row["value"], row)
    return list(found.values())


def _figure(value: float | None, row: Mapping[str, Any]) -> str:
    interval = "" if row["ci_low"] is None else f" [{row['ci_low']:.1f}, {row['ci_high']:.1f}]"
    return "" if value is None else f"{value:.1f}{interval}"


def _query(table: str, key: Key) -> str:
    parts = {name: value.replace("'", "''") for name in ("model", "task", "split") if (value := getattr(key, name))}
    where = " AND ".join(f"{name} = '{value}'" for name, value in parts.items())
    return f"SELECT * FROM {table} WHERE {where}" if where else f"SELECT * FROM {table}"


def raw_files_result(store: Store) -> tuple[str, Metadata]:
    """The data version and metadata of `raw_pdfs`."""
    sources = (source for source in stored_sources(store) if source.kind in question_maker().kinds)
    files = [{"path": source.path.name, "sha256": source.sha256} for source in sources]
    return fingerprint(files), {"dagster/row_count": len(files), "preview": table_of(files[:20])}


def documents_result(store: Store) -> tuple[str, Metadata]:
    """The data version and metadata of `documents`, whose rows are stored with each task's items."""
    holders = [each for each in store.all("items") if "documents" in each.files and not each.damaged_files]
    listed = [row for each in holders for row in store.rows(each, "documents", ["task", "name", "ocr"])]
    first = (row for each in holders for row in store.rows(each, "documents", ["task", "name", "ocr", "text"]))
    return fingerprint([each.files["documents"] for each in holders]), {
        "dagster/row_count": len(listed),
        "read by OCR": sum(row["ocr"] for row in listed),
        "preview": table_of(islice(first, _PREVIEW_ROWS), _PREVIEW_CHARACTERS),
        "sql": _query("documents", Key()),
    }


def leaderboard_result(database: ResultsDatabase) -> tuple[str, Metadata]:
    """Its data version and metadata."""
    with database.get_connection() as connection:
        scores = connection.sql(_BY_TASK).to_arrow_table().to_pylist()
        board = connection.sql("FROM leaderboard").to_arrow_table().to_pylist()
    totals = [row for row in board if row["level"] == "total" and row["score"] is not None]
    by_task, best = _score_rows(scores, "complete", "note"), dict[tuple[str, int | None], str]()
    for row in (row for row in by_task if is_baseline(row["model"]) and row["complete"]):
        best.setdefault((row["task"], row["mode"]), f"{row['official']} {row['model']}")
    metadata = {
        "results by task": table_of(
            {**row, "best baseline": best.get((row["task"], row["mode"]))} for row in by_task[:_MOST_ROWS]
        ),
        "totals": table_of(_total(row) for row in totals if not row["published"]),
        "published totals": table_of(_total(row) for row in totals if row["published"]),
        "sql": "SELECT * FROM leaderboard",
        "dagster/row_count": len(board),
    }
    if len(by_task) > _MOST_ROWS:
        metadata["note"] = f"The table shows {_MOST_ROWS} of {len(by_task)} rows. The table `metrics` has all."
    return fingerprint(by_task, sorted(map(repr, board))), metadata


def _total(row: Mapping[str, Any]) -> dict[str, Any]:
    names = {name: row[name] for name in ("benchmark", "split", "protocol", "model")}
    return names | {"score": _figure(row["score"], row), "rank": row["rank"], "note": row["note"]}


def table_of(rows: Iterable[Mapping[str, Any]], width: int = 1000) -> dg.MetadataValue[Any]:
    """Rows as a table and not as Markdown, so that a model's reply stays text."""
    records = [dg.TableRecord({name: _cell(value, width) for name, value in row.items()}) for row in rows]
    if not records:
        return dg.MetadataValue.text("no rows")
    return dg.MetadataValue.table(records, dg.TableSchema([dg.TableColumn(name) for name in records[0].data]))


def _cell(value: object, width: int) -> str:
    text = "" if value is None else f"{value:.4g}" if isinstance(value, float) else " ".join(str(value).split())
    return text if len(text) <= width else text[:width] + "…"
