"""Clustered data whose true score is known."""

from dataclasses import dataclass

import numpy as np

from legal_assets.scoring.counts import ratio

CLUSTERS = 20


def accuracy(totals):
    return {"score": 100 * ratio(totals["correct"], totals["size"])}


def cluster_ids(trial):
    """New ids for each trial, so that the bootstrap's seeds vary too."""
    return [f"{trial}.{index}" for index in range(CLUSTERS)]


@dataclass(frozen=True)
class Setting:
    truth: float
    typical_size: int
    # The standard deviation of the logarithm of a cluster's size.
    size_spread: float
    # The correlation between two answers of one cluster.
    likeness: float

    def cluster_sizes(self, random):
        return np.maximum(1, np.round(self.typical_size * random.lognormal(0, self.size_spread, CLUSTERS))).astype(int)

    def answers(self, random, sizes, handicap=0.0):
        truth, strength = self.truth - handicap, 1 / self.likeness - 1
        right = random.binomial(sizes, random.beta(truth * strength, (1 - truth) * strength, len(sizes)))
        return [{"correct": float(hits), "size": float(size)} for hits, size in zip(right, sizes, strict=True)]


SETTINGS = {
    "equal clusters": Setting(0.5, 30, 0, 0.1),
    "unequal clusters": Setting(0.35, 30, 0.5, 0.1),
    "very unequal clusters": Setting(0.6, 30, 1.5, 0.2),
    "a high score": Setting(0.9, 30, 0.5, 0.1),
    "three items a cluster": Setting(0.8, 3, 0.3, 0.2),
    "single items": Setting(0.5, 1, 0, 0.1),
    "single items and a high score": Setting(0.9, 1, 0, 0.1),
}
