"""What eyecite does not read, or reads only in part: the US codes, and UK, Canadian, Australian and EU law."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from legal_assets.core.regexes import lazy_regex


class Citation(NamedTuple):
    start: int
    end: int
    kind: str
    # Empty where the page is blank, or the code is not known.
    key: str
    year: int | None = None


SECTION = r"\d+[A-Za-z]{0,4}\b(?:[-–.:]\d+[A-Za-z]{0,4}\d?\b|-[a-z]\b)*"
_SUBSECTIONS = r"(?:\s?\((?:[A-Za-z]{1,4}|\d{1,3})\))*"
# The number in "§§ 1331, 42 U.S.C. § 1983" starts another citation.
_FURTHER_SECTION = lazy_regex(
    rf"(?:, ?\(\w+\))*(?P<joint>,? (?:and|or|&|through|to) |, ?)(?P<sign>§§? ?)?"
    rf"(?P<section>(?>{SECTION})){_SUBSECTIONS}(?! (?:[A-Z][a-z]*\.|USC|CFR|U\.S|days|months|years))"
)
_FIRST_SECTION = lazy_regex(rf"(?P<section>{SECTION}){_SUBSECTIONS}")
_US_CODE = lazy_regex(
    r"\b(?P<title>\d{1,2}),? ?(?:(?P<usc>U\.? ?S\.? ?C(?:ode|\.? ?[AS]\b)?\.?|United States Code)|C\.? ?F\.? ?R\.?),? ?"
    r"(?:(?P<part>[Pp]art|[Pp]t\.)|§§?|[Ss]ections?|[Ss]ecs?\.|[Ss]s?\.?)? ?(?=\d)"
)
_YEAR = r"(?P<year>1[5-9]\d\d|20\d\d)"
_SERIES_WORD = r"[A-Z][A-Za-z.'’&]*"
_BY_VOLUME = (
    "CLR|ALR|ALJR|FCR|FLR|NSWLR|VR|SASR|WAR|A Crim R|DLR|OR|CCC|BCLR|SCR|EHRR|BMLR|Cr App R|App Cas|Ch D|QBD|Ex D|"
    "Exch|Ex|ER|P & CR|TLR|HL|QB|CP"
)
_CANADIAN_COURT = "SCC|CSC|FCA|CAF|FC|TCC|CanLII|(?:ON|BC|AB|QC|MB|SK|NS|NB|NL|PE|YK|NWT|NU)[A-Z]{2,5}"
_SAME_SERIES = {"CSC": "SCC", "CAF": "FCA", "RCS": "SCR", "Ex": "Exch"}
_DASH = "[-‐‑–]"
_NOT_IN_A_TITLE = r"(?!(?:The|Under|See|In|By|Both|Section)\b)"
_ACT_SECTION = r"(?:[Ss]ection|\bs\.?) ?"
_ACT_NUMBER = rf"\d{{1,4}}[A-Z]*\b{_SUBSECTIONS}"
_ACT_SECTIONS = (
    rf"(?:[Ss]ections|\bss\.?) ?{_ACT_NUMBER}(?:(?:, ?|,? (?:and|or|to) |[-–]){_ACT_NUMBER})*"
    rf"|{_ACT_SECTION}{_ACT_NUMBER}"
)
_ACT = lazy_regex(
    rf"(?:(?P<before>{_ACT_SECTIONS}) of the )?\b(?P<title>{_NOT_IN_A_TITLE}[A-Z][a-z]+"
    rf"(?: (?:[A-Z][a-z]+|of|and|at|\([A-Z][\w ]+\))){{0,8}}? Act {_YEAR})\b"
    rf"(?: (?P<place>\((?:Cth|NSW|Vic|Qld|WA|SA|Tas|ACT|NT)\)))?(?:,? (?P<after>{_ACT_SECTIONS}))?"
)
_FEDERAL_RULES = r"(?P<rules>(?:Civ|Crim|App|Bankr)(?:\. ?P\.|\w+ Procedure)|Evid(?:\.|ence))"
_RULE = rf"(?P<rule>\d{{1,4}}(?:\.\d)?)\b{_SUBSECTIONS}"
# Such as "California Civil Code section 1542", whose spelling cannot be compared with a list's.
_UNKNOWN_CODE = lazy_regex(
    rf"(?:\b[A-Z][\w.]* (?:& |of )?){{1,5}}(?:Code|Laws?|Stat\.|Statutes|Ann\.|Const\.),? "
    rf"(?:§§? ?|[Ss]ections? ){SECTION}"
    rf"|\b\d+ ILCS \d+/{SECTION}|\b(?:N\.Y\. )?C\.?P\.?L\.?R\.? (?:§ ?)?{SECTION}"
)


def _series(text: str) -> str:
    """`A.C.` is `AC`."""
    plain = " ".join(re.sub(r"(?<=\b[A-Z]\.) (?=[A-Z]\.)", "", text).replace(".", "").replace("’", "'").split())
    volume, _, series = plain.rpartition(" ")
    return f"{volume} {_SAME_SERIES.get(series, series)}".strip()


def _federal_rule(found: re.Match[str]) -> str:
    short = {"Ci": "Civ. P.", "Cr": "Crim. P.", "Ap": "App. P.", "Ba": "Bankr. P.", "Ev": "Evid."}
    return f"Fed. R. {short[found['rules'][:2]]} {found['rule']}"


# Each with its kind and its standard spelling. Of two that overlap, the earlier in the text counts.
_FORMATS: tuple[tuple[str, str, Callable[[re.Match[str]], str]], ...] = (
    (
        "case",
        rf"\[{_YEAR}\] (?P<series>(?:\d{{1,2}} )?{_SERIES_WORD}(?: {_SERIES_WORD}){{0,3}}) "
        rf"(?:(?P<part>II?){_DASH})?0*(?P<page>\d+)\b(?: \((?:Ch|[QK]B|Admin|Comm|Fam|TCC|Pat)\))?",
        lambda m: f"[{m['year']}] {_series(m['series'])} {m['part'] + '-' if m['part'] else ''}{m['page']}",
    ),
    (
        "case",
        rf"(?:\({_YEAR}\),? )?\b(?P<series>(?(year)(?:LR )?\d+ (?:{_BY_VOLUME})|\d+ (?:CLR|NSWLR|ALJR|DLR|EHRR))"
        rf"(?: \(\d\w\w?\))?|\d+ (?:C\.L\.R|D\.L\.R|E\.H\.R\.R)\.(?: \(\d\w\w?\))?) (?P<page>\d+)\b",
        lambda m: f"{_series(m['series'])} {m['page']}",
    ),
    (
        "case",
        rf"\b{_YEAR} (?P<series>{_CANADIAN_COURT}) (?P<page>\d+)\b(?: \(CanLII\))?",
        lambda m: f"{m['year']} {_series(m['series'])} {m['page']}",
    ),
    (
        "case",
        rf"\b(?:(?:Joined )?[Cc]ases? )?(?P<court>[CTF]){_DASH}(?P<number>\d{{1,4}}/\d\d)\b(?: P\b)?",
        lambda m: f"Case {m['court']}-{m['number']}",
    ),
    ("case", r"\bCase (?P<number>\d{1,3}/[5-8]\d)\b", lambda m: f"Case C-{m['number']}"),
    (
        "case",
        r"\b(?:ECLI:|(?=EU:[CTF]:))(?P<id>[A-Z]{2}:\w{1,7}:\d{4}:[\w.]*\w)",
        lambda m: f"ECLI:{m['id'].upper()}",
    ),
    (
        "law",
        r"\b(?P<act>Regulation|Directive) (?:\((?:EU|EC|EEC)\) )?(?:No\.? )?(?P<number>\d{1,4}/\d{1,4})(?:/E[A-Z]+)?\b",
        lambda m: f"{m['act']} {m['number']}",
    ),
    ("law", rf"\bFed(?:\.|eral) ?R(?:\.|ules? of) ?{_FEDERAL_RULES} {_RULE}", _federal_rule),
    ("law", rf"\bRule {_RULE} of the Federal Rules of {_FEDERAL_RULES}", _federal_rule),
    (
        "law",
        rf"\b[Ss]ection (?P<section>{SECTION}){_SUBSECTIONS} of [Tt]itle (?P<title>\d\d?)"
        r"(?:,| of the) (?:United States|U\.S\.) Code",
        lambda m: f"{m['title']} U.S.C. § {m['section']}",
    ),
    (
        "law",
        rf"\b(?P<title>\d\d?) Del\. ?C\. § ?(?P<section>{SECTION})",
        lambda m: f"Del. Code Ann. {m['title']} § {m['section']}",
    ),
    (
        "law",
        r"\bU\.?C\.?C\.? (?:§ ?|[Ss]ection )?(?P<section>\dA?[-–]\d{3})",
        lambda m: f"U.C.C. § {m['section'].replace('–', '-')}",
    ),
    (
        "law",
        rf"\b(?P<work>Restatement (?:\(\w+\) )?of(?: [A-Z][a-z]+| of| the){{1,5}}),? "
        rf"(?:§ ?|[Ss]ection )(?P<section>{SECTION})",
        lambda m: f"{m['work']} § {m['section']}",
    ),
    (
        "law",
        rf"\b(?P<series>R\.?S\.?[CO]\.?|S\.?[CO]\.?),? {_YEAR},? c\.? (?P<chapter>[A-Z]?[-.]?\d+(?:\.\d+)?)"
        rf"(?:, {_ACT_SECTION}(?P<section>\d+(?:\.\d+)?))?",
        lambda m: (
            f"{_series(m['series'])} {m['year']}, c {m['chapter']}" + (f", s {m['section']}" * bool(m["section"]))
        ),
    ),
)
_PATTERNS = [(kind, lazy_regex(pattern), key) for kind, pattern, key in _FORMATS]


def other_citations(text: str) -> Iterator[Citation]:
    for found in _US_CODE.finditer(text):
        code = f"{found['title']} {'U.S.C.' if found['usc'] else 'C.F.R.'}"
        yield from sections(text, found.start(), found.end(), f"{code} {'pt.' if found['part'] else '§'}")
    for found in _ACT.finditer(text) if " Act " in text else ():
        act = " ".join(filter(None, (found["title"], found["place"])))
        numbers = re.findall(r"(?<![(\d])\d+[A-Z]*", found["before"] or found["after"] or "")
        yield from (Citation(*found.span(), "law", key) for key in [f"{act} s {each}" for each in numbers] or [act])
    for kind, pattern, key in _PATTERNS:
        for found in pattern.finditer(text):
            # Where the year is part of the key, a wrong year gives another citation.
            year = found.groupdict().get("year")
            yield Citation(*found.span(), kind, key(found), int(year) if year and found[0][0] == "(" else None)


def unknown_codes(text: str) -> Iterator[Citation]:
    return (Citation(*found.span(), "law", "") for found in _UNKNOWN_CODE.finditer(text))


def sections(text: str, start: int, first: int, code: str) -> Iterator[Citation]:
    """The section at `first`, and the others of its list. Of a range, both ends."""
    is_list = bool(re.search(r"§§|[Ss]ections|[Ss]ecs|\bss\b", text[start:first]))
    found = _FIRST_SECTION.match(text, first)
    while found:
        for section in _range_ends(found["section"].replace("–", "-"), is_list or "U.S.C." in code):
            yield Citation(start, found.end(), "law", f"{code} {section}")
        is_list = is_list and found.groupdict().get("joint", ",").strip() not in ("and", ", and", "or", ", or")
        found = _FURTHER_SECTION.match(text, found.end())
        if found and not (is_list or found["sign"]):
            break


def _range_ends(section: str, may_be_range: bool) -> tuple[str, ...]:
    """`1331-32` is a range. `2000e-2` and `2-207` are single sections."""
    if may_be_range and (ends := re.fullmatch(r"(\d{2,6})-(\d{1,6})", section)):
        last = ends[1][: max(0, len(ends[1]) - len(ends[2]))] + ends[2]
        if 0 < int(last) - int(ends[1]) < 100:
            return ends[1], last
    return (section,)
