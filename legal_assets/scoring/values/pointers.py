"""What only says where a value stands or comes from, as in `30 days (clause 9.2)` and `New York [1]`."""

import re

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.numerals import with_figures

_PLACE = r"(?:see |per )?(?:clause|cl|section|sec|s|article|art|page|pp?|§)\.? ?\d+(?:[.–-]\d+)*\.?(?:\(\w{1,4}\))*"
_PLACES = rf"{_PLACE}(?:(?:[,;]| at| and) {_PLACE})*"
IN_BRACKETS = rf"[(\[]{_PLACES}[)\]]"
FOOTNOTES = r"(?: ?[\[【]\^?\d\d?(?:, ?\d\d?){0,9}[\]】]){1,9}"
# A draft has its figures in such brackets too, as in `[30] days`, `$[50]` and `March [1], 2024`.
_FOOTNOTE = lazy_regex(rf"""(?<=[\w.%)"”*]){FOOTNOTES}(?=[ .]*(?:$|[;\n(]|, (?!\d)|and ))""")
_POINTER = lazy_regex(rf"(?i) ?{IN_BRACKETS}|(?:[.,;]| [-–—]) (?=see |per ){_PLACES}$")
_REFERENCE = lazy_regex(
    r"(?i)(?:\b(?:per|see|under|in) )?(?:\b(?:clause|cl|section|sec|article|art|paragraph|para|schedule|exhibit|page)s?"
    r"|\bannex|(?<=, )p|§+|\bsee)\.? ?\d+(?:\.\d+)*(?:\(\w{1,4}\))*"
)
_EXPLANATION = lazy_regex(
    r"(?is)(?<=[^\s:]) *\n\s*\n(?:th(?:e|is) (?:contract|agreement)|section|clause|article|according to|as stated|see)"
    r"\b.*"
)
_QUALIFIES = lazy_regex(r"\b(?:but|however|except|unless|instead|also|not|no)\b")


def without_pointers(text: str) -> str:
    return _POINTER.sub("", _FOOTNOTE.sub("", text)) or text


def without_references(text: str) -> str:
    """Beside a date or a quantity, one may stand anywhere. In a text, `Schedule 2` may be the value."""
    return _REFERENCE.sub(" ", without_pointers(text))


def without_explanation(text: str) -> str:
    """A further paragraph that cites the contract is left out, unless it has another figure or qualifies the value."""
    if not (found := _EXPLANATION.search(text)):
        return text
    value, explanation = without_pointers(text[: found.start()]), without_references(found[0]).casefold()
    stated, cited = (set(re.findall(r"\d+", with_figures(each))) for each in (value.casefold(), explanation))
    return value if cited <= stated and not _QUALIFIES.search(explanation) else text


def footnotes_differ(one: str, other: str) -> bool:
    """In `Tier [1]` and `Tier [2]`, what looks like a footnote is the value."""
    ours, theirs = ({each.strip() for each in _FOOTNOTE.findall(text)} for text in (one, other))
    return bool(ours and theirs) and ours != theirs
