"""The authorities that a text cites. eyecite reads US cases and state laws, and refex German citations."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import eyecite
from eyecite import models

from legal_assets.core.regexes import lazy_regex
from legal_assets.tasks.open.authorities.case_names import case_names, name_after
from legal_assets.tasks.open.authorities.formats import SECTION, Citation, other_citations, sections, unknown_codes
from legal_assets.tasks.open.authorities.parties import same_case
from legal_assets.tasks.open.authorities.records import Authority, reporter_of, volume_and_page
from legal_assets.tasks.open.authorities.reporters import case_key, may_be_parallel, standard_reporter

logging.getLogger("eyecite").setLevel(logging.ERROR)

# Markdown's emphasis and links.
_MARKUP = lazy_regex(
    r"\*+|(?<![\w_])_{1,2}(?=[^\W_])|(?<=[^\s_])_{1,2}(?![\w_])|\[(?=[^\[\]]{1,200}\]\(http)|\]\(http[^)\s]*\)"
)
# eyecite would read "§ 823 Abs. 1" as a case in the Ohio Law Abstract.
_GERMAN_WORDS = ("Abs.", "Abs", "S.", "Alt.", "Var.")
_MAY_BE_GERMAN = lazy_regex(r"§|Art|\d/\d|\d\.\d\d\b")
_NUMBERED_PART = lazy_regex(rf"(?:§|\bch\.|\btit\.) ?{SECTION}")
# Has the shape of a citation, though eyecite does not know the reporter.
_UNKNOWN_REPORTER = lazy_regex(
    r"\b(\d{1,4}) ((?:[A-Za-z][A-Za-z']{0,7}\. ?){1,4}(?:\d{1,2}(?:d|th|st|nd|rd))?) (\d{1,6})\b(?!\.\d)"
)
_PAGE = r"\d{1,6}(?:[-–]\d{1,6})?(?![\w/]| (?:[A-Z]|[a-z]\.[a-z]))"
# Pages, and then notes and paragraphs, which are not checked.
_PIN_CITES = lazy_regex(
    rf"(?P<pages>(?:(?:,? at (?:pp?\.? ?)?|, ?){_PAGE})*)"
    rf"(?:,? (?:& )?(?:at )?(?:nn?\. ?|¶+ ?|\*|paras?\.? ?|_+|\[(?=\d{{1,3}}\]))[\d–-]*\]?)*"
)
# The year in "(overruled in 2022)" is another case's.
_COURT_AND_YEAR = lazy_regex(
    r",? ?[(\[](?![^()\[\]]{0,30}(?i:overrul|overturn|abrogat|supersed|reaffirm))"
    r"(?P<court>[^()\[\]]{0,60}?),? ?(?:\b[A-Z][a-z]{2,8}\.? \d{1,2}, )?\b(?P<year>1[5-9]\d\d|20\d\d)[)\]]"
)
_COURT_BEFORE_YEAR = lazy_regex(r"(?<= )\((?:\d\d?[a-z]{1,2} )?[A-Za-z.' ]{2,30} \d{4}\)")
_COURT_ALONE = lazy_regex(r" \((?P<court>[^()]{1,12} Cir\.|[NSEWMC]?\.? ?D\. ?[A-Z][\w. ]{1,8})\)")
_NAME_IN_BRACKETS = lazy_regex(
    r" \((?!See |Cf|But |Citing |Quoting |Over[rt])([A-Z][^();:]{0,80} v\.? [A-Z][^();:]{0,80})\)"
)
# How far "Id. at 12" may point beyond a case's first page, and still be taken to mean that case.
_ID_REACHES = 300


def authorities_in(text: str) -> list[Authority]:
    # Line breaks and markup are kept as "\n", since a name may start or end there.
    marked = re.sub(r"[\s\0]{2,}|[^\S ]|\0", _blank, _MARKUP.sub("\0", text)).strip()
    if not (plain := marked.replace("\n", " ")):
        return []
    others = list(other_citations(plain))
    full, short_forms = _american(plain, _without(plain, others))
    citations = _without_overlaps([*others, *full, *_with_unknown_reporters(plain)])
    citations = _without_overlaps([*citations, *unknown_codes(_without(plain, citations))])
    placed, names = _with_names(marked, plain, citations)
    orphans = _join_short_forms(placed, short_forms)
    found = _distinct(each for _, each in placed)
    for name in names:
        if cited := next((each for each in found if _is_named(each, name)), None):
            cited.mentions += 1
        else:
            found.append(name)
    return [*found, *orphans, *_distinct(_german(_without(plain, citations)))]


def _blank(found: re.Match[str]) -> str:
    return "" if not found[0].strip("\0") else "\n" if "\n" in found[0] or "\0" in found[0] else " "


def _without(text: str, citations: Iterable[Citation]) -> str:
    """Every other character keeps its position."""
    kept = list(text)
    for citation in citations:
        kept[citation.start : citation.end] = "#" * (citation.end - citation.start)
    return "".join(kept)


def _without_overlaps(citations: Sequence[Citation]) -> list[Citation]:
    """The sections of one list share their start."""
    kept: list[Citation] = []
    for each in sorted(citations, key=lambda citation: citation.start):
        if not kept or each.start >= kept[-1].end or (each.start, each.kind) == (kept[-1].start, "law"):
            kept.append(each)
    return kept


def _american(text: str, unread: str) -> tuple[list[Citation], list[Any]]:
    """Full citations, and eyecite's short forms."""
    # eyecite reads no letter in a section's number, so it is shown digits in their place.
    shown = _NUMBERED_PART.sub(lambda found: re.sub(r"(?<=\d)[A-Za-z]+", lambda m: "0" * len(m[0]), found[0]), unread)
    # Courts are read later, and eyecite's search for one takes longer than all the rest.
    shown = _COURT_BEFORE_YEAR.sub(lambda found: "#" * len(found[0]), shown)
    full, short_forms = [], []
    found: Any
    for found in eyecite.get_citations(shown):
        parts, (start, end) = found.groups, found.span()
        if isinstance(found, models.UnknownCitation) or parts.get("reporter") in _GERMAN_WORDS:
            continue
        if isinstance(found, models.FullCaseCitation):
            key = parts.get("page") and case_key(parts.get("volume") or "", parts["reporter"], parts["page"])
            full.append(Citation(start, end, "case", key or ""))
        elif isinstance(found, models.FullCitation):
            full += _law_or_article(text, shown, found)
        else:
            short_forms.append(found)
    return full, short_forms


