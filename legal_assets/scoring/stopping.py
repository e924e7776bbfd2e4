"""Tests that may be read after every observation, and whose error rate holds however often they are.

Bettors start with a wealth of 1 and stake a share of it on each observation lying above what the null hypothesis
expects, or below. If the null is true their mean wealth ever reaches 1/p with a chance of at most p
(Ville's inequality).
"""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from legal_assets.core.hashing import fingerprint
from legal_assets.scoring.intervals import NO_SPREAD

Unit = TypeVar("Unit")

# The share of its wealth that each bettor loses on the worst observation. Small ones find small gaps.
_STAKES = (0.1, 0.2, 0.35, 0.5, 0.65)
_SMALLEST_BATCH = 8


class _Bets:
    def __init__(self, level: float) -> None:
        """`level` is the chance of a wrong verdict, half of it on each side."""
        self._enough = 2 / level
        self._wealth = {side: [1.0] * len(_STAKES) for side in (1, -1)}
        # 1 for above, -1 for below, and 0 while neither is safe. Once given, it stands.
        self.verdict = 0

    def _bet(self, seen: float, expected: float, lowest: float, highest: float) -> None:
        for side, worst in ((1, lowest), (-1, highest)):
            gain = (seen - expected) / (expected - worst)
            self._wealth[side] = [
                has * (1 + stake * gain) for has, stake in zip(self._wealth[side], _STAKES, strict=True)
            ]
            if sum(self._wealth[side]) >= self._enough * len(_STAKES):
                self.verdict = side


class GapTest(_Bets):
    """Whether A is better than B on items of this kind. An observation is a cluster, whose items go together."""

    def __init__(self, level: float, largest_cluster: int) -> None:
        super().__init__(level)
        self._scale = 100 * largest_cluster

    def add(self, differences: Iterable[float]) -> None:
        """A's score minus B's, for each item of one cluster. A cluster weighs by its items, as it does in the score."""
        if not self.verdict:
            self._bet(sum(differences) / self._scale, 0.0, -1.0, 1.0)


class FloorTest(_Bets):
    """Whether the mean score of exactly these items reaches a floor. It always decides by the last item.

    The items are a fixed set that is drawn in random order, so it does not matter how they cluster.
    """

    def __init__(self, level: float, floor: float, items: int) -> None:
        super().__init__(level)
        self._needed, self._left = floor * items, items

    def add(self, score: float) -> None:
        if self.verdict:
            return
        # The mean that the remaining items would have if the whole were exactly at the floor.
        if 0 < (expected := self._needed / self._left) < 100:
            self._bet(score, expected, 0.0, 100.0)
        self._needed, self._left = self._needed - score, self._left - 1
        if self._needed <= NO_SPREAD:
            self.verdict = 1
        elif self._needed > 100 * self._left + NO_SPREAD:
            self.verdict = -1


def shuffled(names: Iterable[str], seed: int) -> list[str]:
    """A random order that is the same on every machine, and that an added item does not disturb."""
    return sorted(names, key=lambda name: fingerprint(seed, name))


def batches(units: Sequence[Sequence[Unit]]) -> Iterable[Sequence[Sequence[Unit]]]:
    """Whole units to ask at once: enough to keep a model busy, and few beyond the one that settles the test."""
    start = asked = size = 0
    for end, unit in enumerate(units, 1):
        size += len(unit)
        if size >= max(_SMALLEST_BATCH, asked // 8) or end == len(units):
            yield units[start:end]
            start, asked, size = end, asked + size, 0
