"""The articles, the prison term or the amount that a reply states as its answer."""

import re
from collections.abc import Iterator
from decimal import Decimal

from legal_assets.core.regexes import lazy_regex
from legal_assets.tasks.lawbench.scoring.numerals import in_digits
from legal_assets.tasks.lawbench.scoring.replies import marked_answers, without_heading

_NUMBER = r"(?<![\d.])\d+(?:\.\d+)?"
_ONLY_A_NUMBER = lazy_regex(rf"[\[¥]?({_NUMBER})\]?[。.]?")

_SUBDIVISION = lazy_regex(r"第?\(?\d+(?:[、,]\d+)*\)?[款项]|之\d+")
_OTHER_LAW = lazy_regex(r"(?:《(?![^》]*刑法》)[^》]*》|诉讼法|民法典|解释)(?:(?!刑法)[^。;\n《])*")
_ARTICLES = lazy_regex(r"(?<!\d)(\d{1,3}(?:\s*[、,和及]\s*第?\d{1,3})*)\s*条")
_ONLY_NUMBERS = lazy_regex(r"(?:刑法|法条|[\d\s、,;:。.第和\[\]])+")

_DATE = lazy_regex(r"(?:\d{4}|[同当次去今])年(?:\d{1,2}月)?|\d{1,2}月(?:\d{1,2}[日号]|份|[初底])")
_TERM = lazy_regex(
    rf"(?:(?P<years>{_NUMBER})年(?P<half>半)?|(?P<half_year>半年))(?:[又0零]?\s*(?P<more>\d+)个?月)?"
    rf"|(?P<months>{_NUMBER})(?:个?月|个(?P<half_month>半)月)"
)
_SERVED_OR_LEFT = r"(?:[羁关]押|拘留|折抵|已经?(?:服刑|执行)|剩余|余刑)(?:的|刑期|时间|期[限间]|[了满达约近])*"
_BEFORE_OTHER_TERM = lazy_regex(
    rf"(?:缓刑|考验期限?|缓期执行|政治权利|最[高低]刑期?|[至到~-]|{_SERVED_OR_LEFT})[为是:\s]*$"
)
_AFTER_A_BOUND = lazy_regex(r"\s*(?:以[上下内]|[至到~-]\s*\d)")
_BEFORE_TERM = lazy_regex(r"刑期|判|徒刑|拘役|管制|执行|答案")

_MONEY = lazy_regex(rf"({_NUMBER})[余多]?(?:元|块)|(?:人民币|¥)\s*({_NUMBER})(?![\d.]|[余多]?[元块])")
_BEFORE_OTHER_MONEY = lazy_regex(r"罚[金款][^\d,。]{0,6}$")
_BEFORE_TOTAL = lazy_regex(r"(?:总|合计|共计|累计|最终|犯罪[金数]额|答案|=)[^\d。\n]*$")
_BARE_TOTAL = lazy_regex(rf"[金数总]额[为是:\s]+({_NUMBER})\s*(?:$|[。\n<])")


def _passages(reply: str, *, thousands: bool = False) -> Iterator[str]:
    """Each marked answer, and then the whole reply."""
    return (in_digits(each, thousands=thousands) for each in (*marked_answers(reply), without_heading(reply)))


def _before(found: re.Match[str], characters: int) -> str:
    return found.string[max(0, found.start() - characters) : found.start()]


def stated_articles(reply: str) -> set[Decimal]:
    """The articles of the Criminal Law, without their paragraphs. Articles of other laws are left out."""
    for passage in (in_digits("、".join(marked_answers(reply))), in_digits(without_heading(reply))):
        text = _OTHER_LAW.sub("", _SUBDIVISION.sub("", passage))
        cited = text if _ONLY_NUMBERS.fullmatch(text.replace("条", "")) else " ".join(_ARTICLES.findall(text))
        if numbers := re.findall(r"\d+", cited):
            return set(map(Decimal, numbers))
    return set()


def stated_months(reply: str) -> Decimal | None:
    """The last term that is given as the sentence. A date, a range, probation and time served or left are none."""
    for passage in _passages(reply):
        if bare := _ONLY_A_NUMBER.fullmatch(passage):
            return Decimal(bare[1])
        terms = [
            found
            for found in _TERM.finditer(_DATE.sub(" ", passage))
            if not _BEFORE_OTHER_TERM.search(_before(found, 12)) and not _AFTER_A_BOUND.match(found.string, found.end())
        ]
        if terms := [found for found in terms if _BEFORE_TERM.search(_before(found, 12))] or terms[:1]:
            return _months(terms[-1])
    return None


def _months(term: re.Match[str]) -> Decimal:
    years, more, months = (Decimal(term[name] or 0) for name in ("years", "more", "months"))
    halves = 6 * bool(term["half"] or term["half_year"]) + Decimal("0.5") * bool(term["half_month"])
    return 12 * years + more + months + halves


def stated_amount(reply: str) -> Decimal | None:
    """The last sum that is given as a total, or the only sum. A list of sums with no total is no answer."""
    for passage in _passages(reply, thousands=True):
        if bare := _ONLY_A_NUMBER.fullmatch(passage) or _BARE_TOTAL.search(passage):
            return Decimal(bare[1])
        sums = [found for found in _MONEY.finditer(passage) if not _BEFORE_OTHER_MONEY.search(_before(found, 12))]
        totals = [found for found in sums if _BEFORE_TOTAL.search(_before(found, 24))]
        if len(amounts := {Decimal(found[1] or found[2]) for found in totals[-1:] or sums}) == 1:
            return amounts.pop()
    return None
