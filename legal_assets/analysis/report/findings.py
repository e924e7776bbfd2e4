"""The report's smaller tables: further metrics, warnings and provenance."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from legal_assets.analysis.report.boards import Figure
from legal_assets.analysis.report.source import Source

_QUERIES = {
    "failed_checks": """
        SELECT task, split, name, summary, offenders[1] AS example FROM checks
        WHERE NOT passed ORDER BY name, task, split
    """,
    "passed_checks": "SELECT name FROM checks GROUP BY name HAVING bool_and(passed) ORDER BY name",
    "flags": """
        SELECT task, split, flag, count(*) AS items, count(*) FILTER (excluded) AS excluded
        FROM (SELECT task, split, excluded, unnest(flags) AS flag FROM items) GROUP BY ALL ORDER BY task, split, flag
    """,
    # The report goes to other people, so it names a file without its folders.
    "problems": """
        SELECT DISTINCT parse_filename(path) AS file, warning,
               regexp_replace(cause, '(^|\\s)/\\S*/', '\\1', 'g') AS cause
        FROM problems ORDER BY warning, file, cause
    """,
    "troubled_results": """
        SELECT r.model, r.task, r.split, requests, failed, truncated, coalesce(unread, 0)::INTEGER AS unreadable
        FROM results r
        LEFT JOIN (
            SELECT model, task, split, sum(unreadable) AS unread FROM scores
            WHERE protocol = 'corrected' GROUP BY ALL
        ) USING (model, task, split)
        WHERE NOT starts_with(r.model, 'baseline:') AND (failed > 0 OR truncated > 0 OR unread > 0)
        ORDER BY r.model, r.task, r.split
    """,
    "option_order": "FROM option_order_by_task ORDER BY task, split, model",
    "datasets": """
        SELECT d.*, count(DISTINCT cluster_id) AS clusters
        FROM datasets d JOIN items USING (task, split) SEMI JOIN results USING (task, split)
        GROUP BY ALL ORDER BY benchmark, task, split
    """,
    "lineage": """
        SELECT model, model_revision, settings::VARCHAR AS settings, code_version,
               list_sort(list(task || '/' || split)) AS results, max(created_at) AS created_at
        FROM lineage GROUP BY model, model_revision, lineage.settings, code_version
        ORDER BY starts_with(model, 'baseline:'), model, created_at
    """,
}
_CITATIONS = """
    SELECT m.* REPLACE (100 * value AS value, 100 * ci_low AS ci_low, 100 * ci_high AS ci_high)
    FROM metrics m JOIN results r USING (model, task, split)
    WHERE benchmark = 'citations' AND metric <> 'score' ORDER BY task, split, metric, model
"""


@dataclass(frozen=True)
class MetricTable:
    title: str
    models: list[str]
    # By metric, then by model and protocol.
    figures: dict[str, dict[tuple[str, str], Figure]]


def read_findings(source: Source) -> dict[str, list[dict[str, Any]]]:
    return {name: source.rows(sql) for name, sql in _QUERIES.items()}


def citation_tables(source: Source) -> list[MetricTable]:
    found: dict[str, dict[str, dict[tuple[str, str], Figure]]] = defaultdict(lambda: defaultdict(dict))
    for row in source.rows(_CITATIONS):
        title = f"{row['task']}, split {row['split']}"
        found[title][row["metric"]][row["model"], row["protocol"]] = Figure.of_metric(row)
    return [
        MetricTable(title, sorted({model for by_model in figures.values() for model, _ in by_model}), figures)
        for title, figures in found.items()
    ]
