"""A workbook's number as its cell shows it, where the format adds a meaning: a percentage, a currency or a unit."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|[0#?][0#?,.]*|\.[0#?]+|.', re.IGNORECASE | re.DOTALL)
_DIGITS = re.compile(r"General|[0#?][0#?,.]*|\.[0#?]+", re.IGNORECASE)


class _Section(NamedTuple):
    """The part of a format for positive numbers, negative ones or zero."""

    before: str
    digits: str
    after: str
    percents: int


def formatted(value: float, code: str) -> str | float:
    """A format of digits alone leaves the number as it is, unless it pads with zeros. So does one that is not known."""
    if not (sections := _sections(code)):
        return value
    index = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
    before, digits, after, percents = sections[index]
    # An accountant's dash for zero would read as a missing value.
    if not digits.strip("?") and not any(map(str.isalnum, before + after)):
        before, digits, after, percents = sections[0]
        index = 0
    if not (before + after).strip(" -()") and not digits.startswith("00"):
        return value
    number = _number(Decimal(f"{abs(value):.15g}") * 100**percents, digits) if digits else ""
    sign = "-" if value < 0 and not (index and re.search(r"[-−(]", before + after)) else ""
    return " ".join(f"{sign}{before}{number}{after}".split())


def _number(value: Decimal, digits: str) -> str:
    if digits.lower() == "general":
        return f"{value.normalize():f}"
    # Each comma at the end divides by a thousand.
    value /= 1000 ** (len(digits) - len(digits.rstrip(",")))
    whole, _, places = digits.rstrip(",").partition(".")
    rounded = value.quantize(Decimal(10) ** -len(places), ROUND_HALF_UP, Context(prec=400))
    start, _, end = format(rounded, ",f" if "," in whole else "f").partition(".")
    end = end.rstrip("0").ljust(places.count("0"), "0")
    return start.zfill(whole.count("0")) + (f".{end}" if end else "")


@lru_cache(maxsize=256)
def _sections(code: str) -> tuple[_Section, ...]:
    """Empty for conditions, fractions, exponents and digits in several groups."""
    sections = [_Section("", "", "", 0)]
    for token in _TOKEN.findall(code):
        last = sections[-1]
        if token == ";":
            sections.append(_Section("", "", "", 0))
        elif token.startswith(("[<", "[>", "[=")) or (last.digits and _DIGITS.fullmatch(token)):
            return ()
        elif _DIGITS.fullmatch(token):
            sections[-1] = last._replace(digits=token)
        else:
            before, after = ("", _literal(token)) if last.digits else (_literal(token), "")
            percents = last.percents + (token == "%")
            sections[-1] = _Section(last.before + before, last.digits, last.after + after, percents)
    return tuple(sections[:3])


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    # A colour, padding, or the place of a text.
    if token.startswith(("[", "_", "*", "@")):
        return ""
    return token[1:] if token.startswith("\\") else token.strip('"')
