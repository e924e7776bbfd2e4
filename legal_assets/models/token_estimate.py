"""Token counts where the tokenizer is out of reach."""

import math

from legal_assets.core.regexes import lazy_regex

_ASCII_CHARACTERS_PER_TOKEN = 4
_WRITTEN_WITHOUT_SPACES = lazy_regex(r"[\u3040-\u30ff\u4e00-\u9fff]")
_WORD = lazy_regex(r"[^\W_]+")


def estimate_tokens(text: str) -> int:
    """A token for every four ASCII characters, and one for each other character, as in Chinese."""
    in_ascii = len(text.encode("ascii", errors="ignore"))
    return math.ceil(in_ascii / _ASCII_CHARACTERS_PER_TOKEN) + len(text) - in_ascii


def fewest_tokens(text: str) -> int:
    """Fewer tokens than a tokenizer makes of prose: one for a word, or for four Chinese or Japanese characters."""
    spaced, ideographs = _WRITTEN_WITHOUT_SPACES.subn(" ", text)
    return min(len(_WORD.findall(spaced)) + ideographs // 4, len(text) // _ASCII_CHARACTERS_PER_TOKEN)
