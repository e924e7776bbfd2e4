"""Words beside a value that change what it means. Most count only where both cells have them."""

import re
from collections.abc import Mapping
from typing import Any

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.values.names import ROLE
from legal_assets.scoring.values.quantities import figures_in
from legal_assets.scoring.values.words import plain

_TAX = r" (?:of )?(?:any |all )?(?:applicable )?(?:vat|gst|(?:sales )?tax(?:es)?)\b"
_AS_A_RULE = r"(?:(?:no|not|cannot)(?: to| be| shall| will)*|in no event(?: [a-z']+){0,8}?)"
# `At least 30 days` may be written as `30 days`, but `less than 30 days` may not.
_EXCLUDE_THE_VALUE = (r"\b(?:more|greater) than\b|\bin excess of\b", r"\b(?:less|fewer) than\b")
# Within one group, each pattern excludes the others. An earlier one takes its words from a later one.
_GROUPS = (
    (
        rf"\bat least\b|\bmin(?:imum)?\b|\b{_AS_A_RULE} (?:less|fewer) than\b|\bor (?:more|longer)\b",
        rf"\bat most\b|\bmax(?:imum)?\b|\bup to\b|\b{_AS_A_RULE} (?:exceed\w*|(?:more|greater) than)\b|\bor less\b",
        *_EXCLUDE_THE_VALUE,
    ),
    (r"\bon or (?:before|prior to)\b", r"\bon or after\b"),
    (rf"(?:\bplus|\+|\bex(?:cl\w*)?\.?|\bnet|\bbefore){_TAX}", rf"\binc(?:l\w*)?\.?{_TAX}"),
    (r"\bnet\b(?! ?\d)", r"\bgross\b"),
    (r"\babove\b|\b(?:rate|base|prime|\w+ibor|sofr|sonia|[cr]pi) ?(?:plus|\+)", r"\bbelow\b"),
    (r"\blibor\b", r"\beuribor\b", r"\bsofr\b", r"\bsonia\b", r"\bprime\b", r"\bcpi\b", r"\brpi\b"),
)
# `30 days before the end` can be `30 days after notice`, so only the two sides of one event exclude each other.
_SIDE = lazy_regex(r"\b(?:(?P<before>before|prior to)|after|following) (?:the )?(?P<event>[a-z]{3})")
_ONLY_FOR = lazy_regex(rf"\b({ROLE}) only\b(?! (?:if|with|on|after|when))|\bonly (?:by |for |to )?({ROLE})\b")
_MEASURES = r"\b(?:month|year|week)s?'?s? (?:worth )?(?:of )?(?:[a-z]+ ){0,2}"
# A length of time may measure an amount of money, or be a time limit.
_USES = (
    rf"{_MEASURES}(?:fees|charges|payments|rent)\b|\b(?:fees|charges|amounts|sums) paid\b",
    rf"{_MEASURES}profits?\b",
    rf"{_MEASURES}(?:revenues?|turnover|sales)\b",
    r"\bwithin (?!the\b|any\b)|\b(?:notice|warrant\w+|surviv\w+|lasts)\b",
)
_COUNTED_FROM = lazy_regex(
    r"\b(?P<within>within [\w() -]{1,30}?)?(?:hour|day|week|month|year)s?'?s?(?: (?:prior |written )*notice)?,? "
    r"(?:(?P<before>before|prior to)|from|after|following|(?(within)of|(?!))|(?=end of|month[ -]end|eom\b))"
    r"(?P<event>[^.,;()]*)"
)
_NAMES_NO_EVENT = lazy_regex(
    r"\b(?:receipt of|receiving|the|an?|any|of|on|or|and|by|to|this|its|date|day|agreement|contract|written)\b"
)
_MONTH_END = lazy_regex(r"\bend of (?:the |each )?(?:calendar )?month|\bmonth[ -]end|\beom\b")
# Events that have several names.
_EVENTS = {
    "start": r"effective|commenc|start|begin|sign|execut",
    "end": r"term|expir|end|renew|anniversar|cessation",
}


def contradict(one: str, other: str) -> bool:
    """As `at least` and `at most` do, `plus VAT` and `including VAT`, or `before expiry` and `after expiry`."""
    ours, theirs = _stated(one), _stated(other)
    if len({frozenset(_EXCLUDE_THE_VALUE) & frozenset(side.get(_GROUPS[0], ())) for side in (ours, theirs)}) > 1:
        return True
    return _exclude(ours, theirs)


def conditions_differ(one: str, other: str) -> bool:
    """As after the same `Yes`, `30 days` and `180 days` do, or `Customer only` and `Supplier only`."""
    return _exclude(*({**figures_in(text), "party": _only_for(plain(text))} for text in (one, other)))


def lengths_differ_in_use(one: str, other: str) -> bool:
    """As `30 days from delivery` and `30 days from invoice` do, or `6 months' fees` and `within 6 months`."""
    return _exclude(_use(plain(one)), _use(plain(other)))


def _exclude(ours: Mapping[Any, set[object]], theirs: Mapping[Any, set[object]]) -> bool:
    return any(ours[key] and theirs.get(key) and ours[key].isdisjoint(theirs[key]) for key in ours)


def _only_for(text: str) -> set[object]:
    return {(first or last).split()[-1] for first, last in _ONLY_FOR.findall(text)}


def _use(text: str) -> dict[str, set[object]]:
    found: dict[str, set[object]] = {"use": {each for each in _USES if re.search(each, text)}}
    for counted in _COUNTED_FROM.finditer(text):
        found.setdefault("before" if counted["before"] else "after", set()).update(_events(counted["event"]))
    return found


def _events(words: str) -> set[str]:
    """The stems of an event's name. A date has none, as it may be the day of any event."""
    if _MONTH_END.search(words):
        return {"month end"}
    named = [] if re.search(r"\d{4}", words) else re.findall(r"[a-z]{3,}", _NAMES_NO_EVENT.sub(" ", words))
    return {next((event for event, names in _EVENTS.items() if re.match(names, word)), word[:4]) for word in named}


def _stated(text: str) -> dict[object, set[object]]:
    text = plain(text)
    found: dict[object, set[object]] = {"party": _only_for(text)}
    for side in _SIDE.finditer(text):
        found.setdefault(side["event"], set()).add(bool(side["before"]))
    for group in _GROUPS:
        rest = text
        for pattern in group:
            rest, count = re.subn(pattern, " ", rest)
            if count:
                found.setdefault(group, set()).add(pattern)
    return found
