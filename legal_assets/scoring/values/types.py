"""The types of a review table's fields: reading a cell as one, comparing two cells, and a column's likely type."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from statistics import median
from typing import Any

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.numerals import with_figures
from legal_assets.scoring.values.dates import AmbiguousDateError, DateOrder, read_date
from legal_assets.scoring.values.names import has_legal_form, read_names
from legal_assets.scoring.values.qualifiers import contradict
from legal_assets.scoring.values.quantities import read_amount, read_duration
from legal_assets.scoring.values.texts import Text, read_text, read_yes_no
from legal_assets.scoring.values.words import BLANK, NUMBER, UnreadableError, plain


class ValueType(StrEnum):
    DATE = "date"
    MONEY = "money"
    NUMBER = "number"
    DURATION = "duration"
    NAMES = "names"
    LIST = "list"
    YES_NO = "yes_no"
    TEXT = "text"
    # Compared by `clauses.same_clause`, which needs the contract.
    CLAUSE = "clause"


@dataclass(frozen=True, slots=True)
class Notation:
    """What a column says about all of its cells."""

    date_order: DateOrder | None = None
    # What a bare number counts, from a header such as `Notice (days)` or `Cap (£m)`.
    unit: str = ""


_UNSTATED = Notation()
_LACKING = (
    r"(?:found|stated|specified|mentioned|provided|present|applicable|available|included|addressed|given|defined|"
    r"identified|listed|disclosed|known|indicated|set out|located|detected)"
)
_THE_TEXT = r"(?:the |this )?(?:provided |given )?(?:contract|agreement|document|text|excerpt|part)"
_ABSENT = lazy_regex(
    rf"(?:n/?a|n\.a|none|null|nil|absent|silent|unknown|unspecified|missing|redacted|keine?|entfällt|k\.a|无|not in it"
    rf"|(?:not|none) (?:explicitly |expressly )?{_LACKING}|not(?= in )|no (?:answer|information|data|value|results?))"
    rf"(?: in {_THE_TEXT})?(?:[.;:,] .*| [-(].*)?"
    rf"|(?:there (?:is|are) )?no (?:[\w/-]+ ){{0,5}}(?:clauses?|provisions?|(?:(?:is|was|are) )?{_LACKING})"
    rf"(?: (?:(?:is|was) )?(?:{_LACKING}|exists))?(?: in {_THE_TEXT})?"
    rf"|{_THE_TEXT} (?:is silent|(?:has|contains) no|does(?: not|n't) (?:\w+ly )?"
    r"(?:say|state|specify|mention|contain|include|have|address|provide))\b.{0,80}"
)
_WITHOUT_END = lazy_regex(
    r"(?<!not )(?<!non-)(?<!non )\b(?:perpetu(?:al|ally|ity)|indefinite(?:ly)?|unlimited|un-?capped|evergreen|forever"
    r"|unbefristet|open[ -]ended|(?:no|without(?: an?y?)?) (?:[a-z]+ )?(?:cap|limit|limitation|expiry|expiration|end)"
    r"|no (?:fixed|set) term|not (?:capped|limited|expire)|never expires"
    r"|(?:until|unless) (?:[a-z]+ ){0,3}terminate[ds])\b"
)
# What follows says how it may be ended all the same.
_HOW_IT_ENDS = lazy_regex(r"\b(?:until|unless|terminable|subject to)\b.*")
# Where the value stands in the contract, as in `30 days (clause 9.2)`.
_PLACE = r"(?:see |per )?(?:clause|cl|section|sec|s|article|art|page|p|§)\.? ?\d[\d.]*(?:\(\w{1,4}\))*"
_POINTER = lazy_regex(rf"(?i) ?[(\[]{_PLACE}[)\]]|(?:[,;]| [-–—]) (?=see |per ){_PLACE}$")
# Beside a date or a quantity it may stand anywhere. In a text, `Schedule 2` may be the value.
_POINTER_ANYWHERE = lazy_regex(
    r"(?i)(?:\b(?:per|see|under|in) )?(?:\b(?:clause|cl|section|sec|article|art|paragraph|para|schedule|exhibit)s?"
    r"|\bannex|§+)\.? ?\d+(?:\.\d+)*(?:\(\w{1,4}\))*"
)
_SINGLE_VALUES: dict[ValueType, Callable[[str, Notation], Any]] = {
    ValueType.DATE: lambda text, notation: read_date(text, notation.date_order),
    ValueType.MONEY: lambda text, notation: read_amount(text, is_money=True),
    ValueType.NUMBER: lambda text, notation: read_amount(text, is_money=False),
    ValueType.DURATION: lambda text, notation: read_duration(text),
}
_MONEY_HEADER = lazy_regex(r"\b(?:cap|fees?|price|amount|value|rent|salary|cost)\b")
_DATE_HEADER = lazy_regex(r"\b(?:date|start|end|expiry|commencement)\b")
_PARTIES_HEADER = lazy_regex(r"(?<!third[ -])\b(?:counter)?part(?:y|ies)(?: names?)?$")
# In words. A longer cell is a sentence that has a value in it.
_LONGEST_VALUE = 7
# In characters.
_LONGEST_READ = 5000


def is_absent(text: str) -> bool:
    """Whether the text says that the contract has no such value."""
    bare = re.sub(BLANK, "", plain(text[:_LONGEST_READ])).strip(" #.-*_\"'[]()/?")
    return not bare or bool(_ABSENT.fullmatch(bare))


def read_value(kind: ValueType, text: str, notation: Notation = _UNSTATED) -> tuple[Any, ...]:
    """The values in a cell: most often one, and none where it states none. Raises UnreadableError."""
    if is_absent(text) or (kind not in (ValueType.YES_NO, ValueType.TEXT) and plain(text).strip(".") == "no"):
        return ()
    if len(text) > _LONGEST_READ:
        raise UnreadableError(f"it is longer than {_LONGEST_READ:,} characters")
    text = _POINTER.sub("", text) or text
    if kind in _SINGLE_VALUES:
        if is_absent(_POINTER_ANYWHERE.sub(" ", text)):
            raise UnreadableError("it only says where the value stands")
        pieces = (piece.strip() for piece in _POINTER_ANYWHERE.sub(" ", text).split(";") if not is_absent(piece))
        return tuple(filter(None, (_single_value(kind, piece, notation) for piece in pieces)))
    if kind is ValueType.NAMES:
        return tuple(filter(None, [read_names(text)]))
    return (read_yes_no(text) if kind is ValueType.YES_NO else read_text(text, is_list=kind is ValueType.LIST),)


def says_yes(text: str) -> bool:
    with suppress(UnreadableError):
        return read_yes_no(text) == read_yes_no("yes")
    return False


def _is_without_end(text: str) -> bool:
    """Beside a figure, a period or a limit, the word is about something else, as in `unlimited 1-year renewals`."""
    text = with_figures(plain(text))
    if not (found := _WITHOUT_END.search(text)):
        return False
    beside = text[: found.start()] + _HOW_IT_ENDS.sub("", text[found.start() :])
    return not re.search(r"\d|annual|year|month|(?<!not )\b(?:capped at|limited to|including,? without)\b", beside)


def _single_value(kind: ValueType, text: str, notation: Notation) -> Any:
    if _is_without_end(text):
        return Text(frozenset({"without end"}))
    if notation.unit and re.fullmatch(NUMBER, text):
        with suppress(UnreadableError):
            return _SINGLE_VALUES[kind](f"{text} {notation.unit}", notation)
    return _SINGLE_VALUES[kind](text, notation)


def same_value(
    kind: ValueType, expected: str, given: str, notations: tuple[Notation, Notation] = (_UNSTATED,) * 2
) -> bool:
    """Whether two cells state the same values. Raises UnreadableError where either is not of the type."""
    ours, theirs = (read_value(kind, *side) for side in zip((expected, given), notations, strict=True))

    if kind in _SINGLE_VALUES and ours and theirs and contradict(expected, given):
        return False

    def agree(one: Any, other: Any) -> bool:
        return type(one) is type(other) and bool(one.matches(other))

    if all(any(agree(one, other) for other in theirs) for one in ours) and all(
        any(agree(one, other) for one in ours) for other in theirs
    ):
        return True
    # A column of text may hold a date or an amount here and there.
    own = _bare_type(expected, notations[0]) if kind is ValueType.TEXT else None
    return own is not None and own is _bare_type(given, notations[1]) and same_value(own, expected, given, notations)


def _bare_type(text: str, notation: Notation) -> ValueType | None:
    """The type of a text in which every word is part of the value, unlike `30 days before`."""
    kind, words = _evident_type(text, notation), with_figures(plain(text)).split()
    if kind not in _SINGLE_VALUES:
        return None

    def value_of(kept: list[str]) -> object:
        with suppress(UnreadableError):
            return read_value(kind, " ".join(kept), notation)
        return None

    whole = value_of(words)
    return kind if whole and all(value_of(words[:n] + words[n + 1 :]) != whole for n in range(len(words))) else None


def likely_type(header: str, cells: Sequence[str], unit: str = "") -> ValueType:
    """The type of most of the cells that state something. The header decides only what they leave open."""
    name, stated = plain(header), [cell for cell in cells if not is_absent(cell)]
    if set(stated) <= {"0", "1"} and len(stated) > 2 and not unit:
        return ValueType.YES_NO
    # `perpetual` fits several types.
    stated = [cell for cell in stated if len(cell.split()) > _LONGEST_VALUE or not _is_without_end(cell)]
    types = [_evident_type(cell, Notation(unit=unit)) for cell in stated]
    if ValueType.MONEY in types or (_MONEY_HEADER.search(name) and "%" not in "".join([unit, *stated])):
        types = [ValueType.MONEY if kind is ValueType.NUMBER else kind for kind in types]
    elif _DATE_HEADER.search(name) and all(cell.isdecimal() and len(cell) > 3 for cell in stated):
        # Years, or a spreadsheet's day numbers, which are then named as faults.
        return ValueType.DATE
    # In words. Beside clauses, `no` says that there is none.
    lengths = [
        max(len(piece.split()) for piece in cell.split(";"))
        for cell, kind in zip(stated, types, strict=True)
        if kind is not ValueType.YES_NO
    ]
    are_sentences = bool(lengths) and median(lengths) > _LONGEST_VALUE
    commonest = max(ValueType, key=types.count)
    if 2 * types.count(commonest) > len(types) and not (commonest is ValueType.YES_NO and are_sentences):
        return commonest
    named = sum(has_legal_form(cell) and _is_capitalised(cell) for cell in stated)
    if _PARTIES_HEADER.search(name) or 2 * named > len(stated):
        return ValueType.NAMES
    if are_sentences:
        return ValueType.CLAUSE
    listed = sum(bool(re.search(r"[;\n]|,.*,", cell)) for cell in stated)
    return ValueType.LIST if stated and 2 * listed >= len(stated) and "law" not in name else ValueType.TEXT


def _is_capitalised(cell: str) -> bool:
    words = re.sub(r"\(.*?\)", "", cell).split()
    return 2 * sum(word.islower() for word in words) < len(words)


def _evident_type(cell: str, notation: Notation) -> ValueType | None:
    """The type of a cell that is a value and little else."""
    is_bare = bool(re.fullmatch(rf"-?{NUMBER} ?%?", cell)) and not re.fullmatch(r"\d+\.\d\d?\.\d+", cell)
    if is_bare and not notation.unit:
        return ValueType.NUMBER
    for kind in (ValueType.YES_NO, ValueType.DATE, ValueType.DURATION, ValueType.MONEY):
        if kind is not ValueType.YES_NO and max(len(piece.split()) for piece in cell.split(";")) > _LONGEST_VALUE:
            break
        try:
            if is_bare and kind in (ValueType.YES_NO, ValueType.DATE):
                continue
            values = read_value(kind, cell, notation)
        except AmbiguousDateError:
            return kind
        except UnreadableError:
            continue
        if kind is not ValueType.MONEY or any(getattr(value, "units", ()) for value in values):
            return kind
    return ValueType.NUMBER if is_bare else None
