"""Whether a system quoted the clause that a reviewer marked. It may start or end elsewhere, but may change no word."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from legal_assets.core.records import Document
from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.quotes import Lookup, QuoteStatus, look_up
from legal_assets.scoring.quotes.text import words_in
from legal_assets.scoring.values.pointers import FOOTNOTES, IN_BRACKETS

_LABEL = r"(?:clause|cl|section|sec|s|article|art|paragraph|para|§)\.? ?"
_NUMBERING = r"(\d+(?:\.\d+)*)(?: ?\(\w{1,4}\))*\.?"
_ONLY_A_REFERENCE = lazy_regex(rf"(?i)(?:yes\W+)?(?:see )?(?:{_LABEL})?{_NUMBERING}\)?")
# A system's own pointer to the clause, before or after its words.
_POINTER = lazy_regex(
    rf"(?i)^(?:yes[,:.]? ?[-–—]? )?(?:{_LABEL}{_NUMBERING}(?::| [-–—]) )?"
    rf"|(?: ?[(\[]{_LABEL}{_NUMBERING}[)\]]| ?{IN_BRACKETS})\W*$|(?<=[.;\"”]){FOOTNOTES}$"
)
_HEADING = lazy_regex(rf"(?im)^[ \t]*(?:{_LABEL})?{_NUMBERING}[ \t]+\S")
# An empty line, or an ellipsis after the end of a sentence.
_BREAK = lazy_regex(r"\s*\n\s*\n\s*|(?<=[^.][.;])\s+(?:\.\.\.|…)\s+")
# What a word cannot lose and keep its sense.
_REVERSING_START, _REVERSING_END = lazy_regex(r"(?i)un|non|i[lmnr]|dis|mis"), lazy_regex(r"(?i)not|less|n?t")
_WORD_STEM = lazy_regex(r"\b([^\W\d_]{4,5})[^\W\d_]*")
_SENTENCE_END = lazy_regex(r"(?<=[.;])\s|\n\s*\n")
# A word tells a clause from others if at most this share of the contract's sentences have it.
_MOST_COMMON = 0.1
# Fewer such words can meet in one sentence by chance.
_FEWEST_POINTING = 2
# A quotation may be this many times as long as the marked clauses, and so many words more.
_MOST_TIMES, _MOST_MORE_WORDS = 3, 100
# In words. Where no clause is marked, a quotation may be this long, or half of the contract.
_LONG_CLAUSE = 300


def passage_in(quotation: str, contract: Sequence[Document]) -> Lookup:
    found = look_up(quotation := _POINTER.sub("", quotation), contract)
    if found.status is QuoteStatus.ALTERED and (whole := _with_whole_words(quotation, contract)):
        return look_up(whole, contract)
    return found


def _with_whole_words(quotation: str, contract: Sequence[Document]) -> str | None:
    """A passage that was cut out by position may start or end within a word. A cut number is not made whole."""
    for text in (document.text for document in contract):
        if (start := text.find(quotation)) >= 0:
            end = start + len(quotation)
            before = "".join(takewhile(str.isalpha, text[max(0, start - 40) : start][::-1]))[::-1]
            after = "".join(takewhile(str.isalpha, text[end : end + 40]))
            if not (_REVERSING_START.fullmatch(before) or _REVERSING_END.fullmatch(after)):
                return before + quotation + after
    return None


def separate_clauses(texts: Sequence[str], contract: Sequence[Document]) -> list[str]:
    """Paragraphs and sentences that do not follow each other in the contract are clauses of their own."""
    clauses = []
    for text in texts:
        first, *others = _BREAK.split(text.strip())
        if not others or _is_in(text, contract):
            clauses.append(text)
            continue
        clauses.append(first)
        for paragraph in others:
            if _is_in(joined := f"{clauses[-1]}\n\n{paragraph}", contract):
                clauses[-1] = joined
            elif words_in(paragraph):
                clauses.append(paragraph)
    return clauses


def _is_in(quotation: str, contract: Sequence[Document]) -> bool:
    return passage_in(quotation, contract).status is QuoteStatus.FOUND


def is_summary(text: str, contract: Sequence[Document]) -> bool:
    """Whether a reviewer's cell is neither a clause's number nor, give or take a slip, its words."""
    if _ONLY_A_REFERENCE.fullmatch(text) or any(text in document.text for document in contract):
        return False
    return passage_in(text, contract).status is QuoteStatus.NOT_FOUND


def fits_summary(summary: str, quoted: Sequence[str], contract: Sequence[Document]) -> bool:
    """False where the summary's rare words point to a sentence of the contract, and the quotations have none."""
    if sum(map(_length, quoted)) > max(_LONG_CLAUSE, sum(_length(each.text) for each in contract) / 2):
        return False
    stems = _stems(summary)
    shared = [stems & each for each in _rare_stems(tuple(contract))]
    if all(len(each) < _FEWEST_POINTING for each in shared):
        return True
    return any(not _stems(each).isdisjoint(set[str]().union(*shared)) for each in quoted)


