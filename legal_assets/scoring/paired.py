"""The difference between two scorings of the same items, with its interval and p-value."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import hypot

from scipy.special import stdtr

from legal_assets.scoring.clusters import Counts, MetricFunction, exchange_effects, measure, size_of, sum_by_cluster
from legal_assets.scoring.counts import HEADLINE
from legal_assets.scoring.intervals import NO_SPREAD, critical_value, degrees_of_freedom, unseen_share

SIGNIFICANCE = 0.05


@dataclass(frozen=True, slots=True)
class Contrast:
    """Two headline scores, and what each cluster does to their difference."""

    a: float
    b: float
    items: int
    influences: Mapping[str, float]
    sizes: Mapping[str, float]
    # The clusters that the two sides do not score alike.
    differing: frozenset[str]


@dataclass(frozen=True, slots=True)
class Difference:
    value: float
    low: float | None = None
    high: float | None = None
    p_value: float | None = None


def contrast(pairs: Sequence[tuple[str, Counts, Counts]], metrics: MetricFunction) -> Contrast:
    """Each pair is an item's cluster and its counts on side A and on side B."""
    sums_a = sum_by_cluster((cluster, counts) for cluster, counts, _ in pairs)
    sums_b = sum_by_cluster((cluster, counts) for cluster, _, counts in pairs)
    a, b = (measure(list(sums.values()), metrics)[HEADLINE] for sums in (sums_a, sums_b))
    influences = dict(zip(sums_a, (a.influences - b.influences).tolist(), strict=True))
    effects = exchange_effects(list(sums_a.values()), list(sums_b.values()), metrics)
    differing = frozenset(cluster for cluster, effect in zip(sums_a, effects, strict=True) if abs(effect) > NO_SPREAD)
    sizes = {cluster: size_of(sums) for cluster, sums in sums_a.items()}
    return Contrast(a.value, b.value, len(pairs), influences, sizes, differing)


def weighted_mean(parts: Sequence[tuple[float, Contrast]]) -> Contrast:
    """A task from its modes, or a total from its tasks. A case that is in several parts stays one cluster."""
    whole = sum(weight for weight, _ in parts)
    influences: dict[str, float] = defaultdict(float)
    sizes: dict[str, float] = defaultdict(float)
    for weight, part in parts:
        part_size = sum(part.sizes.values()) or 1.0
        for cluster, influence in part.influences.items():
            influences[cluster] += influence * weight / whole
            sizes[cluster] += part.sizes[cluster] / part_size * weight
    return Contrast(
        sum(weight * part.a for weight, part in parts) / whole,
        sum(weight * part.b for weight, part in parts) / whole,
        max(part.items for _, part in parts),
        influences,
        sizes,
        frozenset().union(*(part.differing for _, part in parts)),
    )


def difference(found: Contrast) -> Difference:
    """A minus B, by a paired t-test over clusters. The interval leaves out zero just when p is below 0.05."""
    value, clusters = found.a - found.b, len(found.influences)
    if clusters < 2:
        return Difference(value)
    # The spread that the bootstrap's random signs approach, taken exactly so that no verdict hangs on a seed.
    error = hypot(*found.influences.values())
    least_p = least_p_value(len(found.differing))
    if error > NO_SPREAD:
        sizes = list(found.sizes.values())
        p_value = max(least_p, 2 * float(stdtr(degrees_of_freedom(sizes), -abs(value) / error)))
        margin = critical_value(sizes) * error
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


def holm(p_values: Iterable[float | None]) -> list[float | None]:
    """Each p-value corrected for the number of tests. None stands for a test that could not be made."""
    corrected = list(p_values)
    tested = sorted((p_value, index) for index, p_value in enumerate(corrected) if p_value is not None)
    highest = 0.0
    for rank, (p_value, index) in enumerate(tested):
        corrected[index] = highest = max(highest, min(1.0, (len(tested) - rank) * p_value))
    return corrected
