"""Each item yields a few counts, and every metric is a function of their sums."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Protocol = Literal["official", "corrected"]
PROTOCOLS: tuple[Protocol, ...] = ("official", "corrected")
HEADLINE = "score"
# An entry with this ending is no metric. It says how many things the metric of its name is a share of.
OUT_OF = "_out_of"

Array = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Score:
    predicted: str | None
    # A count that is left out is zero.
    counts: Mapping[str, float]
    # The item's own score, where that is not the headline metric of its counts alone.
    value: float | None = None


class Totals(dict[str, Array]):
    """Summed counts by name, with one element for each resample. `n` counts the items."""

    def __missing__(self, name: str) -> Array:
        return np.zeros_like(self["n"])


def ratio(numerator: Array, denominator: Array) -> Array:
    """The quotient, or 0 where the denominator is 0."""
    return np.divide(numerator, denominator, out=np.zeros_like(numerator, dtype=np.float64), where=denominator != 0)


def share(name: str, part: Array, whole: Array) -> dict[str, Array]:
    """A metric that is a share of something other than the items. Its interval then knows how little was seen."""
    return {name: ratio(part, whole), name + OUT_OF: whole}