def _law_or_article(text: str, shown: str, found: Any) -> Iterator[Citation]:
    (start, end), section = found.span(), found.groups.get("section")
    parts = [
        found.corrected_reporter() if name == "reporter" else text[(at := shown.find(part, start)) : at + len(part)]
        for name, part in found.groups.items()
        if part and name != "section" and (name != "subject" or part not in found.corrected_reporter())
    ]
    first = shown.rfind(section, start, end) if section else -1
    if first > 0 and re.search(r"(?:§|[Ss]ec\w*\.?) ?$", text[start:first]):
        yield from sections(text, start, first, " ".join([*parts, "§"]))
    else:
        yield Citation(start, end, "law" if isinstance(found, models.FullLawCitation) else "article", " ".join(parts))


def _with_unknown_reporters(text: str) -> Iterator[Citation]:
    """Such as "12 F.9th 34", or "347 u.s. 483"."""
    for found in _UNKNOWN_REPORTER.finditer(text):
        volume, reporter, page = found.groups()
        follows_name = re.search(r" vs?\.? [^;()]{1,80}, $", text[max(0, found.start() - 90) : found.start()])
        is_series = reporter[-1] != "." and reporter[0].isupper()
        if is_series or (follows_name and (reporter[0].isupper() or standard_reporter(reporter))):
            yield Citation(*found.span(), "case", case_key(volume, reporter, page))


