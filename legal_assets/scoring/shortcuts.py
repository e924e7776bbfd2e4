"""Ways to pick an option without understanding the question. Each returns an index; of equals, the first."""

import re
from collections.abc import Callable, Sequence, Set

from legal_assets.scoring.words import words


def _counter(pattern: str) -> Callable[[str], int]:
    compiled = re.compile(pattern)
    return lambda option: len(compiled.findall(option))


# Cues of form: how much of each an option has.
CUES: dict[str, Callable[[str], int]] = {
    "capitals": lambda option: sum(map(str.isupper, option)),
    "dashes": _counter(r"--+|[-–—]"),
    "punctuation": _counter(r"[^\w\s\-–—]"),
    "digits": _counter(r"\d"),
}


def _best(values: Sequence[float]) -> int:
    return values.index(max(values))


def longest_option(options: Sequence[str]) -> int:
    return _best([len(option) for option in options])


def shortest_option(options: Sequence[str]) -> int:
    return _best([-len(option) for option in options])


def central_option(options: Sequence[str]) -> int:
    """The option most like the others, by the Jaccard similarity of their words."""
    sets = [set(words(option)) for option in options]
    # Rounding keeps the order of a float sum from breaking a tie.
    return _best([round(sum(len(one & other) / (len(one | other) or 1) for other in sets), 9) for one in sets])


def overlapping_option(options: Sequence[str], shown_words: Set[str]) -> int:
    """The option with the largest share of its words among those shown."""
    sets = [set(words(option)) for option in options]
    return _best([len(one & shown_words) / (len(one) or 1) for one in sets])
