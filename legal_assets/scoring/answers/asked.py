"""What a reply answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.answers import cues
from legal_assets.scoring.answers.text import normalize, sentence_before

_INLINE_OPTIONS = lazy_regex(r"(?<![A-Za-z])\(?A[:.)、].*?(?<![A-Za-z])B[:.)、].*", re.DOTALL)
_OPTION_HEADING = lazy_regex(r"(?<![A-Za-z])([A-Z]):")


@dataclass(frozen=True, slots=True)
class Asked:
    labels: tuple[str, ...]
    question: str
    # The sentence of it that asks.
    asking: str
    # Each label with its option's words, which have no closing punctuation.
    options: tuple[tuple[str, str], ...]
    several: bool
    # "Which statement is false?"
    wants_false: bool
    # "Which is not a tort?"
    wants_exception: bool

    @classmethod
    def of(cls, labels: Sequence[str], question: str, options: Sequence[str], *, several: bool) -> "Asked":
        question = normalize(question)
        # Some benchmarks write the options into the question.
        stem = _INLINE_OPTIONS.sub("", question).strip() if re.search(r"(?<![A-Za-z])C[:.)、]", question) else question
        options = options or _options_in(question, labels)
        end = stem.rfind("?") if "?" in stem[-120:] else len(stem.rstrip(" .。:()"))
        asking = sentence_before(stem, end)
        words = (normalize(option).rstrip(" .。;!") for option in options)
        wants_false = bool(cues.ASKS_FOR_FALSE.search(asking))
        return cls(
            labels=tuple(labels),
            question=stem,
            asking=asking,
            options=tuple(zip(labels, words, strict=True)) if len(options) == len(labels) else (),
            several=several,
            wants_false=wants_false,
            wants_exception=not wants_false and bool(cues.ASKS_FOR_EXCEPTION.search(asking)),
        )


def _options_in(question: str, labels: Sequence[str]) -> list[str]:
    """The options of a question that ends in "A:…;B:…;C:…". Empty unless each label heads one, in order."""
    pieces = _OPTION_HEADING.split(question)
    headings, words = pieces[1::2][-len(labels) :], pieces[2::2][-len(labels) :]
    return [each.strip() for each in words] if len(labels) > 2 and headings == list(labels) else []
