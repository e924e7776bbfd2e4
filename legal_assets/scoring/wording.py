"""Intervals and p-values as text, alike in the terminal and the report."""


def interval_text(low: float | None, high: float | None) -> str:
    return "" if low is None or high is None else f"({low:.1f} to {high:.1f})"


def p_value_text(p_value: float | None) -> str:
    if p_value is None:
        return "-"
    return "< 0.001" if p_value < 0.001 else f"{p_value:.3f}"
