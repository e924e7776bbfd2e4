"""Intervals and p-values as text, alike in the terminal and the report."""


def interval_text(low: float | None, high: float | None) -> str:
    return "" if low is None or high is None else f"({low:.1f} to {high:.1f})"


def p_value_text(p_value: float | None) -> str:
    if p_value is None:
        return "-"
    return "< 0.001" if p_value < 0.001 else f"{p_value:.3f}"


def score_beside(score: float, limit: float) -> str:
    """With enough decimals to show on which side of the limit it lies."""
    side = round(score - limit, 9)
    digits = next((digits for digits in range(1, 9) if (round(score, digits) - limit) * side > 0 or not side), 9)
    return f"{score:.{digits}f}"
