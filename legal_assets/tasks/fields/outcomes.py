"""The outcome of one cell."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from legal_assets.core.records import Document, Item, Response
from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.declining import declines
from legal_assets.scoring.quotes import Lookup, QuoteStatus
from legal_assets.scoring.values import (
    UnreadableError,
    ValueType,
    is_absent,
    is_only_a_value,
    read_value,
    same_value,
    says_yes,
)
from legal_assets.scoring.values.absence import after_absence, without_links
from legal_assets.scoring.values.clauses import fits_summary, passage_in, same_clause, separate_clauses
from legal_assets.scoring.values.pointers import without_references
from legal_assets.scoring.values.words import plain
from legal_assets.tasks.fields.cells import IS_SUMMARY, Field, field_of
from legal_assets.tasks.fields.replies import read_reply

_YES = lazy_regex(r"(?i)\W*(?:yes|y|true|ja|x|✓|✔)\W*")
_NO = lazy_regex(r"(?i)\W*(?:no|n|false|nein)\W*")
_DENIES_A_LIMIT = lazy_regex(
    r"(?i)(?:(?:none|n/a|not \w+)\W+)?no (?:[a-z]+ )?(?:cap|limit|expiry|expiration|end)\b\D*"
    r"|(?:none|n/a|not \w+)\W+(?:uncapped|unlimited|perpetual)\W*"
)
_SENTENCE_END = lazy_regex(r"(?<=[.!?])\s+(?=[^\d\s])|\n[ \t]*(?=[^a-z\s])")
_PHRASE_END = lazy_regex(r"[,.:;(\n–—]| - ")
# A clause can have the words of a reply that declines, as in `no such sale shall be made`.
_STATES_A_TERM = lazy_regex(r"(?i)(?<!you )(?<!it )\b(?:shall|may|must|will|agrees?|except|other than)\b")
_NO_SUCH = lazy_regex(r"(?:no, )?(?:there (?:is|are) )?no (.+?)(?: in (?:the|this) \w+)?\W*")
_INTRODUCES_A_CLAUSE = lazy_regex(
    r"(?i)[^\n:\"“]{0,150}(?:\b(?:is|reads|states|says|provides|follows|clause|provision)|\d)\**:\**"
    r"(?:\s*(?=[\"“>])|[ \t]*\n\s*\n)"
)


class Outcome(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    MISSED = "missed"
    INVENTED = "invented"
    RIGHTLY_ABSENT = "rightly absent"


@dataclass(frozen=True, slots=True)
class Finding:
    """What a reply says about a cell. Nothing in it depends on the right answer."""

    # As the system wrote it.
    text: str
    # False where the reply says that the contract has no such value.
    has_value: bool
    is_readable: bool
    passages: tuple[str, ...]
    # Of the first passage that is not in the contract, else of the first one.
    lookup: Lookup | None


def only_says_yes(text: str) -> bool:
    return bool(_YES.fullmatch(text))


def clauses_in(values: Sequence[str], passages: Sequence[str]) -> list[str]:
    """The clauses of a cell, which may say `yes` and leave the words to its passages."""
    stated = [each for each in values if not (is_absent(each, ValueType.CLAUSE) or _NO.fullmatch(each))]
    if stated and not all(map(only_says_yes, stated)):
        return stated
    if values and not stated:
        return []
    return [each for each in passages if not is_absent(each, ValueType.CLAUSE)] or stated


def read_finding(item: Item, response: Response) -> Finding:
    field = _compared_field(item)
    given = read_reply(response, item.documents, field.name)
    text, passages = "; ".join(given.values), [each for each in given.passages if not is_absent(each)]
    passages = separate_clauses(passages, item.documents)
    is_readable = given.is_whole and not response.refused
    # A system that searches may give sources though it found no value.
    if not text or _declines(field, text):
        has_value = False
    elif field.type is ValueType.CLAUSE:
        clauses = clauses_in([_without_introduction(each, item.documents) for each in given.values], passages)
        text, has_value = "\n\n".join(clauses) or text, bool(clauses)
        passages = separate_clauses([each for each in clauses if not only_says_yes(each)], item.documents)
    else:
        try:
            has_value = bool(read_value(field.type, text, _as_given(field, response).notation))
            has_value &= not field.no_is_absent or says_yes(text)
        except UnreadableError:
            has_value, is_readable = True, False
    lookups = [passage_in(each, item.documents) for each in passages]
    doubted = (each for each in lookups if each.status is not QuoteStatus.FOUND)
    return Finding(text, has_value, is_readable, tuple(passages), next(doubted, lookups[0] if lookups else None))


def _declines(field: Field, text: str) -> bool:
    """Whether the first sentence says that there is no value, and no value stands alone before or after it."""
    text = without_references(text).strip() or text
    first, *others = _SENTENCE_END.split(text)
    is_denied = field.type is ValueType.CLAUSE and _denies_the_clause(field, first)
    says_so = is_denied or declines(first) or (others and declines(text))
    if not says_so or _STATES_A_TERM.search(first) or re.search(r"\d", first):
        return False
    beside = _PHRASE_END.split(text)[0], after_absence(first) or "", " ".join(others)
    return not any(is_only_a_value(field.type, without_links(plain(each)), field.notation) for each in beside)


def _denies_the_clause(field: Field, sentence: str) -> bool:
    """`No non-compete` has only words of the field's name. `No refunds` may sum up a clause."""
    if found := _NO_SUCH.fullmatch(sentence.casefold()):
        named = re.findall(r"\w+", f"{field.name} such clause provision".casefold())
        return set(re.findall(r"\w+", found[1])) <= set(named)
    return sentence.casefold().strip(" *.") == "no"


