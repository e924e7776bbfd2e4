"""Looks a quotation up in documents, allowing the changes that a lawyer may make and no others."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from legal_assets.core.records import Document
from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.numerals import with_figures
from legal_assets.scoring.quotes.text import MODALS, NEGATIONS, Index, Word, index_of, is_number, words_in

_EDITORS_NOTE = lazy_regex(
    r"(?i)[(\[]\s*(?:sic|cleaned up|(?:my |our )?emphas[ie]s\b[^()\[\]]{0,40}|italics [^()\[\]]{0,20}"
    r"|(?:internal )?(?:citation|footnote|quotation|alteration)[^()\[\]]{0,40}omitted)\.?\s*[)\]]"
)
_ELLIPSIS = r"(?:\.\s?){2,}\.|…+|\*(?:\s\*){2,}"
# A bracket that opens a word, as in "[T]he", is read as part of that word.
_WORD_START = lazy_regex(r"\[([^\W\d_]{1,3})\](?=[^\W\d_])")
_GAP = lazy_regex(rf"(?P<ellipsis>\[\s*(?:{_ELLIPSIS})\s*\]|{_ELLIPSIS})|\[(?P<inserted>[^\[\]]*)\]")
# These negate nothing in the words around them.
_NO_DENIAL = lazy_regex(
    r"(?i)\bnot,? limited to|\b(?:whether|or) or not\b|\bor not\b|\bno\. ?\d+|\([^()]* [^()]*\)"
    r"|\bnicht (?:beschränkt|begrenzt) auf|(?-i:(?<=[a-z.,] )NE\b)|不限于|不可抗力|不动产|未成年|[无不]论"
)
_SENTENCE_END = lazy_regex(r"[.;]\s+(?=[A-Z(\d])|[。；]")
# Each reverses the words that follow it.
_EXCEPTIONS = frozenset({"except", "unless", "without"})
_UNIT = lazy_regex(r"\b(hour|day|week|month|year)s?\b")

# In words. Parts that are long enough to be unique may lie any distance apart.
_LONGEST_ELLIPSIS = 300
_LONGEST_REPLACED = 8
_UNIQUE_PART = 8
# Of the places where the part before could end, so many of the nearest are tried.
_MOST_TRIED = 3
# The share of its words that a quotation must have in common with a passage to count as that passage, altered.
_LEAST_SHARED = 0.6


class QuoteStatus(StrEnum):
    FOUND = "found"
    ALTERED = "altered"
    NOT_FOUND = "not found"


class Difference(NamedTuple):
    """Either side is empty where words were only added or only lost."""

    quoted: str
    original: str

    def __str__(self) -> str:
        if self.quoted and self.original:
            return f"{self.quoted!r} for {self.original!r}"
        return f"adds {self.quoted!r}" if self.quoted else f"leaves out {self.original!r}"


def in_words(differences: Iterable[Difference]) -> str | None:
    return "; ".join(map(str, differences)) or None


@dataclass(frozen=True, slots=True)
class Lookup:
    status: QuoteStatus
    # The passage, by its characters in the document's text. None where the quotation is not found.
    document: Document | None = None
    start: int | None = None
    end: int | None = None
    differences: tuple[Difference, ...] = ()

    @property
    def place(self) -> str | None:
        return None if self.document is None or self.start is None else self.document.place_of(self.start)


@dataclass(slots=True)
class _Part:
    """Words that must stand together, and what the quotation has between them and the part before."""

    words: list[Word]
    after_ellipsis: bool
    inserted: str
    # As in "terminat[es]".
    any_ending: bool = False

    @property
    def keys(self) -> list[str]:
        return [word.key for word in self.words]


def look_up(quote: str, documents: Iterable[Document], *, is_affirmed: bool = False) -> Lookup:
    """The first document that holds the quotation, else the passage most like it. Each document is indexed once.

    With `is_affirmed`, a rule that is quoted without the "No" or "Neither" of its subject is altered.
    """
    edited = _WORD_START.sub(r"\1", _EDITORS_NOTE.sub(" ", quote))
    parts = _parts(edited)
    # Brackets and dots may be the document's own.
    literal = [word.key for word in words_in(quote)]
    flagged, indexes = None, []
    for index in map(index_of, documents) if literal else ():
        indexes.append(index)
        for text in dict.fromkeys([index, index.body]):
            is_cut = False
            for first, last in text.occurrences(literal):
                if not (is_cut := is_affirmed and _follows_denial(text, first, last)):
                    return _passage(text, first, last, ())
                flagged = flagged or _passage(text, first - 1, last, [Difference("", text.text_of(first - 1, first))])
            if parts and not is_cut and (lookup := _in_order(parts, text)):
                if not lookup.differences:
                    return lookup
                flagged = flagged or lookup
    if flagged:
        return flagged
    near = [match for index in indexes if (match := _nearest(edited, parts, index.body))]
    return max(near, key=lambda match: match[0])[1] if near else Lookup(QuoteStatus.NOT_FOUND)


def _follows_denial(index: Index, first: int, last: int) -> bool:
    before = index.document.text[index.starts[first - 1] : index.starts[first]] if first else ""
    return before.rstrip() in ("No", "NO", "Neither", "NEITHER") and not MODALS.isdisjoint(index.keys[first:last])


def _passage(index: Index, first: int, last: int, differences: Sequence[Difference]) -> Lookup:
    status = QuoteStatus.ALTERED if differences else QuoteStatus.FOUND
    return Lookup(status, index.document, index.starts[first], index.ends[last - 1], tuple(differences))


def _parts(quote: str) -> list[_Part]:
    """A last part without words holds what is inserted at the very end."""
    parts: list[_Part] = []
    start, after_ellipsis, inserted = 0, False, ""
    for gap in [*_GAP.finditer(quote), None]:
        if words := words_in(quote, start, gap.start() if gap else None):
            touches = gap is not None and gap["inserted"] is not None and words[-1].end == gap.start()
            parts.append(_Part(words, after_ellipsis, inserted, touches))
            after_ellipsis, inserted = False, ""
        if gap:
            start = gap.end()
            after_ellipsis |= gap["ellipsis"] is not None
            inserted = f"{inserted} {gap['inserted'] or ''}".strip()
    return [*parts, _Part([], after_ellipsis, inserted)] if parts else []


class _Chain(NamedTuple):
    """The parts so far, as a range of the document's words."""

    first: int
    last: int
    differences: tuple[Difference, ...]

    def extended(self, last: int, change: Difference | None) -> "_Chain":
        return _Chain(self.first, last, (*self.differences, change) if change else self.differences)

    @property
    def cost(self) -> tuple[int, int]:
        return len(self.differences), self.last - self.first


