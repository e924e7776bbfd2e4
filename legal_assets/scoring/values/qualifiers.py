"""Words beside a date or a quantity that change what it means. Most count only where both cells have them."""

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
)
# `30 days before the end` can be `30 days after notice`, so only the two sides of one event exclude each other.
_SIDE = lazy_regex(r"\b(?:(?P<before>before|prior to)|after|following) (?:the )?(?P<event>[a-z]{3})")


def contradict(one: str, other: str) -> bool:
    """As `at least` and `at most` do, `plus VAT` and `including VAT`, or `before expiry` and `after expiry`."""
    ours, theirs = _stated(one), _stated(other)
    if len({frozenset(_EXCLUDE_THE_VALUE) & frozenset(side.get(_GROUPS[0], ())) for side in (ours, theirs)}) > 1:
        return True
    return any(ours[group].isdisjoint(theirs[group]) for group in ours.keys() & theirs.keys())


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
