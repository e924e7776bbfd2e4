"""The report's smaller tables: further metrics, warnings and provenance."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from legal_assets.analysis.outcomes import ANSWER_OUTCOMES
from legal_assets.analysis.report.boards import Figure
from legal_assets.analysis.report.item_data import MOST_AGREEING_GAP
from legal_assets.analysis.report.source import Source
from legal_assets.tasks.presentation import ReportText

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
        SELECT r.model, r.task, r.split, requests, failed, truncated, health,
               coalesce(refused, 0) AS refused, coalesce(cut_off, 0) AS cut_off,
               coalesce(unreadable_count, unread, 0)::INTEGER AS unreadable
        FROM results r
        LEFT JOIN (
            SELECT model, task, split, sum(unreadable) AS unread FROM scores
            WHERE protocol = 'corrected' GROUP BY ALL
        ) USING (model, task, split)
        WHERE NOT starts_with(r.model, 'baseline:')
          AND (greatest(failed, truncated, unread, r.refused, r.cut_off) > 0 OR health IS NOT NULL)
        ORDER BY r.model, r.task, r.split
    """,
    "errors": """
        SELECT model, regexp_replace(error, '(^|\\s)/\\S*/', '\\1', 'g') AS message, count(*) AS requests
        FROM outputs WHERE error IS NOT NULL
            -- In a review table, an empty reply says that the contract has no such value.
            AND NOT (status = 'unanswered' AND cut_off IS NOT true AND task IN (SELECT task FROM field_results))
        GROUP BY 1, 2
        QUALIFY row_number() OVER (PARTITION BY model ORDER BY count(*) DESC, message) <= 5
        ORDER BY model, requests DESC, message
    """,
    "judged": f"""
        SELECT model, task, split, judge, disagreements, m.value, m.ci_low AS low, m.ci_high AS high, m.complete,
               v.* EXCLUDE (model, task, split)
        FROM results JOIN (FROM metrics WHERE metric = 'score' AND protocol = 'official') m USING (model, task, split)
        LEFT JOIN review_summaries v USING (model, task, split)
        LEFT JOIN (
            SELECT model, task, split, count(*) AS disagreements FROM ({ANSWER_OUTCOMES})
            WHERE protocol = 'official' AND abs(reviewed - score) > {MOST_AGREEING_GAP} GROUP BY ALL
        ) USING (model, task, split)
        WHERE judge IS NOT NULL ORDER BY task, split, m.value DESC, model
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
_METRICS = """
    SELECT m.* REPLACE (100 * value AS value, 100 * ci_low AS ci_low, 100 * ci_high AS ci_high)
    FROM metrics m JOIN results r USING (model, task, split)
    WHERE benchmark = ? AND metric <> 'score' ORDER BY task, split, metric, model
"""


@dataclass(frozen=True)
class MetricTable:
    title: str
    text: ReportText
    models: list[str]
    # By metric, then by model and protocol.
    figures: dict[str, dict[tuple[str, str], Figure]]

    @property
    def main(self) -> dict[str, str]:
        """The headings of those of the benchmark's metrics that any model has."""
        return {metric: heading for metric, heading in self.text.metrics.items() if metric in self.figures}

    @property
    def protocols(self) -> list[str]:
        """The corrected one only where it differs."""
        differs = any(
            protocol == "corrected" and not figure.looks_like(its.get((model, "official")))
            for its in self.figures.values()
            for (model, protocol), figure in its.items()
        )
        return ["official", "corrected"] if differs else ["official"]


def read_tables(source: Source) -> dict[str, list[dict[str, Any]]]:
    return {name: source.rows(sql) for name, sql in _QUERIES.items()}


def metric_tables(source: Source, texts: Mapping[str, ReportText]) -> list[MetricTable]:
    """For each leaderboard whose benchmark names further metrics. `texts` are by leaderboard."""
    tables = []
    for benchmark, text in sorted(texts.items()):
        found: dict[str, dict[str, dict[tuple[str, str], Figure]]] = defaultdict(lambda: defaultdict(dict))
        for row in source.rows(_METRICS, [benchmark]) if text.metrics else ():
            title = f"{row['task']}, split {row['split']}"
            found[title][row["metric"]][row["model"], row["protocol"]] = Figure.of_metric(row)
        for title, figures in found.items():
            models = sorted({model for by_model in figures.values() for model, _ in by_model})
            tables.append(MetricTable(title, text, models, figures))
    return tables
