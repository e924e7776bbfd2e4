"""Who really spoke a question's target, judged from the dialogue alone."""

import re
from collections.abc import Sequence

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.words import holds
from legal_assets.tasks.scotus.dialogue import Speech

_JUSTICE = lazy_regex(r"\bjustice\b|^(?:the court|question)$", re.IGNORECASE)
# The published dialogues take a justice's name inside a speech for a label, which leaves the rest of that speech
# under the justice's name, starting in mid-sentence.
_TORN_OFF = lazy_regex(r"""[,.;:]|['’]s\b""")
_UNFINISHED = lazy_regex(r"[\w,]$")


def is_justice(label: str) -> bool:
    return _JUSTICE.search(label) is not None


def _continues(turn: Speech, previous: Speech | None) -> bool:
    if not is_justice(turn.speaker):
        return False
    if _TORN_OFF.match(turn.text):
        return True
    if previous is None:
        return turn.text[0].islower()
    return _UNFINISHED.search(previous.text) is not None and (
        turn.text[0].islower() or (turn.text.startswith("--") and previous.text.endswith(","))
    )


def spoken_by_justice(turns: Sequence[Speech], start: int, phrase: str = "") -> bool | None:
    """Whether a justice speaks the turn at `start`, or the first from there that holds the phrase. None if unclear."""
    if not any(is_justice(turn.speaker) for turn in turns):
        return None
    index = next((i for i in range(start, len(turns)) if holds(turns[i].text, phrase)), start)
    while _continues(turns[index], turns[index - 1] if index else None):
        if not index:
            return False  # It is nearly always counsel who names a justice.
        index -= 1
    return is_justice(turns[index].speaker) if turns[index].speaker else None
