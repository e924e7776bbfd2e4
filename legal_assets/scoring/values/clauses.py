"""Whether a system quoted the clause that a reviewer marked. It may start or end elsewhere, but may change no word."""

import re
from collections.abc import Sequence
from functools import lru_cache

from legal_assets.core.records import Document
from legal_assets.scoring.quotes import Lookup, QuoteStatus, look_up
from legal_assets.scoring.quotes.text import words_in

_LABEL = r"(?:clause|cl|section|sec|s|article|art|paragraph|para|§)\.? ?"
_NUMBERING = r"(\d+(?:\.\d+)*)(?: ?\(\w{1,4}\))*\.?"
_ONLY_A_REFERENCE = re.compile(rf"(?i)(?:yes\W+)?(?:see )?(?:{_LABEL})?{_NUMBERING}\)?")
# A system's own pointer to the clause, before or after its words.
_POINTER = re.compile(
    rf"(?i)^(?:yes[,:.]? ?[-–—]? )?(?:{_LABEL}{_NUMBERING}(?::| [-–—]) )?| ?[(\[]{_LABEL}{_NUMBERING}[)\]]\W*$"
)
_HEADING = re.compile(rf"(?im)^[ \t]*(?:{_LABEL})?{_NUMBERING}[ \t]+\S")
_EMPTY_LINE = re.compile(r"\s*\n\s*\n\s*")
# A quotation may be this many times as long as the marked clauses, and so many words more.
_MOST_TIMES, _MOST_MORE_WORDS = 3, 100


def passage_in(quotation: str, contract: Sequence[Document]) -> Lookup:
    return look_up(_POINTER.sub("", quotation), contract)


def separate_clauses(texts: Sequence[str], contract: Sequence[Document]) -> list[str]:
    """Paragraphs that do not follow each other in the contract are clauses of their own."""
    clauses = []
    for text in texts:
        first, *others = _EMPTY_LINE.split(text.strip())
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
