"""Where a reply holds an option's words, as they stand or spelt another way."""

import re
from collections.abc import Iterator

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.answers.text import chinese_number

# A longer option is quoted as it stands, or not at all.
_LONGEST_RESPELT = 60
_NUMBER_WORDS = {
    1: "one",
    2: "two|zwei|deux",
    3: "three|drei|trois",
    4: "four|vier|quatre",
    5: "five|fünf|cinq",
    6: "six|sechs",
    7: "seven|sieben|sept",
    8: "eight|acht|huit",
    9: "nine|neun|neuf",
    10: "ten|zehn|dix",
    12: "twelve|zwölf|douze",
    14: "fourteen|vierzehn|quatorze",
    15: "fifteen|fünfzehn|quinze",
    20: "twenty|zwanzig|vingt",
    30: "thirty|dreißig|trente",
}
_VALUES = {word: value for value, words in _NUMBER_WORDS.items() for word in words.split("|")}
_NUMERALS = "一二三四五六七八九"
_ANY_NUMERAL = f"[{_NUMERALS}两十百千万零]"
# A number counts only before its unit, since "one" and "一" are also ordinary words.
_VARIABLE = lazy_regex(
    rf"(?P<number>(?<![\d.,])\d{{1,2}}(?= [a-z]|[年月日天个岁周])|\b(?:{'|'.join(_VALUES)})(?= [a-z])"
    rf"|(?<!{_ANY_NUMERAL})(?:[{_NUMERALS}]?十[{_NUMERALS}]?|[{_NUMERALS}两])(?=[年月日天个岁周]))"
    r"|(?P<ending>(?<=[a-zäöüß]{4})e[mnrs]?(?= ))|(?P<gap>(?<=[a-z])[ -](?=[a-z]))"
    r"|(?P<peoples>(?:人民)?(?:法院|检察院))"
)


def places(words: str, text: str) -> Iterator[tuple[int, int]]:
    """Both are in lower case. "Six years" is also "6 years", and "trade mark" is also "trademark"."""
    if len(words) < _LONGEST_RESPELT and _VARIABLE.search(words):
        yield from (found.span() for found in re.finditer(_pattern(words), text))
        return
    start = -1
    while (start := text.find(words, start + 1)) >= 0:
        yield start, start + len(words)


def _pattern(words: str) -> str:
    parts, end = [], 0
    for found in _VARIABLE.finditer(words):
        parts += [re.escape(words[end : found.start()]), _alternatives(found)]
        end = found.end()
    return "".join(parts) + re.escape(words[end:])


def _alternatives(found: re.Match[str]) -> str:
    if found["number"]:
        return _any_spelling(found[0])
    # Chinese courts are named with and without "people's".
    if found["peoples"]:
        return f"(?:人民)?{found[0].removeprefix('人民')}"
    # "Notarielle Beurkundung" is also "der notariellen Beurkundung".
    return "e[mnrs]?" if found["ending"] else "[ -]?"


def _any_spelling(number: str) -> str:
    value = int(number) if number.isdecimal() else _VALUES.get(number) or chinese_number(number.replace("两", "二"))
    tens, ones = divmod(value, 10)
    chinese = (_NUMERALS[tens - 1] if tens > 1 else "") + ("十" if tens else "") + (_NUMERALS[ones - 1] if ones else "")
    spellings = (number, str(value), chinese, "两" if value == 2 else "", _NUMBER_WORDS.get(value, ""))
    # Not the end of a larger number: "1.5 years", "twenty-one days", "十五日".
    return rf"(?<!\d[.,])(?<!ty[ -])(?<!{_ANY_NUMERAL})(?:{'|'.join(filter(None, spellings))})"
