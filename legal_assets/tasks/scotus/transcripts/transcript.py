"""A parsed argument, whatever file it came from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

Role = Literal["justice", "advocate", "unknown"]

_DOCKET = re.compile(r"\b(\d{2}-\d{1,5}|\d{2}A\d{1,4})\b")


@dataclass(frozen=True, slots=True)
class Turn:
    speaker: str
    role: Role
    conversation_id: int
    text: str


@dataclass(frozen=True, slots=True)
class Transcript:
    case: str
    docket: str | None
    argued: date | None
    turns: tuple[Turn, ...]
    warnings: tuple[str, ...] = ()
    # The facts of the case. None where no file gives them; never borrowed from another case.
    background: str | None = None


def into_conversations(speeches: Sequence[tuple[str, Role, str]]) -> tuple[Turn, ...]:
    """A new conversation starts when a justice other than the current one speaks. The opening is number 1."""
    turns: list[Turn] = []
    number, current_justice = 1, None
    for speaker, role, text in speeches:
        if role == "justice" and speaker != current_justice:
            number += bool(turns)
            current_justice = speaker
        turns.append(Turn(speaker, role, number, text))
    return tuple(turns)


def spoken_docket(turns: Sequence[Turn]) -> str | None:
    """The docket number with which the presiding justice opens the argument."""
    found = _DOCKET.search(turns[0].text[:500]) if turns else None
    return found.group(1) if found else None
