"""Reviews and the audit of a judge, as text."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from legal_assets.cli._printing import print_table

if TYPE_CHECKING:
    from legal_assets.api.judge_audit import JudgeAudit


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


def _number(value: float | None, low: float | None = None, high: float | None = None, form: str = ".1f") -> str:
    return "-" if value is None else f"{value:{form}}" + ("" if low is None else f" ({low:{form}} to {high:{form}})")