def _without_introduction(text: str, contract: Sequence[Document]) -> str:
    """`The clause is:` before a quotation is no part of it. Words that state a term are."""
    found = _INTRODUCES_A_CLAUSE.match(text)
    if not found or _STATES_A_TERM.search(found[0]) or passage_in(text, contract).status is QuoteStatus.FOUND:
        return text
    return text[found.end() :]


def outcome_of(item: Item, response: Response, finding: Finding) -> Outcome:
    field, marked = _compared_field(item), item.context.get("passages", ())
    if field.type is ValueType.CLAUSE:
        is_expected = bool(item.answer)
        is_right = same_clause(marked, finding.passages, item.documents)
        is_real = finding.lookup is not None and finding.lookup.status is QuoteStatus.FOUND
        # A cell that only says `yes` asks no more than whether there is such a clause.
        if only_says_yes(item.answer):
            is_right |= finding.lookup is None or is_real
        elif item.context.get(IS_SUMMARY):
            is_right |= is_real and fits_summary(f"{field.name} {item.answer}", finding.passages, item.documents)
        is_right &= finding.is_readable
    else:
        is_expected = bool(read_value(field.type, item.answer, field.notation))
        notations = field.notation, _as_given(field, response).notation
        is_right = (
            finding.has_value and finding.is_readable and same_value(field.type, item.answer, finding.text, notations)
        )
        # The table has a clause for the field but no value, as for an end date that must be worked out. An answer
        # that rests on that clause is not invented, and there is nothing to check it against.
        if not is_expected and finding.has_value and same_clause(marked, finding.passages, item.documents):
            return Outcome.RIGHTLY_ABSENT
        # `No cap` is the value of a cell that says `Unlimited`, and as true of one that is empty.
        if not is_expected and finding.is_readable and _DENIES_A_LIMIT.fullmatch(finding.text):
            return Outcome.RIGHTLY_ABSENT
    if not finding.has_value:
        return Outcome.MISSED if is_expected else Outcome.RIGHTLY_ABSENT
    return Outcome.INVENTED if not is_expected else Outcome.RIGHT if is_right else Outcome.WRONG


def _compared_field(item: Item) -> Field:
    field = field_of(item)
    return replace(field, type=ValueType(item.context.get("compared_as", field.type)))


def _as_given(field: Field, response: Response) -> Field:
    """A vendor's sheet may show that it writes its dates in the other order."""
    return replace(field, date_order=response.detail.get("date_order", field.date_order))
