"""Amounts of money, plain numbers and lengths of time."""

import re
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.numerals import with_figures
from legal_assets.scoring.values.dates import without_dates
from legal_assets.scoring.values.words import (
    BLANK,
    NUMBER,
    ORDINALS,
    UnreadableError,
    check_other_words,
    plain,
    read_number,
)

# The first that fits counts, so a bare dollar is the US dollar.
_CURRENCIES = {
    "CAD": r"ca?\$|cdn ?\$?|canadian dollars?",
    "AUD": r"au?\$|australian dollars?",
    "NZD": r"nz ?\$|new zealand dollars?",
    "HKD": r"hk ?\$|hong kong dollars?",
    "SGD": r"sg?\$|singapore dollars?",
    "TWD": r"nt\$|(?:new )?taiwan dollars?",
    "JMD": r"j\$|jamaican dollars?",
    "EGP": r"e£|egyptian pounds?",
    "LBP": r"lebanese pounds?",
    "PKR": r"pakistani? rupees?",
    "LKR": r"sri lankan? rupees?",
    "BRL": r"r\$|reais",
    "USD": r"u\.?s\.? ?\$|(?:u\.?s\.?|united states) dollars?",
    "GBP": r"£|(?:british )?pounds?(?: sterling)?|sterling",
    "EUR": r"€|euros?",
    "CHF": r"swiss francs?|franken",
    "JPY": r"yen|円",
    "CNY": r"rmb|renminbi|yuan|人民币|元",
    "INR": r"₹|rs\.?|rupees?",
    "KRW": r"₩",
}
_OTHER_CODES = "aed ars clp cop czk dkk huf idr ils kes mxn myr ngn nok php pln qar ron rub sar sek thb vnd zar"
_SIGNS = {"$": ("USD",), "dollar": ("USD",), "¥": ("CNY", "JPY")}
# A header with one of these currencies says what a bare sign stands for.
_SHARE_A_SIGN = {"USD": "CAD AUD NZD HKD SGD TWD JMD MXN ARS CLP COP", "CNY": "CNY JPY"}
_CURRENCY = lazy_regex(
    "|".join(
        rf"(?P<{code}>(?:(?<![a-z])|(?![a-z]))(?:{code.lower()}|{spellings})(?:(?<![a-z])|(?![a-z])))"
        for code, spellings in (_CURRENCIES | {code.upper(): code for code in _OTHER_CODES.split()}).items()
    )
    + r"|(?P<sign>[$¥]|\bdollar)s?"
)
_SCALES: dict[int | Decimal, str] = {
    Decimal("0.01"): "cent cents ¢ pence p",
    10**3: "k thousand thousands tsd 000s '000",
    10**4: "万",
    10**5: "lakh lakhs",
    10**6: "m mm mn mil mio million millions millionen",
    10**7: "crore crores",
    10**8: "亿",
    10**9: "b bn billion billions mrd milliarden",
}
_SCALE = {word: size for size, words in _SCALES.items() for word in words.split()}
_AMOUNT = lazy_regex(
    rf"(?P<minus>(?<!\S)- ?)?(?P<number>{NUMBER})(?:[.,]-)? ?(?:(?P<scale>{'|'.join(_SCALE)})(?![a-z]|\.[a-z]))?"
    r" ?(?P<percent>%|per ?cent\b|prozent\b|percentage points?|(?P<hundredths>basis points?|bps?\b))?"
)
_PER = lazy_regex(r"(?:\b(?:per|each|every|a)\b|/) ?(?:calendar |contract )?([a-z]+?)s?\b")
# Such as `per named user`, of which the last word counts.
_PER_THING = lazy_regex(
    r"(?:\bper |/ ?)(?!the\b)(?:[a-z-]+ )??([a-z]+?)s?(?= ?(?:$|[^\w -])| (?:per|a|of|for|in|and|or|to|on|\w+ly)\b)"
)
_MARGIN = lazy_regex(
    r"(?:\b(?:above|below|over|plus)|\+) [a-z' ]*(?:rate|base|prime|[a-z]+bor|sofr|sonia|[cr]pi)\b"
    r"|\b(?:rate|base|prime|[a-z]+bor|sofr|sonia|[cr]pi) ?(?:plus|\+)"
)
_FRACTION = lazy_regex(r"\b(?:a |one )?(half|quarter) (?:of )?(?:a )?(?=[mb]illion)(?<!and a half )")
_COUNTS_NOTHING = lazy_regex(r"\bany one\b|\bone[ -](?:time|off)\b")
# `Semi-annually` and `every other month` are periods of their own, though they have another's word in them.
_OTHER_PERIOD = lazy_regex(r"\b(?:(semi|half|bi)[ -]?|(?:every (?:other|second)) )(annual|year|month|week)(?:ly)?\b")
# Beside the period that an amount is for, this says only how it is paid.
_INSTALMENTS = lazy_regex(r"\b(?:payable|paid|billed|invoiced|charged) (?:in (?:equal )?)?[a-z-]+ly\b")
_SHORT_PERIODS = {r"p[/.]?a\.?": "year", r"p(?:/m|\.m\.|c?m)": "month", r"p/?w": "week"}
_RECURRING = {
    "year": "annum|annual|annually|yearly|yr",
    "quarter": "quarterly",
    "month": "monthly|mo|mth",
    "week": "weekly",
    "day": "daily",
    "hour": "hourly|hr",
    "total": "aggregate|in total",
    "claim": "occurrence|incident|event",
}

