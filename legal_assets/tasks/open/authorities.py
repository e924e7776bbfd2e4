"""The authorities that an answer cites, checked against the user's list. eyecite reads US citations, refex German ones.

A match does not show that the authority supports the claim, and no match does not show that it is invented.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, lru_cache
from typing import Any

_EMPHASIS = re.compile(r"\*+|(?<![\w_])_{1,2}(?=[^\W_])|(?<=[^\s_])_{1,2}(?![\w_])")
# Words that many unrelated cases have in their names, and those that stand before a name.
_COMMON = frozenset(
    {"the", "of", "and", "in", "re", "ex", "rel", "et", "al", "inc", "co", "corp", "llc", "ltd", "see", "also", "cf"}
)
# eyecite would read "§ 823 Abs. 1" as a case in the Ohio Law Abstract.
_GERMAN_WORDS = ("Abs.", "Abs", "S.", "Alt.", "Var.")
# Pin cites and parallel citations, which end before another case's name or a word of prose, and then the year.
_AFTER_CASE = re.compile(
    r"(?:(?:(?! vs?\.? | re |\b[a-z]{3,}\b(?!\.))[^(\[;])*[\d_])?(?:,? ?[(\[][^()\[\]]*?(?P<year>\d{4})[)\]])?"
)


class Finding(StrEnum):
    MATCHED = "matched"
    DIFFERS = "name or year differs"
    NOT_LISTED = "not in your list"
    UNCHECKED = "cannot be checked"


@dataclass(frozen=True, slots=True)
class Authority:
    text: str
    kind: str
    # Its citations in a standard spelling, parallel ones included. Empty where the text identifies nothing.
    keys: tuple[str, ...]
    parties: tuple[str, ...] = ()
    year: int | None = None
    # How often the text cites it, short forms included.
    mentions: int = 1


Known = Mapping[str, Sequence[Authority]]


def authorities_in(text: str) -> list[Authority]:
    plain = " ".join(_EMPHASIS.sub("", text).split())
    # Every full citation has a number.
    return [*_american(plain), *_german(plain)] if re.search(r"\d", plain) else []


@lru_cache(maxsize=8)
def known_authorities(listed: str) -> Known:
    """Each line's authorities by their keys. The case citations of one line are names of the same case."""
    known: dict[str, list[Authority]] = defaultdict(list)
    for line in listed.splitlines():
        for authority in authorities_in(line):
            for key in authority.keys:
                known[key].append(replace(authority, text=line))
    return dict(known)


def check(cited: Authority, known: Known | None) -> tuple[Finding, str | None]:
    """The finding, and the line of the list that it rests on."""
    if known is None or not cited.keys:
        return Finding.UNCHECKED, None
    entries = [entry for key in cited.keys for entry in known.get(key, ())]
    if agreeing := next((entry for entry in entries if _agrees(cited, entry)), None):
        return Finding.MATCHED, agreeing.text
    return (Finding.DIFFERS, entries[0].text) if entries else (Finding.NOT_LISTED, None)


def _agrees(cited: Authority, listed: Authority) -> bool:
    """What either side leaves out is not compared."""
    if cited.year and listed.year and cited.year != listed.year:
        return False
    # From the end, because a name with one party has no plaintiff.
    return all(_same_party(*pair) for pair in zip(reversed(cited.parties), reversed(listed.parties), strict=False))


def _same_party(one: str, other: str) -> bool:
    """They share a word, an abbreviation such as Bd. for Board, or initials such as NLRB."""
    first, second = (
        [word for word in re.findall(r"\w+", _undotted(name)) if word not in _COMMON] for name in (one, other)
    )
    if not (first and second) or "".join(word[0] for word in first) in second or "".join(w[0] for w in second) in first:
        return True
    return any(a == b or _shortens(a, b, one) or _shortens(b, a, other) for a in first for b in second)


def _undotted(name: str) -> str:
    return re.sub(r"['’]|(?<=\b\w)\.(?=\w\b)", "", name.casefold())