def _in_order(parts: Sequence[_Part], index: Index) -> Lookup | None:
    """The shortest passage that has every part in order, preferring one whose gaps change no meaning."""
    *worded, closing = parts
    chains = [
        _Chain(first, last, ()).extended(last, _change_at_end(worded[0], index, first, first - 1))
        for first, last in index.occurrences(worded[0].keys, any_ending=worded[0].any_ending)
    ]
    for before, part in pairwise(worded):
        ends, widest, longer = [chain.last for chain in chains], _widest_gap(before, part, index), []
        for first, last in index.occurrences(part.keys, any_ending=part.any_ending) if chains else ():
            near = chains[bisect_left(ends, first - widest) : bisect_right(ends, first)][-_MOST_TRIED:]
            if tried := [each.extended(last, _change_in_gap(part, index, each.last, first)) for each in near]:
                longer.append(min(tried, key=lambda chain: chain.cost))
        chains = longer
    whole = (chain.extended(chain.last, _change_at_end(closing, index, chain.last, chain.last)) for chain in chains)
    best = min(whole, key=lambda chain: chain.cost, default=None)
    return _passage(index, *best) if best else None


def _change_at_end(part: _Part, index: Index, edge: int, beside: int) -> Difference | None:
    """At either end of the passage, a bracket may stand for the next word of its sentence."""
    if not part.inserted:
        return None
    has_word = 0 < edge < len(index.keys)
    is_near = has_word and not re.search(r"[.;:]", index.document.text[index.ends[edge - 1] : index.starts[edge]])
    return _change_in_brackets(part.inserted, index, beside, beside + 1 if is_near else beside)


def _widest_gap(before: _Part, part: _Part, index: Index) -> int:
    if not part.after_ellipsis:
        return _LONGEST_REPLACED
    return len(index.keys) if min(len(before.words), len(part.words)) >= _UNIQUE_PART else _LONGEST_ELLIPSIS


def _change_in_gap(part: _Part, index: Index, first: int, last: int) -> Difference | None:
    if not part.after_ellipsis:
        return _change_in_brackets(part.inserted, index, first, last)
    left_out = index.document.text[index.ends[first - 1] : index.starts[last]] if last > first else ""
    # Only the sentences that are quoted in part can be reversed by what is left out.
    sentences = _SENTENCE_END.split(
        _NO_DENIAL.sub(" ", " ".join(f"x{left_out}{index.text_of(last, last + 1)}".split()))
    )
    lost = words_in(f"{sentences[0]} {sentences[-1] if len(sentences) > 1 else ''}")[:-1]
    is_reversed = bool(left_out) and not part.inserted and index.keys[last - 1] in _EXCEPTIONS
    if is_reversed or _denies(word.key for word in lost) != _denies(word.key for word in words_in(part.inserted)):
        return Difference(f"... [{part.inserted}]" if part.inserted else "...", index.text_of(first, last))
    return None


