"""The sentences of an argument, and which of them are fit to be quoted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.words import words
from legal_assets.tasks.audit.flags import has_junk
from legal_assets.tasks.scotus.generation.vocabulary import load_vocabulary

_END = lazy_regex(r"""[.?!]["”']?(?=\s+(?:["“]?[A-Z]|--))""")
_ABBREVIATED = lazy_regex(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|St|Jr|Sr|No|Nos|Inc|Co|Corp|Gen|Sec|Art|App|Pet|Stat|Cir|Fed|Reg|Ft|vs?)|(?<![\w'])[A-Z])\.$"
)
_COMPLETE = lazy_regex(r"""["“]?[A-Z].*[.?]["”']?""")
_BREAK = lazy_regex(r"--|—|\.\.\.|…")
_MOST_BREAKS = 4
# Stage directions, blanks of the source's own, and words that a transcript has split ("woul d", "nitty- gritty").
_GARBLED = lazy_regex(
    r"[\[\]_]|###|\((?:Laugh|Inaud|Cross|Voice)|[a-z] [b-hj-uw-z](?=[ ,.?])|[a-z](?:- | -)[a-z]|-- ?\d+ ", re.ASCII
)


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    start: int


def sentences(speech: str) -> Iterator[Sentence]:
    start = 0
    ends = [
        found.end()
        for found in _END.finditer(speech)
        if not _ABBREVIATED.search(speech, max(0, found.end() - 8), found.end())
    ]
    for end in [*ends, len(speech)]:
        if text := speech[start:end].strip():
            yield Sentence(text, speech.index(text, start))
        start = end


def content_words(text: str) -> list[str]:
    """The words that say what a text is about."""
    known = load_vocabulary()
    empty = (known.function_words, known.determiners, known.verbs, known.fillers)
    return [word for word in words(text) if len(word) > 2 and not any(word in each for each in empty)]


def is_fluent(text: str) -> bool:
    return len(_BREAK.findall(text)) <= _MOST_BREAKS


def is_quotable(text: str) -> bool:
    """Whether the text is whole sentences, with few false starts and nothing that the transcript garbled."""
    return (
        _COMPLETE.fullmatch(text) is not None and is_fluent(text) and not _GARBLED.search(text) and not has_junk(text)
    )