def _stems(text: str) -> set[str]:
    return set(_WORD_STEM.findall(text.casefold()))


@lru_cache(maxsize=16)
def _rare_stems(contract: tuple[Document, ...]) -> list[set[str]]:
    """Of each sentence."""
    sentences = [_stems(sentence) for document in contract for sentence in _SENTENCE_END.split(document.text)]
    counts = Counter(stem for sentence in sentences for stem in sentence)
    return [{stem for stem in each if counts[stem] <= max(2, _MOST_COMMON * len(sentences))} for each in sentences]


def same_clause(marked: Sequence[str], quoted: Sequence[str], contract: Sequence[Document]) -> bool:
    """The quotations must hold at least half of one marked clause, and all else in them must be in the contract."""
    if any(map(_ONLY_A_REFERENCE.fullmatch, marked)):
        return any(_stands_at(clause, each, contract) for clause in marked for each in quoted)
    if sum(map(_length, quoted)) > _MOST_TIMES * sum(map(_length, marked)) + _MOST_MORE_WORDS:
        return False
    inside = {clause: {each for each in quoted if _holds(clause, each)} for clause in marked}
    is_met = any(parts and 2 * sum(map(_length, parts)) >= _length(clause) for clause, parts in inside.items())
    others = [each for each in quoted if not any(each in parts for parts in inside.values())]
    hits = {each for each in others if any(_covers(clause, each, contract) for clause in marked)}
    return bool(is_met or hits) and all(each in hits or _is_in(each, contract) for each in others)


def _length(text: str) -> int:
    return len(words_in(text))


def _holds(whole: str, part: str) -> bool:
    """The look-up is slow, and most pairs of texts are either the same words or about other things."""
    if f" {part} " in f" {whole} ":
        return bool(_words(part))
    if 2 * len(_words(part) & _words(whole)) < len(_words(part)):
        return False
    return _is_in(part, [Document("", whole)])


@lru_cache(maxsize=256)
def _words(text: str) -> frozenset[str]:
    """Chinese has no spaces, so each character of another script counts as a word."""
    return frozenset(re.findall(r"[a-z0-9]+|[^\W_]", _POINTER.sub("", text).casefold()))


def _covers(clause: str, quotation: str, contract: Sequence[Document]) -> bool:
    if _holds(quotation, clause):
        return True
    ours, theirs = passage_in(clause, contract), passage_in(quotation, contract)
    if theirs.status is not QuoteStatus.FOUND or ours.document is not theirs.document:
        return False
    assert ours.start is not None and ours.end is not None
    assert theirs.start is not None and theirs.end is not None
    return 2 * (min(ours.end, theirs.end) - max(ours.start, theirs.start)) >= ours.end - ours.start


def _stands_at(reference: str, quotation: str, contract: Sequence[Document]) -> bool:
    """For a table that gives only the clause's number."""
    if not (wanted := _ONLY_A_REFERENCE.fullmatch(reference)):
        return False
    if not (given := _ONLY_A_REFERENCE.fullmatch(quotation)):
        found = passage_in(quotation, contract)
        if found.status is not QuoteStatus.FOUND or found.document is None:
            return False
        headings = (each for each in _HEADING.finditer(found.document.text) if each.start() <= (found.start or 0))
        given = max(headings, key=re.Match.start, default=None)
    return given is not None and f"{given[1]}.".startswith(f"{wanted[1]}.")
