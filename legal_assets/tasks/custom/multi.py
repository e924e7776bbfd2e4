"""Scoring a question in which several options may be right."""

from collections.abc import Mapping, Set

from legal_assets.scoring.counts import Array, Totals, ratio


def multi_counts(chosen: Set[str], right: Set[str]) -> dict[str, float]:
    return {
        "correct": float(chosen == right),
        # As in exams, one wrong option forfeits the credit. Otherwise choosing everything would pay.
        "partial_credit": len(chosen) / len(right) if chosen <= right else 0.0,
        "option_f1": 2 * len(chosen & right) / (len(chosen) + len(right)),
        "unreadable": float(not chosen),
    }


def multi_metrics(totals: Totals) -> Mapping[str, Array]:
    others = {name: ratio(totals[name], totals["n"]) for name in ("partial_credit", "option_f1", "unreadable")}
    return {"accuracy": ratio(totals["correct"], totals["n"]), **others}
