"""The verdict on one cited authority."""

import re
from collections.abc import Iterator, Sequence

from legal_assets.tasks.open.authorities.index import AuthorityIndex
from legal_assets.tasks.open.authorities.parties import same_case, sides
from legal_assets.tasks.open.authorities.records import Authority, Finding, reporter_of, volume_and_page
from legal_assets.tasks.open.authorities.reporters import has_pages, is_wrong_court

# The longest reported decisions have about a thousand pages.
_MOST_PAGES = 1200
# Where a list has one citation twice, the entry that agrees best counts.
_BEST_FIRST = (Finding.MATCHED, Finding.IMPOSSIBLE_PAGE, Finding.WRONG_PARALLEL, Finding.WRONG_COURT, Finding.DIFFERS)


def check(cited: Authority, lists: Sequence[AuthorityIndex]) -> tuple[Finding, str | None]:
    """The finding, and the entry of the list that it rests on. What either side leaves out is not compared."""
    if cited.kind == "case name":
        return _check_name(cited, [each for each in lists if each.has_names])
    verdicts = []
    for key in cited.keys:
        entries = [(_compare(cited, entry, each), entry.text) for each in lists for entry in each.cited_as(key)]
        verdicts += sorted(entries, key=lambda verdict: _BEST_FIRST.index(verdict[0]))[:1]
    if verdicts:
        # One true citation does not excuse a parallel one that is another case's.
        best, *_, worst = sorted(verdicts * 2, key=lambda verdict: _BEST_FIRST.index(verdict[0]))
        return (Finding.WRONG_PARALLEL, worst[1]) if best[0] is Finding.MATCHED and worst[0] is not best[0] else best
    if is_wrong_court(cited.court, cited.keys):
        return Finding.WRONG_COURT, None
    if _has_impossible_page(cited, None):
        return Finding.IMPOSSIBLE_PAGE, None
    return Finding.NOT_LISTED if lists and cited.keys else Finding.UNCHECKED, None


def _check_name(cited: Authority, lists: Sequence[AuthorityIndex]) -> tuple[Finding, str | None]:
    """A name that several listed cases share may well belong to one more, of another year."""
    if entry := next(_namesakes(cited.name, cited.year, lists), None):
        return Finding.MATCHED, entry
    entries = _namesakes(cited.name, None, lists) if cited.year else iter(())
    if (first := next(entries, None)) and all(each == first for each in entries):
        return Finding.DIFFERS, first
    return Finding.NOT_LISTED if lists else Finding.UNCHECKED, None


def _namesakes(name: str, year: int | None, lists: Sequence[AuthorityIndex]) -> Iterator[str]:
    """A last "'s" may belong to the party, or to the sentence."""
    for spelled in dict.fromkeys([name, re.sub(r"['’]s$", "", name)]):
        for entry in (entry for each in lists for entry in each.named_like(spelled, year)):
            if len(sides(spelled)) == len(sides(entry.name)) and same_case(spelled, entry.name):
                yield entry.text


def _years_differ(cited: Authority, listed: Authority) -> bool:
    return bool(cited.year and listed.year and cited.year != listed.year)


def _compare(cited: Authority, listed: Authority, index: AuthorityIndex) -> Finding:
    if _years_differ(cited, listed) or not same_case(cited.name, listed.name):
        return Finding.DIFFERS
    if is_wrong_court(cited.court, cited.keys, listed.court):
        return Finding.WRONG_COURT
    reporters = set(map(reporter_of, listed.keys))
    if any(reporter_of(key) in reporters and key.lower() not in map(str.lower, listed.keys) for key in cited.keys):
        return Finding.WRONG_PARALLEL
    return Finding.IMPOSSIBLE_PAGE if _has_impossible_page(cited, index) else Finding.MATCHED


def _has_impossible_page(cited: Authority, index: AuthorityIndex | None) -> bool:
    """A page before the case's first, or after the page on which the next case starts."""
    for key, page in cited.pin_cites:
        if isinstance(first := volume_and_page(key)[1], int) and has_pages(key):
            last = min(first + _MOST_PAGES, (index and index.next_first_page(key)) or first + _MOST_PAGES)
            if not first <= page <= last:
                return True
    return False
