"""The `### Speaker:` dialogues of question files."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.words import occurrences, squeezed, words

_LABEL = lazy_regex(r"^[ \t]*###[ \t]*(.*?):?[ \t]*$", re.MULTILINE)
# A quotation in a stem is often loose towards its end, so its start alone may have to find it.
_QUOTE_START_CHARACTERS = 60


class Speech(NamedTuple):
    speaker: str
    text: str


def one_line(text: str) -> str:
    return " ".join(text.split())


def parse_dialogue(dialogue: str) -> tuple[Speech, ...]:
    """The turns. A single line above the first label is the conversation's title, not speech."""
    above, *labelled = _LABEL.split(dialogue)
    turns = [
        Speech(one_line(speaker), one_line(text)) for speaker, text in zip(labelled[::2], labelled[1::2], strict=True)
    ]
    if not turns or "\n" in above.strip():
        turns.insert(0, Speech("", one_line(above)))
    return tuple(turn for turn in turns if turn.text)


def render_dialogue(turns: Sequence[Speech]) -> str:
    return "\n".join(f"{turn.speaker}: {turn.text}" if turn.speaker else turn.text for turn in turns)


def write_dialogue(turns: Sequence[Speech]) -> str:
    """The form that `parse_dialogue` reads."""
    return "\n".join(f"### {turn.speaker}:\n{turn.text}" for turn in turns)


def cut_before(turns: Sequence[Speech], target: str) -> tuple[tuple[Speech, ...], int] | None:
    """What was said before the target begins, and the index of its turn. None if it is not found."""
    spoken = "\n".join(turn.text for turn in turns)
    starts = list(occurrences(target, spoken)) or list(
        occurrences(" ".join(words(target))[:_QUOTE_START_CHARACTERS], spoken, whole_last_word=False)
    )
    if not starts:
        return None
    cuts = []
    for start in starts:
        index = spoken.count("\n", 0, start)
        cuts.append((index, spoken[spoken.rfind("\n", 0, start) + 1 : start].rstrip()))
    # A short target such as "Why not?" can occur by chance inside an earlier speech.
    index, said = next((cut for cut in cuts if not squeezed(cut[1])), cuts[0])
    partial = (Speech(turns[index].speaker, said),) if squeezed(said) else ()
    return (*turns[:index], *partial), index
