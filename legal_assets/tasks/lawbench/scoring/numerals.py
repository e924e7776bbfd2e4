"""Chinese numerals as digits. cn2an is imported late, because every command loads the benchmarks."""

import re
import unicodedata
import warnings

from legal_assets.core.regexes import lazy_regex

_DIGITS, _UNITS = "零〇一二两三四五六七八九", "十百千万亿"
# A unit alone, as in 百货, is no number, except for ten.
_NUMERAL = lazy_regex(rf"(?:\d[\d.]*[{_UNITS}]|[{_DIGITS}十])[\d.{_DIGITS}{_UNITS}]*(?<!\.)")
_THOUSANDS_SEPARATOR = lazy_regex(r"(?<=\d),(?=\d{3}(?!\d))")
_SPACED_THOUSANDS = lazy_regex(r"(?<![\d.])\d{1,3}(?:[ \u00a0\u2009\u202f]\d{3})+(?!\d)")
_SPACE_BEFORE_UNIT = lazy_regex(r"(?<=\d) +(?=[\u4e00-\u9fff])|(?<=第) +")
_SCALED = lazy_regex(rf"(\d+(?:\.\d+)?)([{_UNITS}])")
_LONGEST_NUMERAL = 24


def official_digits(text: str) -> str:
    """As LawBench converts them, faults included: 半年 becomes 0.5年."""
    import cn2an

    # It warns of each numeral that it leaves as it is.
    with warnings.catch_warnings(action="ignore"):
        return str(cn2an.transform(text, "cn2an"))


def in_digits(text: str, *, thousands: bool = False) -> str:
    """Full-width forms as ASCII, no Markdown emphasis, and 二百六十四 or 1.2万 as plain digits.

    Args:
        thousands: Whether 8,500 and 8 500 are one number. In a list of articles, 264,266 is two.
    """
    if thousands:
        # First, while a full-width comma, which parts two numbers, is still told from an ASCII one.
        text = _SPACED_THOUSANDS.sub(lambda found: "".join(found[0].split()), _THOUSANDS_SEPARATOR.sub("", text))
    text = _SPACE_BEFORE_UNIT.sub("", unicodedata.normalize("NFKC", text).replace("*", ""))
    # In 一年零十个月 the zero only joins the two numbers.
    return _NUMERAL.sub(_converted, text.replace("年零", "年"))


def _converted(numeral: re.Match[str]) -> str:
    import cn2an

    if len(numeral[0]) > _LONGEST_NUMERAL:
        return numeral[0]
    try:
        if scaled := _SCALED.fullmatch(numeral[0]):
            return f"{float(scaled[1]) * cn2an.cn2an('一' + scaled[2]):.2f}".removesuffix(".00")
        return str(cn2an.cn2an(numeral[0], "smart")).removesuffix(".0")
    except (ValueError, KeyError):
        return numeral[0]
