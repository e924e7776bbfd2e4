"""English number words as figures."""

import re

from legal_assets.core.regexes import lazy_regex

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_UNITS = {word: n for n, word in enumerate(_SMALL.split())} | {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_BELOW_100 = (
    rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -](?:{'|'.join(_SMALL.split()[1:10])}))?|{_SMALL.replace(' ', '|')})\b"
)
_BELOW_1000 = rf"(?:(?:{_BELOW_100}|an?)[ -]hundred\b(?:[ -](?:and )?{_BELOW_100})?|{_BELOW_100})"
_IN_WORDS = lazy_regex(
    rf"\b(?:(?:{_BELOW_1000}|an?) (?:{'|'.join(_SCALES)})\b(?:,? (?:and )?(?={_BELOW_100}))?)+(?:{_BELOW_1000})?"
    rf"|\b{_BELOW_1000}"
)
_REPEATED_IN_BRACKETS = lazy_regex(r"(?<![\d.,])(\d+(?:\.\d+)?) ?\(\1\)")


def with_figures(text: str) -> str:
    """For text in lower case. `thirty (30)` is one number."""
    text = _IN_WORDS.sub(lambda found: str(_counted(found[0])), text)
    return _REPEATED_IN_BRACKETS.sub(r"\1", re.sub(r"(\d+) and (?:a|1)[ -]half\b", r"\1.5", text))


def _counted(phrase: str) -> int:
    total = group = 0
    for word in re.findall(r"[a-z]+", phrase):
        if word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], 0
        else:
            group = (group or 1) * 100 if word == "hundred" else group + _UNITS.get(word, 0)
    return total + group
