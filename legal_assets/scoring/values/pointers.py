"""What only says where a value stands or comes from, as in `30 days (clause 9.2)` and `New York [1]`."""

import re

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.numerals import with_figures

_PLACE = (
    r"(?:see |per )?(?:(?:clause|cl|section|sec|s|article|art|page|pp?|§)\.? ?\d+"
    r"|(?:schedule|exhibit|annex|appendix) (?:\d+|[a-z]|[ivx]+))(?:[.–-]\d+)*\.?(?:\(\w{1,4}\))*"
)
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
_INTRODUCTION = lazy_regex(
    r"(?i)^(?:(?:based on|according to) (?:the|this) (?:provided )?(?:contract|agreement|document|text), )?"
    r"(?:(?:the )?answer(?: is:?|:) )?"
)


def without_pointers(text: str) -> str:
    return _POINTER.sub("", _FOOTNOTE.sub("", _INTRODUCTION.sub("", text))) or text


def without_references(text: str) -> str:
    """Beside a date or a quantity, one may stand anywhere. In a text, `Schedule 2` may be the value."""
    return _REFERENCE.sub(" ", without_pointers(text))


def with_only_figure(text: str) -> str:
    """Of `Net [30]`, `Net 30`. A text that has another figure stays as it is."""
    is_only = len(re.findall(r"\d+", with_figures(_POINTER.sub("", text).casefold()))) == 1
    return re.sub(r"\[(\d+)\]", r"\1", text) if is_only else text
