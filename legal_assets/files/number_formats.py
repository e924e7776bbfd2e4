"""A workbook's number as its cell shows it, where the format adds a meaning: a percentage, a currency or a unit."""

import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

from legal_assets.core.regexes import lazy_regex

# Marks may stand between the digits, as in Swiss francs, rupees and file numbers.
_DIGITS = lazy_regex(r"General|(?:[0#]+(?:\\[^0#]|[ '\xa0-])(?=[0#]))*[0#?][0#?,.]*|\.[0#?]+", re.IGNORECASE)
_TOKEN = lazy_regex(rf'"[^"]*"|\[[^\]]*\]|[\\_*].|{_DIGITS.pattern}|.', re.IGNORECASE | re.DOTALL)
_CONDITION = lazy_regex(r"\[(<=|>=|<>|[<>=])(-?\d+(?:\.\d+)?)\]")
_RELATIONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}


class _Section(NamedTuple):
    """The part of a format for positive numbers, negative ones or zero, or for those that meet its condition."""

    before: str
    digits: str
    after: str
    percents: int
    condition: tuple[str, float] | None = None

    def takes(self, value: float) -> bool:
        return self.condition is None or bool(_RELATIONS[self.condition[0]](value, self.condition[1]))


def formatted(value: float, code: str) -> str | float:
    """A format of digits alone leaves the number as it is, unless it pads with zeros. So does one that is not known."""
    if not (sections := _sections(code)):
        return value
    if any(each.condition for each in sections):
        if not (sections := tuple(each for each in sections if each.takes(value))):
            return value
        sections = sections[:1] * 2 if value < 0 and sections[0].condition == ("<", 0) else sections[:1]
    index = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
    before, digits, after, percents, _ = sections[index]
    # An accountant's dash for zero would read as a missing value.
    if not digits.strip("?") and not any(map(str.isalnum, before + after)):
        before, digits, after, percents, _ = sections[0]
        index = 0
    if not (before + after).strip(" -()") and not digits.startswith("00"):
        return value
    number = _number(Decimal(f"{abs(value):.15g}") * 100**percents, digits) if digits else ""
    sign = "-" if value < 0 and not (index and re.search(r"[-−(]", before + after)) else ""
    return " ".join(f"{sign}{before}{number}{after}".split())


def _number(value: Decimal, digits: str) -> str:
    if digits.lower() == "general":
        return f"{value.normalize():f}"
    # From here on, a comma that stands for itself is a semicolon, which ends a section and so is free.
    digits = digits.replace("\\,", ";").replace("\\", "")
    # Each comma at the end divides by a thousand.
    value /= 1000 ** (len(digits) - len(digits.rstrip(",")))
    whole, _, places = digits.rstrip(",").partition(".")
    rounded = value.quantize(Decimal(10) ** -len(places), ROUND_HALF_UP, Context(prec=400))
    start, _, end = format(rounded, ",f" if "," in whole and not whole.strip("0#?,") else "f").partition(".")
    end = end.rstrip("0").ljust(places.count("0"), "0")
    return _with_marks(start.zfill(whole.count("0")), whole) + (f".{end}" if end else "")


def _with_marks(number: str, template: str) -> str:
    """The digits fill the template from the right. A mark with no digit before it is left out."""
    shown = ""
    for mark, places in reversed(re.findall(r"([^0#?,])([0#?]+)", template)):
        if len(number) <= len(places):
            break
        number, shown = number[: -len(places)], mark.replace(";", ",") + number[-len(places) :] + shown
    return number + shown


@lru_cache(maxsize=256)
def _sections(code: str) -> tuple[_Section, ...]:
    """Empty for fractions, exponents and digits with words between them."""
    sections = [_Section("", "", "", 0)]
    for token in _TOKEN.findall(code):
        last = sections[-1]
        if token == ";":
            sections.append(_Section("", "", "", 0))
        elif found := _CONDITION.fullmatch(token):
            sections[-1] = last._replace(condition=(found[1], float(found[2])))
        elif last.digits and _DIGITS.fullmatch(token):
            return ()
        elif _DIGITS.fullmatch(token):
            sections[-1] = last._replace(digits=token)
        else:
            before, after = ("", _literal(token)) if last.digits else (_literal(token), "")
            percents = last.percents + (token == "%")
            sections[-1] = last._replace(before=last.before + before, after=last.after + after, percents=percents)
    return tuple(sections[:3])


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    # A colour, padding, or the place of a text.
    if token.startswith(("[", "_", "*", "@")):
        return ""
    return token[1:] if token.startswith("\\") else token.strip('"')
