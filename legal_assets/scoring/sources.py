"""Where a system's sources lie in the documents, and how much of the gold passages they cover."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from legal_assets.core.records import Corpus, Document
from legal_assets.core.sources import Source
from legal_assets.scoring.quotes import Difference, Lookup, QuoteStatus, look_up

UNKNOWN_DOCUMENT, OUTSIDE_TEXT, UNCHECKED = "unknown document", "outside the text", "cannot be checked"
# Chunks cut passages, so one counts as found from this share of its characters.
_FOUND_FROM = 0.5
_MOST_PLACES = 100


class Span(NamedTuple):
    document: str
    start: int
    end: int


# A passage that should be found, at each place where its document has it.
Passage = Sequence[Span]


@dataclass(frozen=True, slots=True)
class Located:
    """One source of an answer."""

    # As the system gave it.
    name: str
    # A QuoteStatus, UNKNOWN_DOCUMENT, OUTSIDE_TEXT or UNCHECKED.
    status: str
    document: Document | None = None
    # More than one where the document repeats the source's text.
    spans: tuple[Span, ...] = ()
    own_text: str | None = None
    differences: tuple[Difference, ...] = ()
    problem: str | None = None


def locate(source: Source, corpus: Corpus, attached: Sequence[Document] = ()) -> Located:
    name, text = (source, None) if isinstance(source, str) else (source["document"], source.get("text"))
    if not (corpus.documents or attached):
        cause = "the task has no documents; name their folder as `corpus:` in a task file"
        return Located(name, UNCHECKED, own_text=text, problem=cause)
    named = Corpus(tuple(attached)).named(name) or corpus.named(name)
    if len(named) != 1:
        cause = f"could be {named[0].name!r} or {named[1].name!r}" if named else "is no document of the task"
        like = f", which has names like {corpus.documents[0].name!r}" if corpus.documents and not named else ""
        return Located(name, UNKNOWN_DOCUMENT, own_text=text, problem=f"{name[:200]!r} {cause}{like}")
    (document,) = named
    found = Located(name, QuoteStatus.FOUND, document, own_text=text)
    if isinstance(source, str):
        return replace(found, spans=(Span(document.name, 0, len(document.text)),))
    start, end = source.get("start"), source.get("end")
    if start is not None and end is not None:
        if not 0 <= start < end <= len(document.text):
            cause = f"the span {start} to {end} lies outside {name!r}, which has {len(document.text)} characters"
            return replace(found, status=OUTSIDE_TEXT, problem=cause)
        if text is None or text == document.text[start:end]:
            return replace(found, spans=(Span(document.name, start, end),))
    # A system that reads the file itself counts other offsets, so its text decides.
    lookup, spans = places_of(text or "", document)
    return replace(found, status=lookup.status, spans=spans, differences=lookup.differences)


def likely_holders(text: str, documents: Sequence[Document]) -> list[Document]:
    """Those with most of the text's longest words, the best first. Indexing every document would be slow."""
    longest = sorted(re.findall(r"[^\W\d]+", text.casefold()), key=len)[-6:]
    held = {each: sum(word in _folded(each) for word in longest) for each in documents}
    likely = (each for each in documents if len(documents) == 1 or 3 * held[each] >= 2 * len(longest))
    return sorted(likely, key=lambda each: -held[each])


@lru_cache(maxsize=1024)
def _folded(document: Document) -> str:
    return document.text.casefold()


def places_of(text: str, document: Document) -> tuple[Lookup, tuple[Span, ...]]:
    """Each place where the document has the text, which may begin and end inside a word, as a chunk can."""
    if spans := _exact_places(text, document):
        return Lookup(QuoteStatus.FOUND, document, spans[0].start, spans[0].end), spans
    lookup = look_up(text, [document])
    if lookup.status is QuoteStatus.ALTERED and len(words := text.split()) > 2:
        inner = look_up(" ".join(words[1:-1]), [document])
        if inner.status is QuoteStatus.FOUND and all(each.quoted in each.original for each in lookup.differences):
            lookup = replace(lookup, status=QuoteStatus.FOUND, differences=())
    if lookup.start is None or lookup.end is None:
        return lookup, ()
    return lookup, _exact_places(document.text[lookup.start : lookup.end], document)


def _exact_places(text: str, document: Document) -> tuple[Span, ...]:
    spans: list[Span] = []
    while text and len(spans) < _MOST_PLACES:
        if (start := document.text.find(text, spans[-1].end if spans else 0)) < 0:
            break
        spans.append(Span(document.name, start, start + len(text)))
    return tuple(spans)


@dataclass(frozen=True, slots=True)
class Coverage:
    """Shares of characters. One that is retrieved twice counts once."""

    precision: float
    recall: float
    passages_found: int


def coverage(passages: Sequence[Passage], sources: Sequence[Located]) -> Coverage:
    """Of several places with the same words, the one that fits best counts."""
    anywhere = _merged(span for passage in passages for span in passage)
    retrieved = _merged(max(each.spans, key=lambda span: _shared(span, anywhere)) for each in sources if each.spans)
    chosen = [max(passage, key=lambda span: _shared(span, retrieved)) for passage in passages]
    gold = _merged(chosen)
    shared = sum(_shared(span, retrieved) for span in gold)
    # A text that cannot be placed was retrieved all the same.
    size = _size(retrieved) + sum(len(each.own_text or "") for each in sources if not each.spans)
    found = sum(_shared(span, retrieved) >= _FOUND_FROM * _size([span]) for span in chosen)
    return Coverage(shared / size if size else 0.0, shared / _size(gold), found)


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and merged[-1].document == span.document and span.start <= merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return merged


def _shared(span: Span, apart: Iterable[Span]) -> int:
    same = (other for other in apart if other.document == span.document)
    return sum(max(0, min(span.end, other.end) - max(span.start, other.start)) for other in same)


def _size(spans: Iterable[Span]) -> int:
    return sum(span.end - span.start for span in spans)
