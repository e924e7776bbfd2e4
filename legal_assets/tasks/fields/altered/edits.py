"""What all alterations share: edits to a text, and the reasons to leave a cell out."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from legal_assets.core.records import Document, Item

NOT_STATED = "the contract does not state the value in so many words"
STILL_READABLE = "the old answer could still be read"
NOT_ONE_VALUE = "the cell is not one value of a kind that can be altered"

_SAYS_NOTHING = frozenset(
    {"non", "not", "anti", "and", "the", "for", "post", "clause", "right", "rights", "date", "period", "contract"}
)
_REACH = 120
_STEM_LETTERS = 5
_SAME_MEANING = {
    "assig": "assign|transferable",
    "audit": "audit|inspect",
    "cap": r"cap(?:s|ped)?\b",
    "compe": "compet|exclusiv",
    "reven": "reven|royalt",
    "royal": "reven|royalt",
}


class LeftOutError(Exception):
    """No copy is made for this cell. The message says why."""


class Edit(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Alteration:
    # Such as `date` or `clause removed`.
    kind: str
    # The new cell.
    value: str
    # For a contract or a passage. They are in order, and do not overlap.
    edits: Callable[[str], Sequence[Edit]]
    # Whether the old answer can be read from an altered text.
    shows_old: Callable[[str], object]


def edited(text: str, edits: Iterable[Edit]) -> str:
    pieces, done = [], 0
    for edit in edits:
        pieces += [text[done : edit.start], edit.text]
        done = edit.end
    return "".join([*pieces, text[done:]])


def edited_document(document: Document, edits: Sequence[Edit]) -> Document:
    def moved(at: int) -> int:
        return at + sum(len(edit.text) - (min(at, edit.end) - edit.start) for edit in edits if edit.start < at)

    places = tuple((moved(at), label) for at, label in document.places)
    return replace(document, text=edited(document.text, edits), places=places)


def in_case_of(old: str, new: str) -> str:
    if old.isupper() or old.islower():
        return new.upper() if old.isupper() else new.lower()
    return new.title().replace(" And ", " and ") if new.islower() else new


def cues(item: Item) -> list[re.Pattern[str]]:
    """Patterns for the words of the field's name, by which a reader would look for it."""
    words = (word for word in re.findall(r"[^\W\d_]{3,}", item.metadata["field"].lower()) if word not in _SAYS_NOTHING)
    stems = (word.removesuffix("ility")[:_STEM_LETTERS] for word in words)
    return [re.compile(rf"(?i)\b(?:non|sub|un)?(?:{_SAME_MEANING.get(stem, stem)})") for stem in stems]


def matches_near(anchor: re.Pattern[str], pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The matches of a slow pattern, each of which holds a match of the quick `anchor`."""
    windows: list[list[int]] = []
    for found in anchor.finditer(text):
        if not windows or found.start() - _REACH > windows[-1][1]:
            windows.append([max(0, found.start() - _REACH), 0])
        windows[-1][1] = found.end() + _REACH
    return (found for start, end in windows for found in pattern.finditer(text, start, end))


def around(text: str, start: int, end: int, reach: int = 300) -> str:
    return text[max(0, start - reach) : end + reach]
