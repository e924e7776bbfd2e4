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
from legal_assets.scoring.values.absence import after_absence, is_exception, is_without_end, without_links
from legal_assets.scoring.values.dates import AmbiguousDateError, DateOrder, read_date
from legal_assets.scoring.values.names import has_legal_form, read_names
from legal_assets.scoring.values.pointers import with_only_figure, without_pointers, without_references
from legal_assets.scoring.values.qualifiers import are_opposite_parties, condition_in, contradict, events_differ
from legal_assets.scoring.values.quantities import read_amount, read_duration
from legal_assets.scoring.values.texts import Text, is_place, read_text, read_yes_no
from legal_assets.scoring.values.words import NUMBER, UnreadableError, plain, with_entries_on_lines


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
_MONEY_HEADER = lazy_regex(r"\b(?:cap|fees?|price|amount|value|rent|salary|cost)\b")
_DATE_HEADER = lazy_regex(r"\b(?:date|start|end|expiry|commencement)\b")
_PARTIES_HEADER = lazy_regex(r"(?<!third[ -])\b(?:counter)?part(?:y|ies)(?: names?)?$")
# In words. A longer cell is a sentence that has a value in it.
_LONGEST_VALUE = 7
# In characters.
_LONGEST_READ, _LONGEST_WORD = 5000, 30


def is_absent(text: str, kind: ValueType = ValueType.TEXT) -> bool:
    """Whether the text says that the contract has no such value, and then gives none."""
    return not _stated(kind, text[:_LONGEST_READ], _UNSTATED)


def is_only_a_value(kind: ValueType, text: str, notation: Notation = _UNSTATED) -> bool:
    """True for `3 years` and `New York`, unlike `a fixed 3 year term`. Nothing shows this of a name or a clause."""
    if kind in (ValueType.TEXT, ValueType.LIST):
        return is_place(text) or _bare_type(text, notation) is not None
    return kind not in (ValueType.NAMES, ValueType.CLAUSE) and _needs_every_word(kind, text, notation)


def _stated(kind: ValueType, text: str, notation: Notation) -> str:
    """What follows `Not stated` is an explanation, unless it is only a value or an exception."""
    if (rest := after_absence(text := without_pointers(text))) is None or is_exception(value := without_links(rest)):
        return text
    return value if value and is_only_a_value(kind, value, notation) else ""


def read_value(kind: ValueType, text: str, notation: Notation = _UNSTATED) -> tuple[Any, ...]:
    """The values in a cell: most often one, and none where it states none. Raises UnreadableError."""
    if not (stated := _stated(kind, text[:_LONGEST_READ], notation)):
        return ()
    if len(text) > _LONGEST_READ:
        raise UnreadableError(f"it is longer than {_LONGEST_READ:,} characters")
    if kind not in (ValueType.TEXT, ValueType.LIST) and after_absence(stated) is not None:
        raise UnreadableError("it says that there is none, and then makes an exception")
    if kind is ValueType.YES_NO:
        return (read_yes_no(stated),)
    if kind is not ValueType.TEXT and plain(stated).strip(".") == "no":
        return ()
    if kind in (ValueType.MONEY, ValueType.NUMBER) and not is_without_end(stated):
        stated = _stated(kind, with_only_figure(text), notation)
    if kind in _SINGLE_VALUES and is_absent(stated := without_references(stated), kind):
        raise UnreadableError("it only says where the value stands")
    pieces = [each for piece in stated.split(";") if (each := _stated(kind, piece, notation))]
    if kind in _SINGLE_VALUES or not pieces:
        return tuple(filter(None, (_single_value(kind, piece.strip(), notation) for piece in pieces)))
    joined = ";".join(pieces)
    if kind is ValueType.NAMES:
        return tuple(filter(None, [read_names(with_entries_on_lines(joined))]))
    is_list = kind is ValueType.LIST
    return (read_text(with_entries_on_lines(joined) if is_list else joined, is_list=is_list),)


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
    # In `Net [30]` beside `Net 30`, what looks like a footnote is the value.
    if kind is ValueType.TEXT and all(re.search(r"\d", each) for each in (expected, given)):
        expected, given = with_only_figure(expected), with_only_figure(given)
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
    return kind is ValueType.TEXT and bool(_same_bare_value(expected, given, notations))


def _differ_beside_the_value(kind: ValueType, one: str, other: str) -> bool:
    if kind is ValueType.YES_NO:
        one, other = (condition_in(without_pointers(text)) for text in (one, other))
        return are_opposite_parties(one, other) or _same_bare_value(one, other, (_UNSTATED, _UNSTATED)) is False
    is_length = kind is ValueType.DURATION
    return kind in _SINGLE_VALUES and (contradict(one, other) or (is_length and events_differ(one, other)))


def _same_bare_value(one: str, other: str, notations: tuple[Notation, Notation]) -> bool | None:
    """None unless both texts are only a date or a quantity, of one type."""
    kind = _bare_type(one, notations[0])
    return same_value(kind, one, other, notations) if kind and kind is _bare_type(other, notations[1]) else None


def _bare_type(text: str, notation: Notation) -> ValueType | None:
    kind = _evident_type(text, notation) if _is_short(text) else None
    return kind if kind in _SINGLE_VALUES and _needs_every_word(kind, text, notation) else None


def _is_short(text: str) -> bool:
    return len(words := text.split()) <= _LONGEST_VALUE and all(len(word) <= _LONGEST_WORD for word in words)


def _needs_every_word(kind: ValueType, text: str, notation: Notation) -> bool:
    """Whether every word is part of the value, unlike in `30 days before`."""

    def value_of(kept: list[str]) -> object:
        with suppress(UnreadableError):
            return read_value(kind, " ".join(kept), notation)
        return None

    words = with_figures(plain(text)).split()
    whole = _is_short(text) and value_of(words)
    return bool(whole) and all(value_of(words[:n] + words[n + 1 :]) != whole for n in range(len(words)))


def likely_type(header: str, cells: Sequence[str], unit: str = "") -> ValueType:
    """The type of most of the cells that state something. The header decides only what they leave open."""
    name = plain(header)
    stated = [cell for cell in cells if after_absence(without_pointers(cell[:_LONGEST_READ])) is None]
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