def _with_names(
    marked: str, text: str, citations: Sequence[Citation]
) -> tuple[list[tuple[int, Authority]], list[Authority]]:
    """The cited authorities, each after its position, and the case names that have no citation."""
    placed: list[tuple[int, Authority]] = []
    names, done, remaining = [], 0, list(reversed(citations))
    while True:
        citation = remaining.pop() if remaining else None
        between = marked[done : citation.start if citation else None]
        case, start = Authority("", "case"), citation.start if citation else 0
        for name in case_names(between, before_citation=citation is not None and citation.kind == "case"):
            spelled = text[done + name.start : done + name.end]
            if name.is_cited:
                case, start = Authority("", "case", name=spelled, year=name.year), done + name.start
            else:
                names.append(Authority(spelled, "case name", name=spelled, year=name.year))
        if citation is None:
            return placed, names
        if citation.kind == "case":
            done = _read_case(marked, text, case, citation, remaining)
            for left, right in (("(", ")"), ("[", "]")):
                done += text.startswith(right, done) and text.count(left, start, done) > text.count(right, start, done)
            case.text = text[start:done]
            placed.append((start, case))
        else:
            done = citation.end
            placed.append((start, Authority(text[start:done], citation.kind, (citation.key,) if citation.key else ())))


def _read_case(marked: str, text: str, case: Authority, citation: Citation, remaining: list[Citation]) -> int:
    """Fills in the case, takes its parallel citations from `remaining`, and gives where it ends."""
    while True:
        end, following = citation.end, remaining[-1].start if remaining else len(text)
        case.keys += (citation.key,) if citation.key else ()
        case.year = case.year or citation.year
        if citation.key.startswith("Case ") and not case.name:
            length = name_after(marked[end:following])
            case.name, end = text[end : end + length].strip(), end + length
        end = _read_pin_cites(text, end, following, case, citation.key)
        if not (remaining and remaining[-1].kind == "case" and _is_parallel(case, text[end:following], remaining[-1])):
            break
        citation = remaining.pop()
    if after := _COURT_AND_YEAR.match(text, end, following) or _COURT_ALONE.match(text, end, following):
        case.court, case.year = after["court"], int(after.groupdict().get("year") or case.year or 0) or None
        end = after.end()
        if text.startswith((" at ", ", at "), end):
            end = _read_pin_cites(text, end, following, case, _key_of_page(case, text[end : end + 20]) or citation.key)
    if not case.name and (named := _NAME_IN_BRACKETS.match(text, end, following)):
        case.name, end = named[1], named.end()
    return end


def _key_of_page(case: Authority, pin_cite: str) -> str | None:
    """A page that follows all the parallel citations belongs to the one that starts nearest before it."""
    page = int(found[0]) if (found := re.search(r"\d+", pin_cite)) else 0
    firsts = ((volume_and_page(key)[1], key) for key in case.keys)
    before = [(first, key) for first, key in firsts if isinstance(first, int) and first <= page]
    return max(before)[1] if before else None


def _read_pin_cites(text: str, start: int, limit: int, case: Authority, key: str) -> int:
    pins, first = _PIN_CITES.match(text, start, limit), volume_and_page(key)[1]
    if not pins or not isinstance(first, int):
        return pins.end() if pins else start
    pages = [int(page) for page in re.findall(r"(?<![-–\d])\d+", pins["pages"])]
    # The end of "555-56" is shortened, and lies below its start.
    ends = [int(last) for page, last in re.findall(r"(\d+)[-–](\d+)", pins["pages"]) if int(last) > int(page)]
    if pages and first < 1400 and 1750 < pages[-1] < 2100 and not _COURT_AND_YEAR.match(text, pins.end()):
        case.year = pages.pop()
    elif pages and pages[-1] < first and re.match(" [a-z]{3}", text[pins.end() : pins.end() + 4]):
        pages.pop()  # As in "347 U.S. 483, 9 justices agreed".
    case.pin_cites += tuple((key, page) for page in [*pages, *ends])
    return pins.end()


