"""Finding one text in another by whole words, ignoring case, punctuation and whitespace."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from legal_assets.core.regexes import lazy_regex

_WORD = lazy_regex(r"(?:[^\W_]|\ufffd)+")
# Some PDFs lose these ligatures as U+FFFD, so all of them compare as that one character.
_LIGATURE = lazy_regex("ffi|ffl|ff|fi|fl")


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def as_read(text: str) -> str:
    """The same for texts that a reader would call the same. Punctuation is kept: "-1" and "1" differ."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".。")


def _comparable(word: str) -> str:
    return _LIGATURE.sub("\ufffd", unicodedata.normalize("NFKC", word).casefold())


@lru_cache(maxsize=16384)
def _squeezed_line(line: str) -> str:
    return _comparable(" ".join(_WORD.findall(line))).replace(" ", "")


def squeezed(text: str) -> str:
    """Only the letters and digits, in comparable form. Lines are cached because prompts repeat them."""
    return "".join(map(_squeezed_line, text.split("\n")))


@lru_cache(maxsize=4096)
def _word_starts(line: str) -> dict[int, int]:
    """From where each word begins in the squeezed line to where it begins in the line."""
    starts, length = {}, 0
    for word in _WORD.finditer(line):
        starts[length] = word.start()
        length += len(_squeezed_line(word.group()))
    return starts


def occurrences(phrase: str, text: str, *, whole_last_word: bool = True) -> Iterator[int]:
    """The offsets in `text` at which the phrase begins."""
    needle, haystack = squeezed(phrase), squeezed(text)
    if not needle or needle not in haystack:
        return
    lines = text.split("\n")
    line_starts = [0, *accumulate(len(line) + 1 for line in lines)]
    squeezed_starts = [0, *accumulate(len(_squeezed_line(line)) for line in lines)]

    def word_at(position: int) -> int | None:
        index = bisect_right(squeezed_starts, position) - 1
        offset = _word_starts(lines[index]).get(position - squeezed_starts[index])
        return None if offset is None else line_starts[index] + offset

    start = -1
    while (start := haystack.find(needle, start + 1)) >= 0:
        end, offset = start + len(needle), word_at(start)
        if offset is not None and (not whole_last_word or end == len(haystack) or word_at(end) is not None):
            yield offset


def holds(text: str, phrase: str) -> bool:
    return next(occurrences(phrase, text), None) is not None
