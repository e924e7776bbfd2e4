"""How often the reviewed score's 95% interval holds the people's mean, and its width against the reviews alone."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from bench.harness import DATA, Figure
from legal_assets.scoring.ppi import corrected_mean
from tests.scoring import review_simulation as invented

DRAWS = 4000
NOTHING = np.array([])
_INVENTED = ((6, 6, None), (15, 300, None), (30, 40, None), (50, 300, None), (150, 600, None), (50, 200, 20))


def measure() -> Iterator[Figure]:
    for name, full_marks, sizes in (("graded.csv", 1, (15, 30, 50, 100)), ("graded-legal.csv", 100, (15,))):
        table = np.genfromtxt(DATA / "judging" / name, delimiter=",", names=True, usecols=("judge", "human"))
        for size in sizes:
            coverage, narrowing = _simulate(table["human"] / full_marks, table["judge"] / full_marks, size)
            yield Figure(f"{name}, {size} reviews: coverage", coverage, at_least=0.93)
            yield Figure(f"{name}, {size} reviews: narrower by", narrowing, at_least=0.2 if size >= 50 else None)
    for reviews, answers, clusters in _INVENTED:
        settings = product(invented.PEOPLE, invented.JUDGES)
        lowest = min(invented.coverage(*each, reviews, answers, clusters, draws=2000)[0] for each in settings)
        name = f"invented grades, {reviews} of {answers} answers in {clusters or answers} clusters: lowest coverage"
        yield Figure(name, lowest, at_least=0.93)


def _simulate(human: np.ndarray, judge: np.ndarray, size: int) -> tuple[float, float]:
    random, hits, widths = np.random.default_rng(0), 0, []
    for _ in range(DRAWS):
        reviewed, rest = np.split(random.permutation(len(human)), [size])
        found = corrected_mean(human[reviewed], judge[reviewed], judge[rest])
        alone = corrected_mean(human[reviewed], np.zeros(size), NOTHING)
        hits += found.low <= human.mean() <= found.high
        widths.append([min(each.high, 1) - max(each.low, 0) for each in (found, alone)])
    with_judge, without = np.mean(widths, axis=0)
    return hits / DRAWS, 1 - with_judge / without