# Each unit is so many of a unit that it always equals. A month is no fixed number of days.
_TIME_UNITS = {
    r"(?:business|working|work|banking|trading) ?days?|(?:werk|arbeits)tage?n?": ("business days", 1),
    r"(?:business|working) hours?": ("business hours", 1),
    r"hours?|hrs?|stunden?": ("hours", 1),
    r"days?|d|tage?n?|jours?|días?|天|日": ("hours", 24),
    r"weeks?|wks?|wochen?|semaines?": ("hours", 7 * 24),
    r"fortnights?": ("hours", 14 * 24),
    r"months?|mos?|mths?|monate?n?|mois|meses|个月": ("months", 1),
    r"quarters?": ("months", 3),
    r"years?|yrs?|y|jahre?n?|ans?|años?|年": ("months", 12),
}
_LENGTH = lazy_regex(
    rf"(?P<number>{NUMBER}|\?)\)?[ -]?(?:(?:calendar|full|consecutive|successive|additional|further|contract|clear) )*"
    rf"(?P<unit>{'|'.join(_TIME_UNITS)})(?![a-z])"
)
_LENGTH_BESIDE = lazy_regex(r"(?<![¤\d.,])(?<!¤ )\d+[ -](?:[a-z]+ )?(?:day|week|month|year|instal)")
_ONE_UNIT = lazy_regex(r"\ban? (?=(?:further |calendar )?(?:year|month|week|day|fortnight|quarter)\b)")
_IDIOMS = {
    r"\bhalf[ -](?:a |of a )?year(?:ly)?|\bsemi[ -]?annual(?:ly)?": "6 months",
    r"\bbiennial(?:ly)?": "2 years",
    # Twice a year to some, and every second year to others.
    r"\bbi-(?:annual|month|week|year)\w*": "",
    r"\bsemi[ -](?:month|week)\w*": "",
    r"\bquarterly\b": "3 months",
    r"\bweekly\b": "1 week",
    r"\b(\d+)(?:st|nd|rd|th)? anniversary": r"\1 years",
    **{rf"\b{word} (?:\(\w+\) )?anniversary": f"{number} years" for word, number in ORDINALS.items()},
    r"\b(?:year[ -]to[ -]year|annual(?:ly)?|yearly)\b": "1 year",
    r"\b(?:month[ -]to[ -]month|monthly)\b": "1 month",
}
_TIMES = lazy_regex(r"(\d+) ?(?:x\b|×|times\b)?")


@dataclass(frozen=True, slots=True)
class Amount:
    size: Decimal
    # The ISO codes that its sign can stand for, or `%`. Empty for a bare number.
    units: tuple[str, ...] = ()
    # As in `per month`.
    per: frozenset[str] = frozenset()
    # As in `4% above base rate`.
    is_margin: bool = False

    def matches(self, other: "Amount") -> bool:
        """A currency or a period that only one side states is not compared."""
        units = {*self.units} & {*other.units} or not (self.units and other.units)
        periods = self.per <= other.per or other.per <= self.per
        return (self.size, self.is_margin) == (other.size, other.is_margin) and bool(units) and periods


@dataclass(frozen=True, slots=True)
class Duration:
    # By unit, in the units' alphabetical order.
    lengths: tuple[tuple[str, Decimal], ...]
    # How often it repeats, as in `2 successive 5-year terms`, where the text says so.
    times: int | None = None

    def matches(self, other: "Duration") -> bool:
        return self.lengths == other.lengths and (self.times == other.times or None in (self.times, other.times))


