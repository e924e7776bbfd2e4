"""What the readers of all types share: plain spelling, numbers in figures, and the words around a value."""

import re
import unicodedata
from decimal import Decimal

from legal_assets.core.regexes import lazy_regex

NUMBER = r"(?:\d{1,3}(?:[ '](?:\d{3})(?![\d/]))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)"
# What a contract has in place of a value that is redacted or still to be filled in.
BLANK = r"(?:\[[\s*•●·_.]*\]|\[(?:redacted|date|amount)\]|\*{3,}|_{2,})"

_ORDINAL_WORDS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
ORDINALS = {word: n for n, word in enumerate(_ORDINAL_WORDS.split(), 1)} | {"thirtieth": 30}
_KEEPS_THE_VALUE = lazy_regex(
    r"\b(?:not|no) (?:to |be )?(?:exceed\w*|(?:less|more|fewer|later|earlier|greater) than)"
    r"|\bor (?:more|less|longer)\b|\b(?:on|at) or (?:about|before|prior to|after)\b|\bin no event\b"
    r"|(?:\bplus|\+) ?(?:applicable |reasonable )?(?:vat|gst|(?:sales )?tax(?:es)?|expenses|costs|disbursements)\b"
)
_CHANGES_THE_VALUE = lazy_regex(r"\d|[+×]|\b(?:plus|minus|times|x|twice|double|half|whichever)\b")
_CHANGES_FROM_BEFORE = lazy_regex(r"\b(?:not|no|never|greater|lesser|higher|lower|earlier|later)\b|\bor\W*$")
_CHANGES_FROM_AFTER = lazy_regex(r"\W*(?:or|and (?:the|all|any)(?: \w+)? (?:fees|charges|amounts|sums))\b")
_NUMBERINGS = (r"\d\d?\.", r"\d\d?\)", r"\(\d\d?\)", r"\((?:[a-zA-Z]|[ivx]+)\)", r"[a-z]\)")


class UnreadableError(ValueError):
    """The text is no value of the type. The message, if any, says why."""


def plain(text: str) -> str:
    """In lower case, with single spaces, and one kind of quotation mark and dash."""
    text = unicodedata.normalize("NFKC", text.replace("½", ".5").replace("´", "'")).casefold()
    return " ".join(re.sub("[‐-―−]", "-", re.sub("[‘’`]", "'", re.sub("[“”„«»]", '"', text))).split())


def with_entries_on_lines(text: str) -> str:
    """Only the style that a list opens with parts its entries, so `(a) one (1) year` is one entry."""
    style = next((each for each in _NUMBERINGS if re.search(rf"(?:^|: ){each} ", text)), None)
    return re.sub(rf"(?<!\S){style} ", "\n", text) if style else text


def read_number(text: str, *, point_groups: bool | None = False) -> Decimal:
    """`point_groups` says whether the point in `2.500` separates thousands. None refuses such a number."""
    text = re.sub("[ ']", "", text)
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        if point_groups is None:
            raise UnreadableError(f"{text} could be {text.replace('.', '')} or {Decimal(text).normalize():f}")
        return Decimal(text.replace(".", "") if point_groups else text)
    # The first also takes the Indian grouping, 25,00,000.
    if re.fullmatch(r"(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d+)?", text):
        return Decimal(text.replace(",", ""))
    if re.fullmatch(r"(?:\d{1,3}(?:\.\d{3})+|\d+)(?:,\d+)?", text):
        return Decimal(text.replace(".", "").replace(",", "."))
    raise UnreadableError(f"{text} is no number")


def check_other_words(before: str, after: str) -> None:
    """With a further number, a negation or an alternative beside its value, a text says something else."""
    before, after = _KEEPS_THE_VALUE.sub(" ", before), _KEEPS_THE_VALUE.sub(" ", after)
    if (
        _CHANGES_THE_VALUE.search(f"{before} {after}")
        or _CHANGES_FROM_BEFORE.search(before)
        or _CHANGES_FROM_AFTER.match(after)
    ):
        raise UnreadableError("it says more than one value")
