"""A contract without one of its clauses."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from random import Random

from legal_assets.core.records import Document, Item
from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.quotes import QuoteStatus, look_up
from legal_assets.tasks.fields.altered.edits import NOT_STATED, STILL_READABLE, Alteration, Edit, LeftOutError, cues

_Span = tuple[int, int]

# Not after an abbreviation or a clause's number, so a heading keeps its number. A page break ends no sentence.
_SENTENCE_END = lazy_regex(
    r"\.(?<=[a-z)\"”]{3}\.)(?<!Corp\.)\s+(?=[A-Z(\d\"“])|\.(?<=[A-Z]{3}\.)(?<!INC\.)\s+"
    r"|\n(?<![a-z,]\n)(?<![a-z,] \n)\s*\n\s*(?![a-z\s])"
)
_NUMBERED = lazy_regex(r"(?i:section |article )?(?:\d+\.|\(\w{1,4}\)|[A-Za-z]\.\s)")
# In characters: how much may go besides the marked passages.
_MOST_BESIDES = 4000
# A sentence with this share of a marked passage's pairs of words says much the same.
_ALIKE = 0.4
# A phrase in more sentences than this is the contract's usual wording, and points to no one clause.
_MOST_ECHOES = 3
_JOINING_WORDS = frozenset(
    re.findall(
        r"\w+",
        "shall will must this that such with without from under upon other party parties either each which have been "
        "prior written notice consent hereunder herein including limited limitation provided however than rights",
    )
)


@lru_cache(maxsize=16)
def _sentences(text: str) -> list[_Span]:
    return list(pairwise([0, *(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]))


def _paragraphs(text: str) -> Iterator[_Span]:
    starts = (
        at for at, _ in _sentences(text)[1:] if _NUMBERED.match(text, at) or re.search(r"\n\s*$", text[at - 9 : at])
    )
    return pairwise([0, *starts, len(text)])


def without_clause(item: Item, chance: Random) -> Alteration:
    """A reviewer marks only a clause's core. So its paragraph goes too, and every sentence that speaks of it."""
    passages = [part for each in item.context.get("passages", ()) for part in each.split(" ... ") if part.strip()]
    if not any(cue.search(passage) for cue in cues(item) for passage in passages):
        raise LeftOutError(STILL_READABLE)
    removed: dict[str, list[Edit]] = {}
    for text, marked in _places(passages, item.documents).items():
        named = [found.span() for cue in cues(item) for found in cue.finditer(text)]
        gone = [*named, *_echoes(text, passages), *_overlapping(_paragraphs(text), marked)]
        removed[text] = [Edit(*sentence, "") for sentence in _overlapping(_sentences(text), gone)]
    size = sum(edit.end - edit.start for edits in removed.values() for edit in edits)
    if size > sum(map(len, passages)) + _MOST_BESIDES or 3 * size > sum(map(len, removed)):
        raise LeftOutError(STILL_READABLE)
    wordings = [_pairs_of_words(passage) for passage in passages]

    def shows_old(text: str) -> bool:
        """As the other party's half of a mutual clause would."""
        left = (_pairs_of_words(text[start:end]) for start, end in _sentences(text))
        return any(len(ours & theirs) > _ALIKE * len(ours) for theirs in left for ours in wordings)

    return Alteration("clause removed", "", lambda text: removed.get(text, [Edit(0, len(text), "")]), shows_old)


def _echoes(text: str, passages: Sequence[str]) -> list[_Span]:
    """The sentences with one of the passages' rare phrases, such as one on what follows if the clause is broken."""
    places = _phrase_places(text)
    echoes = (places.get(phrase, ()) for passage in passages for phrase in _phrases(passage))
    return [sentence for sentences in echoes if len(sentences) <= _MOST_ECHOES for sentence in sentences]


@lru_cache(maxsize=4)
def _phrase_places(text: str) -> dict[tuple[str, ...], list[_Span]]:
    places = defaultdict(list)
    for start, end in _sentences(text):
        for phrase in _phrases(text[start:end]):
            places[phrase].append((start, end))
    return places


def _phrases(text: str) -> set[tuple[str, ...]]:
    """Each run of three longer words in lower case, which leaves out names and defined terms."""
    words = [word for word in re.findall(r"\b[a-z]{4,}\b", text) if word not in _JOINING_WORDS]
    return set(zip(words, words[1:], words[2:], strict=False))


def _overlapping(spans: Iterator[_Span] | Sequence[_Span], others: Sequence[_Span]) -> list[_Span]:
    return [(start, end) for start, end in spans if any(start < last and first < end for first, last in others)]


def _places(passages: Sequence[str], documents: Sequence[Document]) -> dict[str, list[_Span]]:
    """By each document's text, where the passages are in it."""
    places: dict[str, list[_Span]] = {document.text: [] for document in documents}
    for passage in passages:
        if text := next((text for text in places if passage in text), None):
            places[text].append((text.index(passage), text.index(passage) + len(passage)))
            continue
        found = look_up(passage, documents)
        if found.status is not QuoteStatus.FOUND or not found.document or found.start is None or found.end is None:
            raise LeftOutError(NOT_STATED)
        places[found.document.text].append((found.start, found.end))
    return places


@lru_cache(maxsize=4096)
def _pairs_of_words(text: str) -> frozenset[tuple[str, str]]:
    return frozenset(pairwise(re.findall(r"[^\W\d_]+", text.casefold())))
