"""Another date, length of time or amount, written as the contract wrote the old one."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache, partial
from random import Random
from typing import Any, NamedTuple

from num2words import num2words

from legal_assets.core.records import Item
from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.numerals import with_figures
from legal_assets.scoring.values import Notation, UnreadableError, ValueType, read_value
from legal_assets.scoring.values.dates import Date, DateOrder, read_date
from legal_assets.scoring.values.quantities import Amount, Duration
from legal_assets.scoring.values.words import NUMBER, plain, read_number
from legal_assets.tasks.fields.altered.edits import (
    NOT_ONE_VALUE,
    NOT_STATED,
    STILL_READABLE,
    Alteration,
    Edit,
    LeftOutError,
    around,
    edited,
    in_case_of,
    matches_near,
)
from legal_assets.tasks.fields.cells import field_of

_MONTHS = re.findall(r"\w+", "January February March April May June July August September October November December")
_MONTH = rf"(?P<month>\b(?:{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in _MONTHS)}|Sept)\b)(?P<stop>\.?)"
_ORDINALS = "|".join(num2words(day, to="ordinal").replace("-", r"[\s-]") for day in range(31, 0, -1))
_DAY = rf"(?P<day>(?<!\d)\d\d?(?:\s?(?:st|nd|rd|th)\b)?(?!\d)|\b(?:{_ORDINALS})\b)"
_YEAR = r"(?P<year>\d{4})(?!\d)"
_GAP = r"(?:[\s,_-]|\b(?:day|of|the)\b){0,40}"
_DATES = [
    lazy_regex(layout, re.IGNORECASE)
    for layout in (
        f"{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}",
        f"{_DAY}{_GAP}{_MONTH}{_GAP}{_YEAR}",
        r"(?<![\d./-])(?P<year>\d{4})([/.-])(?P<month>\d\d?)\2(?P<day>\d\d?)(?!\d)",
        r"(?<![\d./-])(?P<one>\d\d?)([/.-])(?P<two>\d\d?)\2(?P<year>\d{4}|(?<!\.)\d\d)(?![\d/])",
    )
]
_NUMBER_WORD = (
    rf"(?:{'|'.join(map(num2words, [*range(19, 0, -1), *range(20, 100, 10)]))}|hundred|thousand|[mb]illion)\b"
)
_IN_WORDS = rf"\b(?!(?:hundred|thousand|[mb]illion)){_NUMBER_WORD}(?:[\s,-]+(?:and\s+)?{_NUMBER_WORD})*"
_FIGURE = rf"(?<![\w.,])(?:{NUMBER})|{_IN_WORDS}"
_ONE_NUMBER = lazy_regex(rf"{NUMBER}|{_IN_WORDS}", re.IGNORECASE)
_DURATION = lazy_regex(
    rf"(?:{_FIGURE})(?:\s*\(\s*(?:{_FIGURE})\s*\))?[\s-]*(?:(?:calendar|business|working|full|consecutive|additional)\s+)*"
    r"(?P<unit>(?:day|week|month|year)(?P<plural>s|\(s\))?)(?![a-z])",
    re.IGNORECASE,
)
_SIGN, _SCALE = (
    r"(?:\b[A-Z]{1,2})?[$£€¥]|\b(?:USD|EUR|GBP|CAD|AUD|CHF|RMB|CNY|JPY|INR)",
    r"(?:\s?(?:[mb]illion|bn|[mk])\b)?",
)
_MONEY = lazy_regex(
    rf"(?:{_SIGN})\s?(?:{NUMBER}){_SCALE}|(?:{_FIGURE}){_SCALE}\s?(?:{_SIGN}|(?:U\.?S\.?\s)?dollars|pounds|euros?)"
    rf"|\b(?:dollars|pounds|euros?)\s(?:{_IN_WORDS})",
    re.IGNORECASE,
)
_IN_A_DATE = lazy_regex(r"\d{4}|\d[/.-]\d\d?[/.-]\d")
_MENTIONS = {
    ValueType.DURATION: (lazy_regex("(?i)day|week|month|year"), _DURATION),
    ValueType.MONEY: (lazy_regex(rf"(?i){_SIGN}|dollar|pound|euro"), _MONEY),
}
# Ways to say a length of time with no number.
_IDIOMS = {
    12: r"annual|yearly|anniversary|\b(?:a|an|another|additional|each|to|every|per)[\s-](?:\w+\s)?year\b",
    1: r"monthly|\b(?:a|an|another|additional|to)[\s-]month\b",
}
_PAID_IN_PARTS = lazy_regex(r"(?i)instal|balance|remainder|equal (?:\w+ )?(?:payments|parts)|monthly|per month")
_DAYS_IN_MONTH = 365.25 / 12


class _Dated(NamedTuple):
    found: re.Match[str]
    day: date
    order: DateOrder


def _one_value(item: Item, kind: type) -> Any:
    field = field_of(item)
    values = read_value(field.type, item.answer, field.notation)
    if len(values) != 1 or not isinstance(values[0], kind):
        raise LeftOutError(NOT_ONE_VALUE)
    return values[0]


@lru_cache(maxsize=16)
def _dates_in(text: str) -> list[_Dated]:
    """A date in figures that can be read in two ways is there twice."""
    dated = []
    for found in (found for layout in _DATES for found in matches_near(_IN_A_DATE, layout, text)):
        orders: Sequence[DateOrder] = ("month_first", "day_first") if "one" in found.groupdict() else ("month_first",)
        for order in orders:
            with suppress(UnreadableError):
                read = read_date(re.sub(r"_+|(?<=\d)\s(?=st|nd|rd|th)", lambda m: " " * (m[0] != " "), found[0]), order)
                if read and read.year is not None and read.month and read.day:
                    year = read.year if read.year > 99 else read.year + (2000 if read.year < 70 else 1900)
                    dated.append(_Dated(found, date(year, read.month, read.day), order))
    return sorted(dated, key=lambda each: each.found.start())


def another_date(item: Item, chance: Random) -> Alteration:
    value: Date = _one_value(item, Date)
    texts = [document.text for document in item.documents]
    days = {each.day for text in texts for each in _dates_in(text)}
    if not (old := next((day for day in sorted(days) if value.matches(Date(day.year, day.month, day.day))), None)):
        raise LeftOutError(NOT_STATED)
    if any(old in (first, second) for text in texts for first, second, _ in _dates_a_term_apart(text)):
        raise LeftOutError(STILL_READABLE)
    # A day above 12 reads the same in either order. The contract makes most sense if its dates stay in their order.
    near = (old + timedelta(shift) for shift in chance.sample(range(-400, 400), 800))
    usable = [day for day in near if 12 < day.day != old.day and day.month != old.month and day not in days]
    new = min(usable, key=lambda day: sum(min(old, day) < other < max(old, day) for other in days))
    month = rf"\b{_MONTHS[old.month - 1][:3]}[a-z]*\b\.?"
    day = rf"(?:(?<!\d)0?{old.day}(?:\s?(?:st|nd|rd|th))?\b|\b{num2words(old.day, to='ordinal')}\b)"
    no_other_year = rf"(?!{_GAP}(?!{old.year})\d{{4}})"
    part_of_old = re.compile(rf"(?i)(?:{month}{_GAP}{day}|{day}{_GAP}{month}){no_other_year}|{month}{_GAP}{old.year}")

    def shows_old(text: str) -> bool:
        return any(matches_near(re.compile(f"(?i){month}"), part_of_old, text))

    return Alteration("date", new.isoformat(), partial(_date_edits, old, new), shows_old)


def _date_edits(old: date, new: date, text: str) -> list[Edit]:
    edits: list[Edit] = []
    for found, day, order in _dates_in(text):
        if day == old and not (edits and found.start() < edits[-1].end):
            roles = dict(zip(("one", "two"), ("day", "month")[:: 1 if order == "day_first" else -1], strict=True))
            if "one" in found.groupdict() and int(found["one"]) != getattr(old, roles["one"]):
                continue
            parts = sorted((found.span(name), roles.get(name, name)) for name in found.groupdict() if name != "stop")
            edits += (Edit(*span, _date_part(role, text[slice(*span)], new)) for span, role in parts)
    return edits


def _date_part(role: str, old: str, new: date) -> str:
    number: int = getattr(new, role)
    if role == "year":
        return str(number)[-len(old) :]
    if old.isdecimal():
        return str(number).zfill(2 if old[0] == "0" else 1)
    if role == "month":
        is_short = old.title() not in _MONTHS
        return in_case_of(old, _MONTHS[number - 1][: 3 if is_short else None])
    return in_case_of(old, num2words(number, to="ordinal_num" if old[0].isdecimal() else "ordinal"))


@lru_cache(maxsize=16)
def _dates_a_term_apart(text: str) -> list[tuple[date, date, Duration]]:
    """Two dates and a length of time beside one of them, of which any two give the third."""
    dated = _dates_in(text)
    days, apart = {each.day for each in dated}, []
    for found, day, _ in dated:
        for _, length in _mentions(around(text, *found.span()), ValueType.DURATION):
            months = dict(length.lengths).get("months", 0)
            for other in days if months > 1 else ():
                if abs(abs((other - day).days) - float(months) * _DAYS_IN_MONTH) < 3:
                    apart.append((day, other, length))
    return apart


def _mentions(text: str, kind: ValueType, unit: str = "") -> Iterator[tuple[re.Match[str], Any]]:
    for found in matches_near(*_MENTIONS[kind], text):
        with suppress(UnreadableError):
            yield from ((found, value) for value in read_value(kind, " ".join(found[0].split()), Notation(unit=unit)))


def _multiplied(factor: int, text: str) -> str:
    def times(found: re.Match[str]) -> str:
        if found[0][0].isalpha():
            words = num2words(int(read_number(with_figures(plain(found[0].replace(",", ""))))) * factor)
            return in_case_of(found[0], words.replace(",", ""))
        number = read_number(found[0], point_groups=None) * factor
        return f"{number:,}" if "," in found[0] else f"{number}"

    try:
        return _ONE_NUMBER.sub(times, text)
    except UnreadableError as error:
        raise LeftOutError(NOT_ONE_VALUE) from error


def another_duration(item: Item, chance: Random) -> Alteration:
    old: Duration = _one_value(item, Duration)
    if len(old.lengths) > 1:
        raise LeftOutError(NOT_ONE_VALUE)
    ((unit, length),) = old.lengths
    texts = [document.text for document in item.documents]
    if any(term.lengths == old.lengths for text in texts for *_, term in _dates_a_term_apart(text)):
        raise LeftOutError(STILL_READABLE)
    passages = " ".join(item.context.get("passages", ())) or " ".join(texts)
    if unit == "months" and length in _IDIOMS and re.search(_IDIOMS[int(length)], passages, re.IGNORECASE):
        raise LeftOutError(STILL_READABLE)
    taken = {each.lengths for _, each in _mentions(passages, ValueType.DURATION)}
    factor = min(chance.sample((2, 3, 4, 5), 4), key=lambda each: ((unit, length * each),) in taken)

    def edits(text: str) -> Iterator[Edit]:
        for found, each in _mentions(text, ValueType.DURATION):
            if each.lengths == old.lengths:
                # "one-year term" and "one (1) year periods" keep their singular.
                describes = re.match(
                    r"(?i)[\s-]+(?:\w+al\s+)?(?:term|period|renewal|extension)", text[found.end() :][:40]
                )
                plural = "" if found["plural"] or describes or "-" in found[0] else in_case_of(found["unit"], "s")
                yield Edit(*found.span(), _multiplied(factor, found[0]) + plural.lower())

    def shows_old(text: str) -> bool:
        number = rf"(?<![\d.,]){length if unit == 'months' else length / 24 if unit == 'hours' else length}"
        leftover = rf"{number}\W{{0,3}}(?:\w+ )?{'month' if unit == 'months' else 'day'}"
        return any(edits(text)) or bool(re.search(leftover, with_figures(plain(text))))

    stated = edited(item.answer, edits(item.answer))
    value = stated if stated != item.answer else _multiplied(factor, item.answer)
    return Alteration("duration", value, lambda text: list(edits(text)), shows_old)


def _can_be_worked_out(amount: Amount, text: str) -> bool:
    """As a total can from its parts, and an instalment from its total."""
    size = amount.size
    others = {each.size for _, each in _mentions(text, ValueType.MONEY) if isinstance(each, Amount)} - {size, 0}
    if any(size - each in others - {each} or size + each in others - {2 * size} for each in others):
        return True
    shares = (max(size, each) / min(size, each) for each in others if size)
    return bool(_PAID_IN_PARTS.search(text)) and any(share == int(share) and share <= 60 for share in shares)


def another_amount(item: Item, chance: Random) -> Alteration:
    old: Amount = _one_value(item, Amount)
    sizes = {each.size for document in item.documents for _, each in _mentions(document.text, ValueType.MONEY)}
    factor = min(chance.sample((2, 3, 4, 7), 4), key=lambda each: old.size * each in sizes)

    def edits(text: str) -> list[Edit]:
        same = (found for found, each in _mentions(text, ValueType.MONEY, field_of(item).unit) if each.matches(old))
        return [Edit(*found.span(), _multiplied(factor, found[0])) for found in same]

    if any(
        _can_be_worked_out(old, around(each.text, *edit[:2], 400))
        for each in item.documents
        for edit in edits(each.text)
    ):
        raise LeftOutError(STILL_READABLE)

    def shows_old(text: str) -> bool:
        """A small number alone may count anything."""
        bare = {re.sub(r"[.,]00$|[ ',.]", "", each) for each in re.findall(NUMBER, with_figures(plain(text)))}
        return bool(edits(text)) or (old.size >= 1000 and f"{old.size.quantize(Decimal(1))}" in bare)

    return Alteration("amount", _multiplied(factor, item.answer), edits, shows_old)
