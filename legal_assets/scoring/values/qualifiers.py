"""Words beside a value that change what it means. Most count only where both cells have them."""

import re

from legal_assets.core.regexes import lazy_regex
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
    tuple(rf"\b(?:month|year)s?'?s? (?:of )?(?:{each})" for each in ("fees|charges", "profit", "revenue|turnover")),
)
# `30 days before the end` can be `30 days after notice`, so only the two sides of one event exclude each other.
_SIDE = lazy_regex(r"\b(?:(?P<before>before|prior to)|after|following) (?:the )?(?P<event>[a-z]{3})")
_COUNTED_FROM = lazy_regex(
    r"\b(?:hour|day|week|month|year)s?'?s?(?: (?:prior |written )*notice)?,? "
    r"(?=before|prior to|from|after|following|of|end of|month[ -]end|eom\b)([^.,;()]*)"
)
# Any other words may be another name for one of these.
_EVENT = lazy_regex(
    r"\b(?:(?P<month_end>(?:end of (?:the |each )?(?:calendar )?month|month[ -]end|eom\b).*)|(?P<invoice>invoic)"
    r"|(?P<delivery>deliver|receipt of (?:the )?goods)|(?P<start>effective|commenc|start|sign(?:ing|ature)|execution)"
    r"|(?P<end>terminat|expir|end\b|renew|anniversar))"
)
_AROUND_A_CONDITION = lazy_regex(
    r"^\W*\w+\b(?:[ ,.:;(*-]+(?:but|only|up to|by|for|the)\b)*[ ,.:;(*-]*"
    r"|(?: only|(?:'s?)? (?:prior |written )*notice)?\)?\.?$"
)
_PARTY = lazy_regex(r"(?P<takes>customer|client|buyer|purchaser|licensee)|supplier|vendor|seller|provider|licensor")


def contradict(one: str, other: str) -> bool:
    """As `at least` and `at most` do, `plus VAT` and `including VAT`, or `before expiry` and `after expiry`."""
    ours, theirs = _stated(one), _stated(other)
    if len({frozenset(_EXCLUDE_THE_VALUE) & frozenset(side.get(_GROUPS[0], ())) for side in (ours, theirs)}) > 1:
        return True
    return any(ours[group].isdisjoint(theirs[group]) for group in ours.keys() & theirs.keys())


def events_differ(one: str, other: str) -> bool:
    """As in `30 days from delivery` and `30 days from invoice`."""
    ours, theirs = (
        {event.lastgroup for words in _COUNTED_FROM.findall(plain(text)) for event in _EVENT.finditer(words)}
        for text in (one, other)
    )
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def condition_in(text: str) -> str:
    """Of `Yes, up to $1m`, the amount. Of `Yes (Customer only)`, the party."""
    return _AROUND_A_CONDITION.sub("", plain(text))


def are_opposite_parties(one: str, other: str) -> bool:
    return len({found.lastgroup for text in (one, other) if (found := _PARTY.fullmatch(text))}) > 1


def _stated(text: str) -> dict[object, set[object]]:
    text = plain(text)
    found: dict[object, set[object]] = {}
    for side in _SIDE.finditer(text):
        found.setdefault(side["event"], set()).add(bool(side["before"]))
    for group in _GROUPS:
        rest = text
        for pattern in group:
            rest, count = re.subn(pattern, " ", rest)
            if count:
                found.setdefault(group, set()).add(pattern)
    return found
