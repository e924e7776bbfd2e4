"""How often the reviewed score's 95% interval holds the people's mean, and its width against the reviews alone."""

from collections.abc import Iterator

import numpy as np

from bench.harness import DATA, Figure
from legal_assets.scoring.ppi import corrected_mean

DRAWS = 10_000
NOTHING = np.array([])


def measure() -> Iterator[Figure]:
    for name, sizes in (("graded.csv", (15, 30, 50, 100)), ("graded-legal.csv", (15,))):
        table = np.genfromtxt(DATA / "judging" / name, delimiter=",", names=True, usecols=("judge", "human"))
        for size in sizes:
            coverage, narrowing = _simulate(table["human"], table["judge"], size)
            has_target = size >= 50
            yield Figure(f"{name}, {size} reviews: coverage", coverage, at_least=0.93 if has_target else None)
            yield Figure(f"{name}, {size} reviews: narrower by", narrowing, at_least=0.2 if has_target else None)


def _simulate(human: np.ndarray, judge: np.ndarray, size: int) -> tuple[float, float]:
    """A draw that gives no interval counts as a miss."""
    random, hits, margins = np.random.default_rng(0), 0, []
    for _ in range(DRAWS):
        reviewed, rest = np.split(random.permutation(len(human)), [size])
        found = corrected_mean(human[reviewed], judge[reviewed], judge[rest])
        if found.margin is not None:
            hits += abs(found.value - human.mean()) <= found.margin
            margins.append((found.margin, corrected_mean(human[reviewed], np.zeros(size), NOTHING).margin))
    corrected, alone = np.mean(margins, axis=0)
    return hits / DRAWS, 1 - corrected / alone