def read_amount(text: str, *, is_money: bool, unit: str = "") -> Amount | None:
    """None where the figure is blank. `unit` is from the column's header."""
    text = _COUNTS_NOTHING.sub("each", re.sub(r" and (?:00|no)/100", "", plain(text)))
    for short, period in _SHORT_PERIODS.items():
        text = re.sub(rf"(?<![a-z]){short}(?![a-z])", f" per {period}", text)
    text = with_figures(_FRACTION.sub(lambda found: "0.5 " if found[1] == "half" else "0.25 ", text))
    text, is_margin = _MARGIN.subn(" ", text) if re.search("%|cent|points|bp", text) else (text, 0)
    signs = list(_CURRENCY.finditer(text))
    codes = {each.lastgroup for each in signs if each.lastgroup and not each["sign"]}
    units = tuple(codes) or next((_currencies_of(each["sign"], unit) for each in signs), ())
    text = " ".join(_CURRENCY.sub("¤", text).split())
    if units or "%" in text:
        # Beside a marked amount, a date or a length of time only says when it is due.
        text = _LENGTH_BESIDE.sub("~", without_dates(text))
    text = " ".join(text.replace("¤", " ").split())
    if not (figures := list(_AMOUNT.finditer(text))):
        if re.search(BLANK, text):
            return None
        raise UnreadableError
    point_groups = False if not is_money else True if units == ("EUR",) else None
    sizes = {
        read_number(each["number"], point_groups=False if each["scale"] else point_groups)
        * _SCALE.get(each["scale"], 1)
        * (-1 if each["minus"] else 1)
        / (100 if each["hundredths"] else 1)
        for each in figures
    }
    is_percent = any(each["percent"] for each in figures)
    # An amount is often written twice, in words and in figures.
    if len(sizes) > 1 or len(codes) > 1:
        raise UnreadableError("it says more than one value")
    if is_money and (is_percent or (not units and (_LENGTH.search(text) or re.search(r"\d ?x\b", text)))):
        raise UnreadableError
    rest = _AMOUNT.sub(" ", text)
    check_other_words(text[: figures[0].start()], _AMOUNT.sub(" ", text[figures[0].start() :]))
    per = _periods(_INSTALMENTS.sub(" ", rest))
    per = _periods(rest) if per.isdisjoint(("year", "quarter", "month", "week", "total")) else per
    return Amount(sizes.pop(), ("%",) if is_percent else units, frozenset(per), bool(is_margin))


def _currencies_of(sign: str, unit: str) -> tuple[str, ...]:
    named = (each.lastgroup or "" for each in _CURRENCY.finditer(plain(unit)))
    return tuple(code for code in named if code in _SHARE_A_SIGN[_SIGNS[sign][0]].split())[:1] or _SIGNS[sign]


def _periods(text: str) -> set[str]:
    per = {
        f"{'half' if part in ('semi', 'half') else 'second'} {unit.replace('annual', 'year')}"
        for part, unit in _OTHER_PERIOD.findall(text)
    }
    text = _OTHER_PERIOD.sub("~", text)
    per |= {name for name, words in _RECURRING.items() if re.search(rf"\b(?:{words})\b", text)}
    per |= {word for word in _PER.findall(text) if word in _RECURRING}
    return per | {word for word in _PER_THING.findall(text) if not re.fullmatch("|".join(_RECURRING.values()), word)}


def read_duration(text: str) -> Duration | None:
    """None where the figure is blank."""
    text = re.sub(f"{BLANK}+", "?", without_dates(with_figures(plain(text)).replace("?", " ")))
    for idiom, meaning in _IDIOMS.items() if not _LENGTH.search(text) else ():
        text = re.sub(idiom, meaning, text)
    text = _ONE_UNIT.sub("1 ", text)
    if not (parts := list(_LENGTH.finditer(text))):
        raise UnreadableError
    if any(part["number"] == "?" for part in parts):
        return None
    lengths: dict[str, Decimal] = defaultdict(Decimal)
    rest, end, larger = text[: parts[0].start()], None, None
    for part in parts:
        unit, size = next(known for words, known in _TIME_UNITS.items() if re.fullmatch(words, part["unit"]))
        length, rank = read_number(part["number"]) * size, (unit == "months", size)
        if end is not None and text[end : part.start()].strip(" ,") not in ("", "and"):
            if lengths == {unit: length} and text[end : part.start()].strip() == "(":
                end = part.end()  # The same once more, as in `2 years (24 months)`.
                continue
            raise UnreadableError("it says more than one value")
        if larger is not None and rank >= larger:
            raise UnreadableError("it says more than one value")
        lengths[unit] += length
        end, larger = part.end(), rank
    rest += f" {text[end:]}"
    times = _TIMES.search(rest)
    before, after = rest[: parts[0].start()], rest[parts[0].start() :]
    if times and times.start() < len(before):
        check_other_words(_TIMES.sub(" ", before, count=1), after)
    else:
        check_other_words(before, _TIMES.sub(" ", after, count=1))
    # Another number counts the terms only where it stands before their length, or beside a word that says so.
    if times and not (
        times.start() < parts[0].start()
        or re.match(r"times|x|×|[a-z ]*(?:terms|periods|renewals)", rest[times.end(1) :].strip())
    ):
        raise UnreadableError("it says more than one value")
    if times and re.match(r" ?(?:-|to\b|and\b|/)", rest[times.end() :]):
        raise UnreadableError("it says more than one value")
    return Duration(tuple(sorted(lengths.items())), int(times[1]) if times else None)
