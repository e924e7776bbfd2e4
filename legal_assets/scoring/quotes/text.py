"""Text as the words that a quotation must keep. Case, spacing, punctuation and hyphens are not among them."""

import re
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from legal_assets.core.records import Document
from legal_assets.core.regexes import lazy_regex

# In English, German, French, Spanish, Portuguese and Chinese. A word's key has no apostrophe.
_NEGATIONS = (
    "not no never neither nor none nothing cannot cant wont shant dont doesnt didnt isnt arent wasnt werent hasnt "
    "havent mustnt neednt shouldnt couldnt wouldnt nicht kein keine keinem keinen keiner keines nie niemals weder "
    "ne pas aucun aucune jamais ni nunca ningún ninguna não nem nenhum nenhuma 不 未 无 勿"
)
_MODALS = "shall may must will should can could would might muss kann darf soll doit peut debe puede deve pode"
NEGATIONS, MODALS = frozenset(_NEGATIONS.split()), frozenset(_MODALS.split())

# Chinese and Japanese have no spaces, so each character counts as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_LETTERS = rf"(?:[^\W\d_{_UNSPACED}][\u0300-\u036f]*)+"
_HYPHEN = r"[-\u2010\u2011\u00ad\ufffe](?:\r?\n)?"
_WORD = lazy_regex(
    rf"(?:(?i:non){_HYPHEN})?{_LETTERS}(?:{_HYPHEN}(?=[a-z]){_LETTERS})*(?:['’][tT]\b)?"
    r"|(?:(?<![\w.)])\.)?\d+(?:,\d{3}(?!\d))*(?:\.\d+)*"
    rf"|[{_UNSPACED}$€£¥%]"
    r"|(?P<markup>\[\^\w+\]|【[\d:]+†[^】]{0,200}】|</?(?:b|i|u|em|strong|mark|br) ?/?>)"
)
_PAGE_NUMBER = lazy_regex(
    r"(?:page )?[-–—\[ ]*(?:(?:[a-z]-)?\d{1,3}(?: ?(?:of|/) ?\d{1,3})?|[ivx]{1,5})[-–—\] ]*|<page> ?\d*"
)
# A line that comes back sooner than this many characters is part of a list or table, not of each page.
_SHORTEST_PAGE = 400


class Word(NamedTuple):
    key: str
    start: int
    end: int


@lru_cache(maxsize=65536)
def _key(word: str) -> str:
    plain = unicodedata.normalize("NFKC", word).casefold()
    if word[-1].isdecimal():
        # The brackets keep "1 5" apart from "15" when words are joined.
        return f"<{plain.replace(',', '')}>"
    return re.sub(r"[^\w$€£¥%]", "", plain) or plain


def words_in(text: str, start: int = 0, end: int | None = None) -> list[Word]:
    found = _WORD.finditer(text, start, len(text) if end is None else end)
    return [Word(_key(word.group()), word.start(), word.end()) for word in found if not word["markup"]]


def is_number(key: str) -> bool:
    return key.startswith("<")


class Index:
    """A document's words, joined without spaces because PDFs split words and run them together."""

    def __init__(self, document: Document, words: Sequence[Word]) -> None:
        self.document = document
        # Arrays, because the indexes of many long contracts are kept at once.
        self.starts = array("q", (word.start for word in words))
        self.ends = array("q", (word.end for word in words))
        self.keys = [word.key for word in words]
        self._joined = "".join(self.keys)
        self._offsets = array("q", accumulate(map(len, self.keys), initial=0))

    def occurrences(self, keys: Sequence[str], *, any_ending: bool = False) -> Iterator[tuple[int, int]]:
        """The ranges of whole words that spell `keys`. With `any_ending` the last word may go on."""
        needle, at = "".join(keys), -1
        while (at := self._joined.find(needle, at + 1)) >= 0:
            first, last = bisect_left(self._offsets, at), bisect_left(self._offsets, at + len(needle))
            if self._offsets[first] == at and (any_ending or self._offsets[last] == at + len(needle)):
                yield first, last

    def text_of(self, first: int, last: int) -> str:
        if first >= last:
            return ""
        return " ".join(self.document.text[self.starts[first] : self.ends[last - 1]].split())

    @cached_property
    def pairs(self) -> dict[tuple[str, str], list[int]]:
        """Where each pair of neighbouring words starts."""
        positions = defaultdict(list)
        for position, pair in enumerate(pairwise(self.keys)):
            positions[pair].append(position)
        return dict(positions)

    @cached_property
    def body(self) -> "Index":
        """The same without page numbers, headers and footers."""
        edges = [edge for span in _page_furniture(self.document) for edge in span]
        words = map(Word, self.keys, self.starts, self.ends)
        kept = [word for word in words if bisect_right(edges, word.start) % 2 == 0]
        return self if len(kept) == len(self.keys) else Index(self.document, kept)


@lru_cache(maxsize=128)
def index_of(document: Document) -> Index:
    return Index(document, words_in(document.text))


def _page_furniture(document: Document) -> list[tuple[int, int]]:
    spans, repeats = [], defaultdict(list)
    for line in re.finditer(r"[^\n\f]+", document.text):
        text = " ".join(line.group().split())
        if _PAGE_NUMBER.fullmatch(text.casefold()):
            spans.append(line.span())
        # A line that opens in lower case goes on with a sentence.
        elif 0 < len(text) <= 300 and not text[0].islower() and text.casefold() not in NEGATIONS:
            repeats[re.sub(r"(?i)(?<=page )\d+|^\d+ | \d+$", "", text)].append(line.span())
    least = 2 if len(document.text) < 10_000 else 3
    for lines in repeats.values():
        if sum(after[0] - before[1] >= _SHORTEST_PAGE for before, after in pairwise(lines)) >= least - 1:
            spans.extend(lines)
    return sorted(spans)