def _change_in_brackets(inserted: str, index: Index, first: int, last: int) -> Difference | None:
    """Brackets may explain or replace words, but not a negation, a number, a period or a modal verb."""
    replaced = index.text_of(first, last)
    new, old = ({word.key for word in words_in(with_figures(text.casefold()))} for text in (inserted, replaced))
    changed = _denies(new) != _denies(old) or bool(old and (new - old) & _EXCEPTIONS)
    for new_ones, old_ones in zip(_terms(new), _terms(old), strict=True):
        changed |= bool(new_ones and old_ones and not new_ones <= old_ones)
    return Difference(f"[{inserted}]", replaced) if changed else None


def _terms(keys: set[str]) -> tuple[set[str], ...]:
    return keys & MODALS, set(filter(is_number, keys)), set(_UNIT.findall(" ".join(keys)))


def _denies(keys: Iterable[str]) -> bool:
    return not NEGATIONS.isdisjoint(keys)


def _nearest(quote: str, parts: Sequence[_Part], index: Index) -> tuple[float, Lookup] | None:
    """The passage that shares most words with the quotation, and that share."""
    words = [word for part in parts for word in part.words]
    keys = [word.key for word in words]
    # Each pair of words that the two share votes for where the quotation would start. Rare pairs count most.
    votes: Counter[int] = Counter()
    for offset, pair in enumerate(pairwise(keys)):
        positions = index.pairs.get(pair, ())
        for position in positions if len(positions) <= 200 else ():
            votes[(position - offset) // 4] += 1 + 10 // len(positions)
    matches = [_aligned(quote, parts, words, index, 4 * start) for start, _ in votes.most_common(3)]
    return max((match for match in matches if match), key=lambda match: match[0], default=None)


def _aligned(
    quote: str, parts: Sequence[_Part], words: Sequence[Word], index: Index, near: int
) -> tuple[float, Lookup] | None:
    keys = [word.key for word in words]
    gaps, count = {}, 0
    for part in parts[:-1]:
        gaps[count] = part
        count += len(part.words)
    reach = _LONGEST_ELLIPSIS if any(part.after_ellipsis for part in parts[1:-1]) else 10 + len(keys) // 2
    offset = max(near - reach, 0)
    window = index.keys[offset : near + len(keys) + reach]
    matcher = SequenceMatcher(None, keys, window, autojunk=len(keys) > 1000)
    blocks = [(at, offset + there, size) for at, there, size in matcher.get_matching_blocks() if size]

    def is_stray(before: tuple[int, int, int], after: tuple[int, int, int], size: int) -> bool:
        skipped = (after[1] - before[1]) - (after[0] - before[0])
        return size < 3 and skipped > 3 and not any(before[0] < at <= after[0] for at in gaps)

    while len(blocks) > 1 and is_stray(blocks[0], blocks[1], blocks[0][2]):
        del blocks[0]
    while len(blocks) > 1 and is_stray(blocks[-2], blocks[-1], blocks[-1][2]):
        del blocks[-1]
    shared = sum(size for _, _, size in blocks)
    if shared < _LEAST_SHARED * len(keys):
        return None
    # Unmatched words at either end are set against as many words of the document.
    first = max(blocks[0][1] - blocks[0][0], 0)
    last = min(blocks[-1][1] + len(keys) - blocks[-1][0], len(index.keys))
    differences: list[Difference] = []
    lost = 0
    for (at, there, size), (to, until, _) in pairwise([(0, first, 0), *blocks, (len(keys), last, 0)]):
        at, there = at + size, there + size
        if "".join(keys[at:to]) == "".join(index.keys[there:until]):
            continue
        if at == to and (gap := gaps.get(at)) and until - there <= _widest_gap(gap, gap, index):
            differences += filter(None, [_change_in_gap(gap, index, there, until)])
            continue
        quoted = " ".join(quote[words[at].start : words[to - 1].end].split()) if to > at else ""
        differences.append(Difference(quoted, index.text_of(there, until)))
        lost += until - there
    if not differences:
        differences = [Difference(" ".join(quote.split()), index.text_of(first, last))]
    return shared / (len(keys) + lost), _passage(index, first, last, differences)
