"""Where a case's name starts and ends in prose. A line break in the text marks where it may do so."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reporters_db import CASE_NAME_ABBREVIATIONS, STATE_ABBREVIATIONS

from legal_assets.core.regexes import lazy_regex


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


VERSUS = lazy_regex(r"\s(?:vs?\.?|versus)\s")
_MARKER = lazy_regex(r"\s(?:vs?\.?|versus)\s|\b(?:[Ii]n\s[Rr]e|[Ee]x\s[Pp]arte|Matter\sof|Re)\s(?=[A-Z])")
# "vs." also joins things that are no cases, so it counts only before a citation.
_MARKS_A_CASE = ("v", "v.", "in re", "ex parte")
# A word, or a few in brackets, with the blank before it.
_WORD = lazy_regex(r"\s?(?:\([A-Za-z][^()]{0,60}\),?|\S+)")
_NAME_WORD = lazy_regex(r"[(\"“‘'$]?(?:[a-z]{0,3}['’-]?[A-ZÀ-ÖØ-ÞČŠŽŁ]|\d)")
_JOINING_WORDS = word_set(
    "of the and for & et al al. ex rel. parte p ux. vir de del du la le van von der den d/b/a dba plc others another "
    "ors anor etc. on behalf"
)
# These join the words of a name as well, but more often end it.
_INNER_WORDS = ("at", "in", "or", "to", "by", "from", "with", "under", "case", "cases")
# Capitalised words that stand before or after a name, and are no part of it.
_PROSE_WORDS = word_set(
    "See Cf. Cf Accord Compare But Also E.g. In Under As Per Following Like Unlike After Before Since Although While "
    "When Whereas Because If However Moreover Further Furthermore Thus Therefore Similarly Likewise Finally Notably "
    "Additionally Here There Both Consider Citing Quoting Contra With From On Yes This That It Then Later Today Id. "
    "And So Or Applying Given Read Court's Court’s Case Cases Held Article Section"
)
_ROLES = word_set("plaintiff defendant claimant buyer seller landlord tenant licensor licensee employer employee")
_COMPANY_FORM = lazy_regex(r"\s?(?:Inc|Ltd|L\.?L\.?[CP]|L\.?P|N\.? ?A|P\.?C|Co|Corp|Limited|Incorporated|Jr|et)\b")
_ABBREVIATIONS = {*CASE_NAME_ABBREVIATIONS, *STATE_ABBREVIATIONS}
_ABBREVIATIONS |= word_set("St. Mt. Ft. Dr. Mr. Mrs. Jr. Dept. Assn. Assns. Natl. Intl. Pty.")
# What may stand between a name and its citation: signs, a label, a docket number, or a court and year.
_BEFORE_CITATION = lazy_regex(
    r"[\s,:|—–\"”•-]*(?:\((?P<first_year>\d{4})\)[\s,:|—–•-]*)??(?:(?:[Cc]itation|Cite|supra|reported\sat)[\s,:]+)?"
    r"(?:Nos?\.\s[\w:-]+,?\s)?(?:\((?P<court>[^()]{0,30}?)\s?(?P<year>\d{4})\),?\s)?[(\[]?"
)
_YEAR_AFTER = lazy_regex(r",?\s\((?:[^()]{0,30}\s)?(\d{4})\)")
_ANOTHER_CASE = lazy_regex(r"\b(?:overrul|overturn|reaffirm|distinguish|followed|relied|cit(?:ed|ing)|quot|earlier)")
_MOST_CHARACTERS = 300


class CaseName(NamedTuple):
    start: int
    end: int
    year: int | None = None
    # Whether the citation after the text is this case's.
    is_cited: bool = False


def case_names(text: str, before_citation: bool) -> Iterator[CaseName]:
    """The names in a stretch of text that holds no citation."""
    markers, floor = list(_MARKER.finditer(text)), 0
    for marker, following in zip(markers, [*markers[1:], None], strict=False):
        has_two_parties = marker[0][0].isspace()
        start = _start_of_name(text, floor, marker.start()) if has_two_parties else marker.start()
        if marker.start() < floor or (has_two_parties and start == marker.start()):
            continue
        # "R v Secretary of State, ex parte Simms" is one name.
        is_last = not any(each[0][0].isspace() for each in markers if each.start() > marker.start())
        if before_citation and is_last and (cited := _cited_name(text, start, marker.end())):
            yield cited
            return
        end = _end_of_name(text, marker.end(), following.start() if following else len(text), to_citation=False)
        if following and end == following.start() and (cut := _last_joint(text, marker.end(), end)):
            end = cut
        # In the German "Urt. v. 1.2.2010", a date follows.
        is_name = text[marker.end() : end][:1].isalpha() and not _are_roles(text[start:end])
        if is_name and " ".join(marker[0].lower().split()) in _MARKS_A_CASE:
            year = _YEAR_AFTER.match(text, end)
            is_cited = before_citation and not following and _leads_to_citation(text, start, end)
            yield CaseName(start, end, int(year[1]) if year else None, is_cited)
            floor = end
            if is_cited:
                return
    if before_citation and (short := _short_name(text, floor)):
        yield short


def name_after(text: str) -> int:
    """The length of the name that follows an EU case number."""
    versus = VERSUS.search(text, 0, _MOST_CHARACTERS)
    end = _end_of_name(text, 0, versus.start() if versus else len(text), to_citation=False)
    if versus and 0 < end == versus.start():
        return _end_of_name(text, versus.end(), len(text), to_citation=False)
    return end


def _cited_name(text: str, start: int, second_party: int) -> CaseName | None:
    docket = re.search(r",\sNos?\.\s[\w:-]+,?\s$", text)
    end = _end_of_name(text, second_party, docket.start() if docket else len(text), to_citation=True)
    if end > second_party and (between := _BEFORE_CITATION.fullmatch(text, end + (text[end : end + 1] == "."))):
        year = between["year"] or between["first_year"]
        return CaseName(start, end, int(year) if year else None, is_cited=True)
    return None


def _are_roles(name: str) -> bool:
    """As in "Buyer v. Seller", or "Section 5 v. Section 6"."""
    return all(side.casefold().removeprefix("the ") in _ROLES for side in VERSUS.split(name)) or bool(
        re.match(r"[\d.]+\s+v", name)
    )


def _leads_to_citation(text: str, start: int, end: int) -> bool:
    """As in "In Roe v. Wade, the Court held so. 410 U.S. 113". The name opens the sentence that the citation closes."""
    *words, last = text[end:].replace("(", "( ").split() or [""]
    is_closed = _ends_sentence(last) or (last == "(" and bool(words) and words[-1][0].islower())
    # As in "the Court overruled an earlier case (410 U.S. 113)".
    is_closed &= not (last.endswith(("(", ":")) and _ANOTHER_CASE.search(text, end))
    is_one_sentence = bool(words) and not any(map(_ends_sentence, words))
    return is_closed and is_one_sentence and bool(re.search(r"(?:^|[.:]\s|\n)In\s$", text[:start][-6:]))


def _short_name(text: str, floor: int) -> CaseName | None:
    """As in "See Miranda, 384 U.S. 436", but not in "under the Fifth Amendment, 384 U.S. 436"."""
    if not text.endswith((", ", ",\n")):
        return None
    end = len(text) - 2
    start = _start_of_name(text, floor, end)
    is_signalled = re.search(
        r"(?:^|[.;:]\s|\n|\b(?:[Ss]ee|also|[Cc]f\.|[Ii]n|g\.,)\s)$", text[max(0, start - 9) : start]
    )
    return CaseName(start, end, is_cited=True) if start < end and is_signalled and text[start].isalpha() else None


def _ends_sentence(word: str) -> bool:
    if word.endswith((";", ":", "?", "!", ".)", '."', ".”", "|")):
        return True
    is_abbreviation = word in _ABBREVIATIONS or (word.endswith("s.") and f"{word[:-2]}." in _ABBREVIATIONS)
    return word.endswith(".") and not is_abbreviation and not re.fullmatch(r"(?:[A-Za-z]\.)+|al\.|rel\.", word)


def _is_name_word(word: str) -> bool:
    bare = word.rstrip(",")
    return bool(_NAME_WORD.match(word) or bare.startswith("(on the app")) and bare not in _PROSE_WORDS


def _start_of_name(text: str, floor: int, end: int) -> int:
    start = end
    for found in reversed(list(_WORD.finditer(text, max(floor, end - _MOST_CHARACTERS), end))):
        word = found[0].lstrip()
        if start < end and (_ends_sentence(word) or re.fullmatch(r"\(?\d+[,)]", word)):
            break
        if _is_name_word(word) or (start == end and word.rstrip(",") in _PROSE_WORDS):
            start = found.end() - len(word if word.rstrip(",").endswith(")") else word.lstrip("(\"“‘'"))
            if start > found.end() - len(word) or found[0][0] == "\n":
                break
        elif word.rstrip(",") not in _JOINING_WORDS or found[0][0] == "\n":
            break
    return start


def _end_of_name(text: str, start: int, ceiling: int, *, to_citation: bool) -> int:
    """On the way to a citation, commas and full stops do not end a name."""
    end, previous = start, ""
    for found in _WORD.finditer(text, start, min(ceiling, start + _MOST_CHARACTERS)):
        word = found[0].lstrip()
        is_ended = found[0][0] == "\n" or _ends_sentence(previous) or previous.endswith(("'s", "’s", ")"))
        is_ended = is_ended or (previous.endswith(",") and not _COMPANY_FORM.match(word))
        if previous and not to_citation and (is_ended or re.fullmatch(r"\d{4}\W*", word)):
            break
        if re.search(r"\d{4}\),?$", word) or (word == "the" and previous not in ("", "of", "for")):
            break
        if _is_name_word(word) or (not previous and word[0].isupper()) or word.rstrip(",") in ("al.", "plc", "others"):
            kept = word.rstrip(',;:?!"”' + ("" if "(" in word else ")"))
            end = (
                found.end() - len(word) + len(kept) - (kept.endswith(".") and ".," not in word and _ends_sentence(kept))
            )
        elif word.rstrip(",") not in _JOINING_WORDS and not (to_citation and word.lower() in _INNER_WORDS):
            break
        previous = word
    return end


def _last_joint(text: str, start: int, end: int) -> int | None:
    """Where one name ends and the next starts, in "A v. B and C v. D"."""
    return max((found.start() for found in re.compile(r"\sand\s").finditer(text, start, end)), default=None)
