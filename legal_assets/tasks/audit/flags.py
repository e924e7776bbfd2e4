"""Faults that one choice question shows by itself."""

import re
from dataclasses import replace

from legal_assets.core.records import Item
from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.letters import option_letters
from legal_assets.scoring.words import as_read, holds, squeezed

ANSWER_IN_STEM = "answer_in_stem"
REPEATED_OPTION = "repeated_option"
JUNK_TEXT = "junk_text"

_JUNK = lazy_regex(
    r"""[\x00-\x08\x0e-\x1f\ufffd\ufffe]       # characters that a reader lost
    | \(cid:\d+\) | â€ | Ã[\x80-\xbf]          # unmapped glyphs, and UTF-8 read as Latin-1
    | \bapps\.oyez\.org | \|\s*Oyez\b          # a browser's page header or footer
    | \d{1,4}/\d{1,2}/\d{1,4},\s\d{1,2}:\d\d
    | Official\s-\sSubject\sto\sFinal\sReview | (?:Alderson|Heritage)\sReporting\sCo""",
    re.VERBOSE,
)
# Scripts without spaces have no whole words to compare.
_UNSPACED = lazy_regex(r"[\u3040-\u30ff\u3400-\u9fff]")
# These stand in many a question by chance, and flagging them would tilt the set towards the other answer.
_VERDICTS = frozenset(
    {"yes", "no", "true", "false", "none", "both", "all", "correct", "incorrect", "richtig", "falsch", "wahr", "nein"}
)
# An option such as "iii" points to a statement of the stem.
_ENUMERATOR = lazy_regex(r"\(?(?:[ivx]+|\d{1,2}|[a-h])[.)]?", re.IGNORECASE)


def has_junk(text: str) -> bool:
    return _JUNK.search(text) is not None


def _stands_in(stem: str, option: str) -> bool:
    if _ENUMERATOR.fullmatch(option):
        return False
    if _UNSPACED.search(option):
        return len(squeezed(option)) > 1 and squeezed(option) in squeezed(stem)
    return len(option) > 2 and option.casefold().strip(".") not in _VERDICTS and holds(stem, option)


def audit_flags(item: Item) -> tuple[str, ...]:
    in_stem = [_stands_in(item.question, option) for option in item.options]
    letters = option_letters(len(item.options))
    faults = {
        # A stem that lists every option gives none away.
        ANSWER_IN_STEM: item.answer in letters and in_stem[letters.index(item.answer)] and not all(in_stem),
        REPEATED_OPTION: len(set(map(as_read, item.options))) < len(item.options),
        JUNK_TEXT: any(map(has_junk, (item.question, *item.options))),
    }
    return tuple(flag for flag, found in faults.items() if found)


def with_audit_flags(item: Item) -> Item:
    """A choice item, whose answer is one letter or several, with its faults added to its flags."""
    return replace(item, flags=tuple(dict.fromkeys((*item.flags, *audit_flags(item)))))