def _is_parallel(case: Authority, between: str, following: Citation) -> bool:
    """Two citations of one reporter are two cases. Outside the US a semicolon may join those of one case."""
    years = [int(year) for year in re.findall(r"\[(\d{4})\]", " ".join([*case.keys, following.key]))]
    years += filter(None, (case.year, following.year))
    is_foreign = following.key.startswith("[") or following.year is not None
    is_foreign &= not any("." in key for key in case.keys)
    may_join = following.key.startswith("ECLI") or (is_foreign and max(years) - min(years) <= 2)
    joints: tuple[str, ...] = (",", "", ";", "(") if may_join else (",", "")
    # California's courts put parallel citations in square brackets.
    joints += ("[",) if any(" Cal." in key for key in case.keys) else ()
    is_other_reporter = reporter_of(following.key) not in map(reporter_of, case.keys)
    return between.strip() in joints and is_other_reporter and may_be_parallel((*case.keys, following.key))


def _join_short_forms(placed: Sequence[tuple[int, Authority]], short_forms: Sequence[Any]) -> list[Authority]:
    """Counts each as a mention of its authority, and gives those that have none."""
    orphans = []
    mentioned = list(placed)
    for short in short_forms:
        start = short.span()[0]
        earlier = [each for at, each in sorted(mentioned, key=lambda pair: -pair[0]) if at < start]
        if meant := next(_antecedents(short, earlier), None):
            meant.mentions += 1
            mentioned.append((start, meant))
        elif not any(at < start < at + len(each.text) for at, each in placed):
            orphans.append(Authority(short.matched_text(), "short form"))
            mentioned.append((start, orphans[-1]))
    return orphans


def _antecedents(short: Any, earlier: Sequence[Authority]) -> Iterator[Authority]:
    """`earlier` has the nearest first. A short form with a reporter adds its page to the case's pin cites."""
    if isinstance(short, models.ShortCaseCitation):
        volume, page = volume_and_page(case_key(*(short.groups.get(n) or "" for n in ("volume", "reporter", "page"))))
        name = short.metadata.antecedent_guess or ""
        fitting = [(each, key) for each in earlier for key in each.keys if volume_and_page(key)[0] == volume]
        for each, key in fitting:
            is_only = len({key for _, key in fitting}) == 1
            if same_case(name, each.name) and (name or is_only):
                each.pin_cites += ((key, page),) if isinstance(page, int) else ()
                yield each
        yield from (each for each, _ in fitting)
    elif isinstance(short, models.IdCitation):
        pin = re.match(r"at (\d{1,6})\b", short.metadata.pin_cite or "")
        for each in earlier[:1]:
            firsts = [page for _, page in map(volume_and_page, each.keys) if isinstance(page, int)]
            is_in_reach = not (pin and firsts) or any(0 <= int(pin[1]) - page <= _ID_REACHES for page in firsts)
            if each.kind != "short form" and (each.kind != "case" or is_in_reach):
                yield each
    else:
        named = (getattr(short.metadata, part, None) for part in ("antecedent_guess", "plaintiff", "defendant"))
        if name := next(filter(None, named), None):
            yield from (each for each in earlier if each.name and same_case(name, each.name))


def _is_named(cited: Authority, name: Authority) -> bool:
    return bool(cited.name) and same_case(name.name, cited.name) and name.year in (None, cited.year)


def _distinct(authorities: Iterable[Authority]) -> list[Authority]:
    """One volume and page may be cited under two names, and each name is checked."""
    found: dict[object, Authority] = {}
    for each in authorities:
        same = found.setdefault((each.keys or each.text, each.name, each.year, each.court), each)
        if same is not each:
            same.mentions += each.mentions
            same.pin_cites += each.pin_cites
    return list(found.values())


@cache
def _refex() -> Any:
    from refex.orchestrator import CitationExtractor

    logging.getLogger("refex").setLevel(logging.ERROR)
    return CitationExtractor()


def _german(text: str) -> Iterator[Authority]:
    for citation in _refex().extract(text, fmt="plain").citations if _MAY_BE_GERMAN.search(text) else ():
        if citation.type == "law":
            key = citation.book and f"{citation.delimiter} {citation.number} {citation.book.upper()}"
        else:
            key = citation.file_number and re.sub(r"\s*,\s*", ", ", citation.file_number)
        yield Authority(citation.span.text, "law" if citation.type == "law" else "case", (key,) if key else ())
