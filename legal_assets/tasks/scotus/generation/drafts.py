"""A question before its wrong options are chosen."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from legal_assets.core.hashing import fingerprint
from legal_assets.tasks.scotus.generation.argument import Passage, Shown

WRONG_OPTIONS = 3


@dataclass(frozen=True, slots=True)
class Option:
    text: str
    # Two options clash if the meaning of one lies within the other's.
    meaning: frozenset[str]
    # How often the case uses it.
    frequency: int = 1
    category: str | None = None
    # How badly it matches the right option; 0 is a perfect match.
    mismatch: float = 0.0

    def clashes_with(self, other: "Option") -> bool:
        # Phrases with a word in common, such as "lower courts" and "appellate courts", often fit the same blank.
        if self.category and other.category and self.meaning & other.meaning:
            return True
        return self.meaning <= other.meaning or other.meaning <= self.meaning


@dataclass(frozen=True, slots=True)
class QuestionDraft:
    passage: Passage
    stem: str
    shown: Shown
    right: Option
    # The options from which three are chosen, best matches first.
    candidates: tuple[Option, ...]
    # The model that wrote any of the options.
    generator: str | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)


def draw(*parts: object) -> float:
    """A number from 0 to 1 that depends on the parts alone, on any machine and release of Python."""
    return int(fingerprint(*parts)[:12], 16) / 16**12
