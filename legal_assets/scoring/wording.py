"""Intervals, p-values and counts as text, alike in the terminal and the report."""

from collections.abc import Sequence


def interval_text(low: float | None, high: float | None) -> str:
    return "" if low is None or high is None else f"({low:.1f} to {high:.1f})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: Sequence[str], most: int = 3) -> str:
    """As in `a, b and c`, or `a, b and 4 more`."""
    *first, last = names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    return f"{', '.join(first)} and {last}" if first else last


def p_value_text(p_value: float | None) -> str:
    if p_value is None:
        return "-"
    return "< 0.001" if p_value < 0.001 else f"{p_value:.3f}"


def score_beside(score: float, limit: float) -> str:
    """With enough decimals to show on which side of the limit it lies."""
    side = round(score - limit, 9)
    digits = next((digits for digits in range(1, 9) if (round(score, digits) - limit) * side > 0 or not side), 9)
    return f"{score:.{digits}f}"
