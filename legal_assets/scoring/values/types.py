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
from legal_assets.scoring.values.absence import (
    after_absence,
    announces_a_value,
    is_exception,
    is_without_end,
    without_links,
)
from legal_assets.scoring.values.dates import AmbiguousDateError, DateOrder, read_date
from legal_assets.scoring.values.names import has_legal_form, read_names
from legal_assets.scoring.values.pointers import (
    footnotes_differ,
    without_explanation,
    without_pointers,
    without_references,
)
from legal_assets.scoring.values.qualifiers import conditions_differ, contradict, lengths_differ_in_use
from legal_assets.scoring.values.quantities import figures_in, read_amount, read_duration
from legal_assets.scoring.values.texts import Text, is_place, read_text, read_yes_no
from legal_assets.scoring.values.words import NUMBER, UnreadableError, plain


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
_SINGLE_VALUES: dict[ValueType, Callable[[str, Notation], Any]] = {
    ValueType.DATE: lambda text, notation: read_date(text, notation.date_order),
    ValueType.MONEY: lambda text, notation: read_amount(text, is_money=True, unit=notation.unit),
    ValueType.NUMBER: lambda text, notation: read_amount(text, is_money=False, unit=notation.unit),
    ValueType.DURATION: lambda text, notation: read_duration(text),
}
_STARTS_WITH_FIGURE = lazy_regex(r"(?:\S+ )?\S*\d")
_MONEY_HEADER = lazy_regex(r"\b(?:cap|fees?|price|amount|value|rent|salary|cost)\b")
_DATE_HEADER = lazy_regex(r"\b(?:date|start|end|expiry|commencement)\b")
_PARTIES_HEADER = lazy_regex(r"(?<!third[ -])\b(?:counter)?part(?:y|ies)(?: names?)?$")
# In words. A longer cell is a sentence that has a value in it.
_LONGEST_VALUE = 7
# In characters.
_LONGEST_READ = 5000


def is_absent(text: str, kind: ValueType = ValueType.TEXT) -> bool:
    """Whether the text says that the contract has no such value, and then gives none."""
    rest = after_absence(without_pointers(text[:_LONGEST_READ]))
    return rest is not None and not gives_a_value(kind, rest)


def gives_a_value(kind: ValueType, rest: str) -> bool:
    """Whether what follows `None` or `Not specified` is more than an explanation."""
    rest = plain(without_references(rest[:_LONGEST_READ]))
    if not (value := without_links(rest)):
        return False
    if announces_a_value(rest) or is_place(value) or re.fullmatch(NUMBER, value):
        return True
    if is_without_end(value) and len(value.split()) <= _LONGEST_VALUE and after_absence(value) is None:
        return True
    stated = {*figures_in(value), *["date"] * bool(re.search(r"\b(?:19|20)\d\d\b|\d[./]\d+[./]\d", value))}
    if kind in _SINGLE_VALUES:
        return kind in stated or (kind is ValueType.NUMBER and value[0].isdecimal())
    return bool(stated and _STARTS_WITH_FIGURE.match(with_figures(value)))


def _value_after_absence(kind: ValueType, text: str) -> str:
    """Of `Not stated; calculated as 1 May 2027`, the date. Any other text stays as it is."""
    if not (rest := after_absence(text)):
        return text
    value = without_links(without_references(rest) if kind in _SINGLE_VALUES else rest)
    if kind in (ValueType.TEXT, ValueType.LIST):
        return text if is_exception(value) else value
    # A figure further on may be about something else.
    is_first = kind not in _SINGLE_VALUES or is_without_end(value) or _STARTS_WITH_FIGURE.match(with_figures(value))
    if is_exception(value) or not is_first:
        raise UnreadableError("it says that there is none, and then states more")
    return value


def read_value(kind: ValueType, text: str, notation: Notation = _UNSTATED) -> tuple[Any, ...]:
    """The values in a cell: most often one, and none where it states none. Raises UnreadableError."""
    if is_absent(text, kind):
        return ()
    if len(text) > _LONGEST_READ:
        raise UnreadableError(f"it is longer than {_LONGEST_READ:,} characters")
    text = _value_after_absence(kind, without_pointers(text))
    # A further paragraph may add an entry to these.
    if kind not in (ValueType.NAMES, ValueType.LIST):
        text = without_explanation(text)
    if kind not in (ValueType.YES_NO, ValueType.TEXT) and plain(text).strip(".") == "no":
        return ()
    if kind in _SINGLE_VALUES:
        if is_absent(text := without_references(text), kind):
            raise UnreadableError("it only says where the value stands")
        pieces = (_value_after_absence(kind, piece).strip() for piece in text.split(";") if not is_absent(piece, kind))
        return tuple(filter(None, (_single_value(kind, piece, notation) for piece in pieces)))
    if kind is ValueType.NAMES:
        return tuple(filter(None, [read_names(text)]))
    return (read_yes_no(text) if kind is ValueType.YES_NO else read_text(text, is_list=kind is ValueType.LIST),)


def says_yes(text: str) -> bool:
    with suppress(UnreadableError):
        return read_yes_no(text) == read_yes_no("yes")
    return False


def _single_value(kind: ValueType, text: str, notation: Notation) -> Any:
    if is_without_end(text):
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
    if ours and theirs and _differ_beside_the_value(kind, expected, given):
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


def _differ_beside_the_value(kind: ValueType, one: str, other: str) -> bool:
    if kind is ValueType.YES_NO:
        return conditions_differ(one, other)
    if kind not in _SINGLE_VALUES:
        return footnotes_differ(one, other)
    return contradict(one, other) or (kind is ValueType.DURATION and lengths_differ_in_use(one, other))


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
    name, stated = (
        plain(header),
        [cell for cell in cells if after_absence(without_pointers(cell[:_LONGEST_READ])) is None],
    )
    if set(stated) <= {"0", "1"} and len(stated) > 2 and not unit:
        return ValueType.YES_NO
    # `perpetual` fits several types.
    stated = [cell for cell in stated if len(cell.split()) > _LONGEST_VALUE or not is_without_end(cell)]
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
