"""Judged scores, reviews and the audit of a judge, as text."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from legal_assets.cli._printing import print_table

if TYPE_CHECKING:
    from legal_assets.api.judge_audit import JudgeAudit
    from legal_assets.api.records import Run

_OPEN_RESULTS = """
    SELECT model, task, split, judge,
           max(value) FILTER (metric = 'score') AS score, max(n) AS graded,
           max(value) FILTER (metric = 'answer_words') AS words
    FROM metrics JOIN results USING (model, task, split)
    WHERE judge IS NOT NULL AND protocol = 'official' AND list_contains(?, task || '/' || split)
    GROUP BY ALL HAVING words IS NOT NULL ORDER BY task, split, score DESC
"""
_CITED = """
    SELECT model, task, count(*) AS cited, count(*) FILTER (status = 'matched') AS matched,
           count(*) FILTER (status = 'name or year differs') AS "name or year differs",
           count(*) FILTER (status IN ('wrong court', 'impossible page', 'parallel citation differs'))
               AS "wrong court or page",
           count(*) FILTER (status = 'not in your list') AS "not in your list",
           count(*) FILTER (status = 'cannot be checked') AS "cannot be checked"
    FROM cited WHERE list_contains(?, task || '/' || split) AND model NOT LIKE 'baseline:%'
    GROUP BY model, task, split HAVING cited > "cannot be checked" ORDER BY ALL
"""
_PRINTED = """
    SELECT model, task, split, metric, value, ci_low, ci_high FROM metrics
    WHERE list_contains(?, task || '/' || split) AND list_contains(?, metric) AND protocol = 'official'
    ORDER BY task, split, metric, model
"""
_REVIEWED = "FROM review_summaries WHERE list_contains(?, task || '/' || split) ORDER BY task, split, model"


def print_grading(done: "Run") -> None:
    from legal_assets.store.reading import query
    from legal_assets.tasks.registry import benchmarks

    where = [[str(each) for each in done.task_splits]]
    judged = query(done.home, _OPEN_RESULTS, where)
    if judged:
        lines = (
            [row["model"], row["task"], row["judge"], _number(row["score"]), row["graded"], f"{row['words']:.0f}"]
            for row in judged
        )
        columns = ["model", "task", "judge", "score", "questions graded", "words an answer"]
        print_table(columns, lines, "The judge's grades. Correct them with: legal-assets review export")
    scores = {(row["model"], row["task"], row["split"]): row["score"] for row in judged}
    reviewed = query(done.home, _REVIEWED, where)
    print_reviews([row | {"score": scores.get((row["model"], row["task"], row["split"]))} for row in reviewed])
    if cited := query(done.home, _CITED, where):
        print_table(list(cited[0]), (list(row.values()) for row in cited), "Authorities. The table cited lists each")
    names = [name for each in benchmarks().values() for name in each.report_text().printed]
    if further := query(done.home, _PRINTED, [*where, names]):
        lines = ([row["model"], f"{row['task']}/{row['split']}", row["metric"], _share(row)] for row in further)
        print_table(["model", "task", "metric", "value (95%)"], lines, "Further metrics, official")


def print_reviews(summaries: Sequence[Mapping[str, Any]]) -> None:
    for row in summaries:
        halving = row["reviews_to_halve"] or ("too many, or not known" if row["ci_low"] is not None else "-")
        lines = [
            ("reviews", f"{row['reviews']} of {row['answers']} answers"),
            ("score before review", _number(row["score"])),
            ("reviewed score (95%)", _number(row["score_reviewed"], row["ci_low"], row["ci_high"])),
            ("judge's bias, in points (95%)", _number(row["judge_bias"], row["bias_low"], row["bias_high"], "+.1f")),
            ("agreement within 10 points", _number(row["agreement"], form=".0%")),
            ("correlation", _number(row["correlation"], form=".2f")),
            ("more reviews to halve the interval", halving),
        ]
        print_table([f"{row['model']} on {row['task']}/{row['split']}", ""], lines)


def print_judge_audit(found: "JudgeAudit") -> None:
    lines = (
        [
            each.judge,
            each.task,
            each.answer,
            _number(each.score),
            each.graded,
            each.ungraded,
            "" if each.passed else "FAILED",
        ]
        for each in found.probes
    )
    print_table(["judge", "task", "answer", "score", "graded", "ungraded", ""], lines)


def _share(row: Mapping[str, Any]) -> str:
    return _number(row["value"], row["ci_low"], row["ci_high"], ".3f")


def _number(value: float | None, low: float | None = None, high: float | None = None, form: str = ".1f") -> str:
    return "-" if value is None else f"{value:{form}}" + ("" if low is None else f" ({low:{form}} to {high:{form}})")
