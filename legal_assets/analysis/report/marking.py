"""Texts with stretches marked in them: a passage in its page or clause, and quotations in an answer."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from legal_assets.core.records import Document

# From the mildest to the worst.
Tone = Literal["", "plain", "good", "doubt", "bad"]
_TONES = ("", "plain", "good", "doubt", "bad")
# In characters: the longest page or clause that is shown whole, and else how much is shown on each side of a passage.
_LONGEST_PLACE, _AROUND = 4000, 300


class Mark(NamedTuple):
    start: int
    end: int
    tone: Tone
    title: str = ""


class Stretch(NamedTuple):
    text: str
    # The classes of its mark.
    marks: str = ""
    title: str = ""


def marked(text: str, marks: Sequence[Mark]) -> list[Stretch]:
    """Where marks overlap, the worst one shows."""
    cuts = sorted({0, len(text), *(min(max(0, cut), len(text)) for mark in marks for cut in mark[:2])})
    stretches = []
    for start, end in pairwise(cuts):
        here = [mark for mark in marks if mark.start <= start < mark.end]
        tone = max((mark.tone for mark in here), key=_TONES.index, default="")
        stretches.append(Stretch(text[start:end], tone, "; ".join(dict.fromkeys(mark.title for mark in here))))
    return stretches


def in_its_place(document: Document, mark: Mark) -> list[Stretch]:
    """The passage within its page or clause. Where that is long or unknown, within the lines around it."""
    text, starts = document.text, [start for start, _ in document.places]
    start = max((each for each in starts if each <= mark.start), default=0)
    end = min((each for each in starts if each >= mark.end), default=len(text))
    first, last = start, end
    if not starts or end - start > _LONGEST_PLACE:
        first, last = max(start, mark.start - _AROUND), min(end, mark.end + _AROUND)
        # Whole lines read better, and are stored once for all the passages near them.
        first = text.rfind("\n", max(start, first - _AROUND), first) + 1 or first
        last = cut if (cut := text.find("\n", last, min(end, last + _AROUND))) >= 0 else last
    before, after = text[first : mark.start].lstrip(), text[mark.end : last].rstrip()
    stretches = (
        Stretch("… " * (first > start) + before),
        Stretch(text[mark.start : mark.end], mark.tone, mark.title),
        Stretch(after + " …" * (last < end)),
    )
    return [each for each in stretches if each.text]
