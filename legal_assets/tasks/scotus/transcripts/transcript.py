"""A parsed argument, whatever file it came from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from legal_assets.core.regexes import lazy_regex

Role = Literal["justice", "advocate", "unknown"]
Origin = Literal["oyez_json", "oyez_print", "court_pdf"]
ConversationRule = Literal["change_of_justice", "long_question"]
Speeches = Sequence[tuple[str, Role, str]]

UNKNOWN_SPEAKER = "Unknown"
ANONYMOUS_JUSTICE = "Unidentified Justice"

_DOCKET = lazy_regex(r"\b(?:\d{2}-\d{1,5}|\d{2}A\d{1,4})\b")
_DATE = lazy_regex(r"([A-Z][a-z]+)\s+(\d{1,2}),\s*(\d{4})")
_LONG_QUESTION_WORDS = 25
_SHORTEST_CONVERSATION = 4


@dataclass(frozen=True, slots=True)
class Turn:
    speaker: str
    role: Role
    conversation_id: int
    text: str

    @property
    def is_anonymous(self) -> bool:
        return self.role == "unknown" or self.speaker == ANONYMOUS_JUSTICE


@dataclass(frozen=True, slots=True)
class Transcript:
    case: str
    docket: str | None
    argued: date | None
    turns: tuple[Turn, ...]
    warnings: tuple[str, ...] = ()
    # The facts of the case. None where no file gives them; never borrowed from another case.
    background: str | None = None
    conversation_rule: ConversationRule = "change_of_justice"
    origin: Origin = "oyez_print"
    # Oyez's own id and title of the hearing, where the file has them.
    hearing_id: int | None = None
    hearing: str = ""


def into_conversations(speeches: Speeches) -> tuple[tuple[Turn, ...], ConversationRule]:
    """Number the conversations from 1, and say by which rule."""
    unnumbered = [Turn(speaker, role, 0, text) for speaker, role, text in speeches]
    bench = [turn for turn in unnumbered if turn.role != "advocate"]
    if 2 * sum(turn.is_anonymous for turn in bench) > len(bench):
        return _by_long_question(speeches), "long_question"
    return _by_change_of_justice(speeches), "change_of_justice"


def _by_change_of_justice(speeches: Speeches) -> tuple[Turn, ...]:
    turns: list[Turn] = []
    number, current_justice = 1, None
    for speaker, role, text in speeches:
        if role == "justice" and speaker != current_justice:
            number += bool(turns)
            current_justice = speaker
        turns.append(Turn(speaker, role, number, text))
    return tuple(turns)


def _by_long_question(speeches: Speeches) -> tuple[Turn, ...]:
    """With the bench anonymous, a long question after a finished answer is the best sign of a new line of thought."""
    turns: list[Turn] = []
    number, began = 1, 0
    for index, (speaker, role, text) in enumerate(speeches):
        if role != "advocate" and turns and turns[-1].role != "justice":
            answered = not turns[-1].text.rstrip(". ").endswith("-")
            substantial = len(text.split()) >= _LONG_QUESTION_WORDS and index - began >= _SHORTEST_CONVERSATION
            if (number == 1 and index > 1) or (answered and substantial):
                number, began = number + 1, index
        turns.append(Turn(speaker, role, number, text))
    return tuple(turns)


def spoken_dockets(turns: Sequence[Turn]) -> list[str]:
    """The docket numbers with which the presiding justice opens the argument."""
    return _DOCKET.findall(turns[0].text[:500]) if turns else []


def normal_docket(docket: str) -> str:
    """`156, Orig.` and `156-orig` are one docket, and Oyez lets some end in a space."""
    return re.sub(r"[\s,]+(?=orig)", "-", docket.strip(" ."), flags=re.IGNORECASE).replace("Orig", "orig")


def dates_in(text: str) -> list[date]:
    found = []
    for parts in _DATE.findall(text):
        try:
            found.append(datetime.strptime(" ".join(parts), "%B %d %Y").date())
        except ValueError:
            continue
    return found
