"""Finding one text in another by whole words, ignoring case, punctuation and whitespace."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

_WORD = re.compile(r"(?:[^\W_]|\ufffd)+")
# Some PDFs lose these ligatures as U+FFFD, so all of them compare as that one character.
_LIGATURE = re.compile("ffi|ffl|ff|fi|fl")


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _comparable(word: str) -> str:
    return _LIGATURE.sub("\ufffd", unicodedata.normalize("NFKC", word).casefold())


@lru_cache(maxsize=16384)
def _squeezed_line(line: str) -> str:
    return _comparable(" ".join(_WORD.findall(line))).replace(" ", "")


def squeezed(text: str) -> str:
    """Only the letters and digits, in comparable form. Lines are cached because prompts repeat them."""
    return "".join(map(_squeezed_line, text.split("\n")))


def occurrences(phrase: str, text: str, *, whole_last_word: bool = True) -> Iterator[int]:
    """The offsets in `text` at which the phrase begins."""
    needle, haystack = squeezed(phrase), squeezed(text)
    if not needle or needle not in haystack:
        return
    word_starts: dict[int, int] = {}
    length = 0
    for word in _WORD.finditer(text):
        word_starts[length] = word.start()
        length += len(_squeezed_line(word.group()))
    for start, offset in word_starts.items():
        end = start + len(needle)
        if haystack.startswith(needle, start) and (not whole_last_word or end == length or end in word_starts):
            yield offset


def holds(text: str, phrase: str) -> bool:
    return next(occurrences(phrase, text), None) is not None
