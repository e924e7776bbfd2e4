"""The answer that a reply evidently gives."""

import re
from collections.abc import Sequence

_BOXED = re.compile(r"\\boxed\{+(?:\\text\{)?\s*([^{}]*?)\s*\}")


def extract_label(reply: str, labels: Sequence[str]) -> str | None:
    """The label that the reply gives, alone or in its last `\\boxed{}`. None if it gives none."""
    boxed = _BOXED.findall(reply)
    given = (boxed[-1] if boxed else reply).strip().casefold()
    return next((label for label in labels if label.casefold() == given), None)
