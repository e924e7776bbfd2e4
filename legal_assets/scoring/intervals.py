"""Metrics with 95% intervals, from a wild bootstrap over clusters.

Each resample adds up the clusters' influences on a metric, each with a random sign that is seeded by the cluster's id.
So resample k treats a case alike in every task, mode and model, and the resamples of separate results can be averaged
later to give the interval of a level or a total.
"""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from legal_assets.scoring.clusters import Counts, MetricFunction, measure, size_of, sum_by_cluster
from legal_assets.scoring.counts import HEADLINE, OUT_OF, Array

RESAMPLES = 1000
# A metric with this ending says how often something was seen. It estimates nothing, so it has no interval.
COUNT = "_count"
# A spread below this is rounding error.
NO_SPREAD = 1e-9
_CLUSTERS_PER_BLOCK = 2048
# Chosen by simulation: with none, sampled scores above 90 on few items are covered only 91% of the time.
_UNSEEN_ITEMS = 0.08
_Z = 1.959963984540054


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    low: float | None = None
    high: float | None = None
    # Each resample's distance from the value, scaled so that their root mean square is the margin of error.
    deviations: Array | None = None


def estimate(
    counts: Iterable[tuple[str, Counts]], metrics: MetricFunction, *, sampled: bool = False
) -> dict[str, Estimate]:
    """Every metric of the items, each given as its cluster and its counts. `sampled` counts are means of samples."""
    sums = sum_by_cluster(counts)
    if not sums:
        return {}
    found = measure(list(sums.values()), metrics)
    wholes = {name.removesuffix(OUT_OF): found.pop(name).value for name in list(found) if name.endswith(OUT_OF)}
    if len(sums) < 2:
        return {name: Estimate(each.value) for name, each in found.items()}
    influences = np.array([each.influences for each in found.values()])
    deviations = _resampled(list(sums), influences) * critical_value([size_of(cluster) for cluster in sums.values()])
    items = sum(cluster["n"] for cluster in sums.values())
    trials = {name: min(items, max(whole, 1)) for name, whole in wholes.items()}
    return {
        name: _interval(each.value, its_deviations, trials.get(name, items), *_bounds(name), sampled=sampled)
        if not name.endswith(COUNT)
        else Estimate(each.value)
        for (name, each), its_deviations in zip(found.items(), deviations, strict=True)
    }


def weighted_estimate(parts: Sequence[tuple[float, Estimate]]) -> Estimate:
    """The weighted mean of headline scores, with the interval that sql/derived/20_leaderboard.sql gives it."""
    weights = np.array([weight for weight, _ in parts]) / sum(weight for weight, _ in parts)
    value = float(weights @ [part.value for _, part in parts])
    if any(part.deviations is None for _, part in parts):
        return Estimate(value)
    deviations = weights @ np.array([part.deviations for _, part in parts])
    if min(np.abs(deviations).max(), value, 100 - value) > NO_SPREAD:
        return _interval(value, deviations, np.inf, *_bounds(HEADLINE))
    low, high = weights @ np.array([(part.low, part.high) for _, part in parts])
    return Estimate(value, float(low), float(high), deviations)


def degrees_of_freedom(sizes: Sequence[float] | Array) -> float:
    """One less than the effective number of clusters (Kish), which is small where a few hold most of the items."""
    squares = float(np.square(sizes).sum())
    return max(1.0, float(np.sum(sizes)) ** 2 / squares - 1) if squares else 1.0


def critical_value(sizes: Sequence[float] | Array) -> float:
    """Standard errors in a 95% margin. Student's t allows for a spread that was judged from few clusters."""
    from scipy.special import stdtrit  # It takes 0.4 s, which a run with nothing to score would pay too.

    return float(stdtrit(degrees_of_freedom(sizes), 0.975))


def unseen_share(trials: float) -> float:
    """How common an outcome can be that none of the trials showed: the upper end of Wilson's interval."""
    return _Z**2 / (trials + _Z**2)


def _bounds(metric: str) -> tuple[float, float]:
    return {HEADLINE: (0.0, 100.0), "mcc": (-1.0, 1.0)}.get(metric, (0.0, 1.0))


def _interval(
    value: float, deviations: Array, items: float, lowest: float, highest: float, *, sampled: bool = False
) -> Estimate:
    if not lowest - NO_SPREAD <= value <= highest + NO_SPREAD:
        return Estimate(value)
    span = highest - lowest
    share = min(max((value - lowest) / span, 0.0), 1.0)
    margin, variance = float(np.sqrt(np.mean(deviations**2))) / span, share * (1 - share)
    # Wilson's interval for as many independent trials as would give this margin. It leans away from the nearer bound,
    # where a symmetric one misses too often. Clusters that all score alike give no margin, which is not certainty, so
    # there the items count as the trials. sql/derived/20_leaderboard.sql leans its sums in the same way.
    pull = margin**2 / variance if min(margin, variance) > NO_SPREAD else _Z**2 / items
    if sampled and min(margin, variance) > NO_SPREAD and pull < _Z**2 / items:
        # Near a bound, a few items may show only stray misses, and none that the model always gets wrong. So the
        # margin is drawn toward that of samples that all agree, as if part of such an item had been seen.
        seen, unseen = items * variance, _UNSEEN_ITEMS * (1 - 2 * share) ** 2
        widened = (pull * seen + _Z**2 / items * unseen) / (seen + unseen)
        pull, deviations = widened, deviations * (widened / pull) ** 0.5
    reach = (pull * variance + pull**2 / 4) ** 0.5
    low, high = (lowest + span * (share + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1))
    return Estimate(value, min(value, max(low, lowest)), max(value, min(high, highest)), deviations)


def _resampled(clusters: Sequence[str], influences: Array) -> Array:
    sums = np.zeros((len(influences), RESAMPLES))
    for start in range(0, len(clusters), _CLUSTERS_PER_BLOCK):
        block = slice(start, start + _CLUSTERS_PER_BLOCK)
        sums += influences[:, block] @ _signs(clusters[block])
    return sums


def _signs(clusters: Sequence[str]) -> Array:
    # An extendable-output hash gives each cluster its own stream, the same on every machine and NumPy release.
    stream = b"".join(hashlib.shake_128(cluster.encode()).digest(RESAMPLES // 8) for cluster in clusters)
    bits = np.unpackbits(np.frombuffer(stream, dtype=np.uint8)).reshape(len(clusters), RESAMPLES)
    return np.asarray(2.0 * bits - 1, dtype=np.float64)