def _shortens(short: str, word: str, name: str) -> bool:
    is_marked = f"{short}." in _undotted(name) or short not in name.casefold()
    return is_marked and len(short) > 1 and bool(re.match(".*".join(short), word))


def _american(text: str) -> Iterator[Authority]:
    import eyecite
    from eyecite.models import FullCaseCitation, FullCitation, FullLawCitation, UnknownCitation

    logging.getLogger("eyecite").setLevel(logging.ERROR)
    citations: list[Any] = [
        each
        for each in eyecite.get_citations(text)
        if not isinstance(each, UnknownCitation) and each.groups.get("reporter") not in _GERMAN_WORDS
    ]
    resolved = list(eyecite.resolve_citations(citations).values())
    by_place: dict[object, Authority] = {}
    for mentions in resolved:
        # One volume and page may be cited under two names, and each name is checked.
        fulls: list[Any] = [each for each in mentions if isinstance(each, FullCitation)]
        for position, full in enumerate(fulls):
            is_case, (start, end) = isinstance(full, FullCaseCitation), full.full_span()
            year = None
            if is_case:
                end, year = _end_and_year(text, full)
            names = (getattr(full.metadata, side, None) for side in ("plaintiff", "defendant"))
            found = Authority(
                text[start:end].strip(" ,;"),
                "case" if is_case else "law" if isinstance(full, FullLawCitation) else "article",
                () if is_case and not full.groups.get("page") else (_american_key(full),),
                tuple(filter(None, names)),
                year,
                1 if position else len(mentions) - len(fulls) + 1,
            )
            # Parallel citations share their place in the text.
            place = (start, end, found.parties) if found.parties else full.span()
            if parallel := by_place.get(place):
                found = replace(
                    parallel, keys=parallel.keys + found.keys, mentions=parallel.mentions + found.mentions - 1
                )
            by_place[place] = found
    distinct: dict[object, Authority] = {}
    for found in by_place.values():
        same = distinct.get(identity := (found.keys or found.text, found.parties, found.year))
        distinct[identity] = replace(same, mentions=same.mentions + found.mentions) if same else found
    yield from distinct.values()
    joined = {id(each) for mentions in resolved for each in mentions}
    yield from (Authority(each.matched_text(), "short form", ()) for each in citations if id(each) not in joined)


def _end_and_year(text: str, case: Any) -> tuple[int, int | None]:
    """eyecite can run on into the next citation and take its year, as it does from "(1973)" to "(2d Cir. 2020)"."""
    after = _AFTER_CASE.match(text, case.span()[1])
    assert after is not None
    before = re.search(r"\((\d{4})\),? $", text[case.full_span()[0] : case.span()[0]])
    year = after["year"] or (before and before[1])
    return after.end(), int(year) if year else None


def _american_key(citation: Any) -> str:
    """Its parts in their order, such as volume, reporter and page."""
    spelled = {"reporter": citation.corrected_reporter(), "section": f"§ {citation.groups.get('section')}"}
    return " ".join(spelled.get(name, part) for name, part in citation.groups.items() if part)


@cache
def _refex() -> Any:
    from refex.orchestrator import CitationExtractor

    logging.getLogger("refex").setLevel(logging.ERROR)
    return CitationExtractor()


def _german(text: str) -> Iterator[Authority]:
    found: dict[str, Authority] = {}
    for citation in _refex().extract(text, fmt="plain").citations:
        if citation.type == "law":
            key = citation.book and f"{citation.delimiter} {citation.number} {citation.book.upper()}"
            authority = Authority(citation.span.text, "law", (key,) if key else ())
        else:
            key = citation.file_number and re.sub(r"\s*,\s*", ", ", citation.file_number)
            authority = Authority(citation.span.text, "case", (key,) if key else ())
        same = found.get(key or authority.text)
        found[key or authority.text] = replace(same, mentions=same.mentions + 1) if same else authority
    yield from found.values()
