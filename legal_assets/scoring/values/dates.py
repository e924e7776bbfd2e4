"""Dates. No part is guessed: a missing day stays missing, and `01/02/2024` needs to be told its order."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.values.words import BLANK, ORDINALS, UnreadableError, check_other_words, plain

DateOrder = Literal["day_first", "month_first"]

# English, German, French and Spanish.
_MONTH_NAMES = (
    "january jan januar jänner janvier enero",
    "february feb februar février febrero",
    "march mar märz mär mrz mars marzo",
    "april apr avril abril",
    "may mai mayo",
    "june jun juni juin junio",
    "july jul juli juillet julio",
    "august aug août agosto",
    "september sep sept septembre septiembre",
    "october oct oktober okt octobre octubre",
    "november nov novembre noviembre",
    "december dec dezember dez décembre diciembre",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_DAY_IN_WORDS = lazy_regex(rf"\b(?:(twenty|thirty)[ -])?({'|'.join(ORDINALS)})\b(?! (?:anniv|amend|part|term|renew))")

# `?` stands for a blank.
_MONTH = rf"(?<![^\W\d])(?P<month>{'|'.join(_MONTHS)}|\?)(?![^\W\d])\.?"
_DAY = r"(?P<day>\d\d?|\?)(?:st|nd|rd|th|er|\.)?(?!\d)"
_YEAR = r"(?P<year>\d{0,3}\?|\d{4}|\d\d)(?!\d)"
_FULL_YEAR = r"(?P<year>\d{0,3}\?|\d{4})(?!\d)"
_ASIDE = rf"(?: \((?!.*\b(?:{'|'.join(_MONTHS)})\b)\D*\))?"
_GAP = r"(?:[ ,/-]|\b(?:day|of|de|the)\b)*'?"
_IN_FIGURES = lazy_regex(rf"(?<![\d./-])(?P<one>\d\d?|\?) ?[./-] ?(?P<two>\d\d?|\?) ?[./-] ?{_YEAR}")
_LAYOUTS = (
    lazy_regex(rf"{_FULL_YEAR}(?<!\?)[./年-] ?(?P<month>\d\d?|\?)[./月-] ?(?P<day>\d\d?|\?)日?(?!\d)"),
    _IN_FIGURES,
    *(
        lazy_regex(rf"(?<!\d){layout}")
        for layout in (
            rf"{_DAY}{_GAP}{_MONTH}{_GAP}{_YEAR}",
            rf"{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}",
            rf"{_FULL_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}",
            rf"{_MONTH}{_GAP}{_FULL_YEAR}",
            r"(?P<year>\d{4})[/年-](?P<month>\d\d?)月?(?!\d)",
            rf"(?P<month>\d\d?|\?)[./-]{_FULL_YEAR}",
            rf"^(?P<year>(?:19|20)\d\d)(?:(?P<month>\d\d)(?P<day>\d\d))?(?={_ASIDE}\.?$)",
        )
    ),
)
_TIME = lazy_regex(r"(?:t|\b)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]\.?m\.?|z|[+-]\d\d:?\d\d)?|\b\d\d? ?[ap]\.?m\b")
_A_LENGTH = r"\d+(?:st|nd|rd|th)?\)?[ -](?:\w+ )?(?:day|week|month|year|anniversary)"
_RELATIVE = lazy_regex(
    r"\b(?:before|after|following|prior|anniversary)\b|\b(?:days?|weeks?|months?|years?) (?:from|of)\b"
)


class AmbiguousDateError(UnreadableError):
    """The day and the month could change places."""


@dataclass(frozen=True, slots=True)
class Date:
    """A part that the text leaves out is None. A year that is written with two digits is below 100."""

    year: int | None
    month: int | None
    day: int | None

    def matches(self, other: "Date") -> bool:
        years = [self.year, other.year]
        if self.year is not None and other.year is not None and min(self.year, other.year) < 100:
            years = [self.year % 100, other.year % 100]
        return (years[0], self.month, self.day) == (years[1], other.month, other.day)


def read_date(text: str, order: DateOrder | None) -> Date | None:
    """None where every part is blank."""
    text = _prepared(text)
    if not (found := next(filter(None, (layout.search(text) for layout in _LAYOUTS)), None)):
        raise UnreadableError
    before = re.sub(r"\bon or (?:before|after|prior to)\b", " ", text[: found.start()])
    # A length of time may explain the date, as in `1 May 2027 (3 years from signing)`.
    check_other_words(*(re.sub(_A_LENGTH, "~", each) for each in (before, text[found.end() :])))
    if _RELATIVE.search(before):
        raise UnreadableError("it is counted from another date")
    parts = {name: _number(part) for name, part in found.groupdict().items()}
    if "one" in parts:
        one, two = parts["one"], parts["two"]
        if not (order := _only_order(one, two) or order) and one != two:
            raise AmbiguousDateError("it could be day or month first")
        parts["day"], parts["month"] = (one, two) if order == "day_first" else (two, one)
    year, month, day = (parts.get(name) for name in ("year", "month", "day"))
    try:
        date(year or 2000, 1 if month is None else month, 1 if day is None else day)
    except ValueError:
        raise UnreadableError("there is no such day") from None
    return None if year is month is day is None else Date(year, month, day)


def without_dates(text: str) -> str:
    """Plain text with a mark in place of each date that has a year."""
    for layout in _LAYOUTS[:6] if re.search(r"\d{4}|\d/\d+/\d", text) else ():
        text = layout.sub(lambda found: "~" if re.search(r"\d{4}|/.*/", found[0]) else found[0], text)
    return text


def order_shown_by(texts: Iterable[str]) -> dict[DateOrder, str]:
    """Each order that one of these dates must have, with the first such text."""
    shown: dict[DateOrder, str] = {}
    for text in texts:
        for found in _IN_FIGURES.finditer(_prepared(text)):
            if order := _only_order(_number(found["one"]), _number(found["two"])):
                shown.setdefault(order, text)
    return shown


def first_ambiguous_date(texts: Iterable[str]) -> str | None:
    for text in texts:
        for found in _IN_FIGURES.finditer(_prepared(text)):
            one, two = _number(found["one"]), _number(found["two"])
            if one != two and max(one or 0, two or 0) <= 12:
                return text
    return None


def _prepared(text: str) -> str:
    text = _TIME.sub(" ", re.sub(f"{BLANK}+", "?", plain(text).replace("?", " ")))
    tens = {"twenty": 20, "thirty": 30}
    return _DAY_IN_WORDS.sub(lambda day: str(tens.get(day[1], 0) + ORDINALS[day[2]]), text).strip()


def _number(part: str | None) -> int | None:
    return int(part) if part and part.isdecimal() else _MONTHS.get(part or "")


def _only_order(one: int | None, two: int | None) -> DateOrder | None:
    if ((one or 0) > 12) == ((two or 0) > 12):
        return None
    return "day_first" if (one or 0) > 12 else "month_first"
