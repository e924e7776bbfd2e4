"""Token counts where the tokenizer is out of reach."""

import math

_ASCII_CHARACTERS_PER_TOKEN = 4


def estimate_tokens(text: str) -> int:
    """A token for every four ASCII characters, and one for each other character, as in Chinese."""
    in_ascii = len(text.encode("ascii", errors="ignore"))
    return math.ceil(in_ascii / _ASCII_CHARACTERS_PER_TOKEN) + len(text) - in_ascii
