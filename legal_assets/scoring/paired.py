"""The difference between two scorings of the same items, with its interval and p-value."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from legal_assets.scoring.clusters import SIZE, Counts, MetricFunction, count_table, measure_table
from legal_assets.scoring.counts import HEADLINE, Array, Totals
from legal_assets.scoring.intervals import NO_SPREAD, critical_value, degrees_of_freedom, unseen_share

SIGNIFICANCE = 0.05


@dataclass(frozen=True, slots=True)
class Scoring:
    """One side's counts, summed by cluster. It is measured once, however many others it is set against."""

    clusters: NDArray[np.str_]
    # By count, one sum for each cluster.
    sums: Totals
    score: float
    influences: Array

    @classmethod
    def of(cls, clusters: NDArray[np.str_], names: Sequence[str], counts: Array, metrics: MetricFunction) -> "Scoring":
        """`clusters` and the rows of `counts` go by item, and its columns by `names`."""
        distinct, position = np.unique(clusters, return_inverse=True)
        table = np.zeros((len(distinct), len(names) + 1))
        np.add.at(table, position, np.column_stack([counts, np.ones(len(counts))]))
        found = measure_table([*names, "n"], table, metrics)[HEADLINE]
        return cls(distinct, Totals(zip([*names, "n"], table.T.copy(), strict=True)), found.value, found.influences)


@dataclass(frozen=True, slots=True)
class Contrast:
    """Two headline scores, and what each cluster does to their difference."""

    a: float
    b: float
    items: int
    clusters: NDArray[np.str_]
    influences: Array
    sizes: Array
    # Whether the two sides score the cluster differently.
    differing: NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Difference:
    value: float
    low: float | None = None
    high: float | None = None
    p_value: float | None = None


def contrast(pairs: Sequence[tuple[str, Counts, Counts]], metrics: MetricFunction) -> Contrast:
    """Each pair is an item's cluster and its counts on side A and on side B."""
    clusters, *sides = zip(*pairs, strict=True)
    a, b = (Scoring.of(np.array(clusters), *count_table(side), metrics) for side in sides)
    return contrast_of(a, b, metrics)


def contrast_of(a: Scoring, b: Scoring, metrics: MetricFunction) -> Contrast:
    """Both must be of the same items."""
    # A's totals, and then those with one cluster at a time taken from B.
    exchanged = Totals(
        (name, a.sums[name].sum() + np.concatenate([[0.0], b.sums[name] - a.sums[name]])) for name in a.sums | b.sums
    )
    scores = metrics(exchanged)[HEADLINE]
    differing = np.abs(scores[1:] - scores[0]) > NO_SPREAD
    items, sizes = a.sums["n"], a.sums.get(SIZE, a.sums["n"])
    return Contrast(a.score, b.score, int(items.sum()), a.clusters, a.influences - b.influences, sizes, differing)


def weighted_mean(parts: Sequence[tuple[float, Contrast]]) -> Contrast:
    """A task from its modes, or a total from its tasks. A case that is in several parts stays one cluster."""
    if len(parts) == 1:
        return parts[0][1]
    whole = sum(weight for weight, _ in parts)
    clusters, position = np.unique(np.concatenate([part.clusters for _, part in parts]), return_inverse=True)

    def summed(values: Iterable[Array]) -> Array:
        return np.bincount(position, np.concatenate(list(values))).astype(np.float64)

    return Contrast(
        sum(weight * part.a for weight, part in parts) / whole,
        sum(weight * part.b for weight, part in parts) / whole,
        max(part.items for _, part in parts),
        clusters,
        summed(part.influences * weight / whole for weight, part in parts),
        summed(part.sizes / (part.sizes.sum() or 1.0) * weight for weight, part in parts),
        summed(part.differing.astype(np.float64) for _, part in parts) > 0,
    )


def difference(found: Contrast) -> Difference:
    """A minus B, by a paired t-test over clusters. The interval leaves out zero just when p is below 0.05."""
    from scipy.special import stdtr  # Slow to import.

    value, clusters = found.a - found.b, len(found.influences)
    if clusters < 2:
        return Difference(value)
    # The spread that the bootstrap's random signs approach, taken exactly so that no verdict hangs on a seed.
    error = float(np.linalg.norm(found.influences))
    least_p = least_p_value(int(found.differing.sum()))
    if error > NO_SPREAD:
        p_value = max(least_p, 2 * float(stdtr(degrees_of_freedom(found.sizes), -abs(value) / error)))
        margin = critical_value(found.sizes) * error
    elif abs(value) > NO_SPREAD:
        # Every cluster differs by the same amount, but some that were not drawn may go the other way.
        p_value, margin = least_p, 2 * unseen_share(clusters) * abs(value)
    else:
        p_value, margin = 1.0, 100 * unseen_share(found.items)
    if least_p < SIGNIFICANCE:
        return Difference(value, max(-100.0, value - margin), min(100.0, value + margin), p_value)
    # So few clusters differ that their spread says little, and they cannot rule out zero.
    margin = max(margin, 100 * unseen_share(found.items))
    return Difference(value, max(-100.0, min(0.0, value - margin)), min(100.0, max(0.0, value + margin)), p_value)


def least_p_value(differing: int) -> float:
    """Between equal models, all the clusters that differ fall to one side this often. No evidence is stronger."""
    return min(1.0, 2.0 ** (1 - differing))


def too_few_to_test(clusters: int, tests: int) -> bool:
    """Whether no difference, however large, could be significant."""
    return least_p_value(clusters) * tests >= SIGNIFICANCE


def holm(p_values: Iterable[float | None]) -> list[float | None]:
    """Each p-value corrected for the number of tests. None stands for a test that could not be made."""
    corrected = list(p_values)
    tested = sorted((p_value, index) for index, p_value in enumerate(corrected) if p_value is not None)
    highest = 0.0
    for rank, (p_value, index) in enumerate(tested):
        corrected[index] = highest = max(highest, min(1.0, (len(tested) - rank) * p_value))
    return corrected
