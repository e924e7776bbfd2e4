"""Metrics with 95% intervals, from a bootstrap over clusters.

Each resample weights every cluster by an exponential draw (the Bayesian bootstrap) that is seeded by the cluster's id.
So resample k weights a case alike in every task, mode and model, and the resamples of separate results can be averaged
or subtracted later to give the interval of a total or of a paired difference.
"""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from legal_assets.scoring.counts import HEADLINE, Array, Totals

RESAMPLES = 1000
_CLUSTERS_PER_BLOCK = 512
_Z = 1.959963984540054

MetricFunction = Callable[[Totals], Mapping[str, Array]]


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    low: float | None = None
    high: float | None = None
    # Each resample's distance from the value, scaled so that their root mean square is the interval's half-width.
    deviations: Array | None = None


def estimate(counts: Iterable[tuple[str, Mapping[str, float]]], metrics: MetricFunction) -> dict[str, Estimate]:
    """Every metric of the items, each given as its cluster and its counts."""
    sums: dict[str, dict[str, float]] = {}
    for cluster, item_counts in counts:
        cluster_sums = sums.setdefault(cluster, {"n": 0.0})
        cluster_sums["n"] += 1
        for name, count in item_counts.items():
            cluster_sums[name] = cluster_sums.get(name, 0.0) + count
    if not sums:
        return {}
    clusters = tuple(sorted(sums))
    names = sorted({name for cluster_sums in sums.values() for name in cluster_sums})
    table = np.array([[sums[cluster].get(name, 0.0) for name in names] for cluster in clusters])
    totals = Totals(zip(names, np.vstack([table.sum(axis=0), _resampled(clusters, table)]).T, strict=True))
    return {
        name: _interval(values, len(clusters), totals["n"][0], *_bounds(name))
        for name, values in metrics(totals).items()
    }


def _bounds(metric: str) -> tuple[float, float]:
    return {HEADLINE: (0.0, 100.0), "mcc": (-1.0, 1.0)}.get(metric, (0.0, 1.0))


def _interval(values: Array, clusters: int, items: float, lowest: float, highest: float) -> Estimate:
    value = float(values[0])
    if clusters < 2 or not lowest <= value <= highest:
        return Estimate(value)
    # Student's t and the variance factor keep the coverage near 95% with as few as 20 clusters.
    scale = float(stdtrit(clusters - 1, 0.975)) * np.sqrt((clusters + 1) / (clusters - 1))
    deviations = (values[1:] - value) * scale
    half_width = float(np.sqrt(np.mean(deviations**2)))
    if half_width > 1e-9:
        return Estimate(value, max(lowest, value - half_width), min(highest, value + half_width), deviations)
    # Clusters that all score alike leave the bootstrap no spread, which is not certainty.
    span = highest - lowest
    low, high = _wilson((value - lowest) / span, items)
    return Estimate(value, min(value, lowest + low * span), max(value, lowest + high * span), deviations)


def _wilson(share: float, trials: float) -> tuple[float, float]:
    centre = share + _Z**2 / (2 * trials)
    margin = _Z * (share * (1 - share) / trials + _Z**2 / (4 * trials**2)) ** 0.5
    shrink = 1 + _Z**2 / trials
    return max(0.0, (centre - margin) / shrink), min(1.0, (centre + margin) / shrink)


def _resampled(clusters: tuple[str, ...], table: Array) -> Array:
    totals = np.zeros((RESAMPLES, table.shape[1]))
    for start in range(0, len(clusters), _CLUSTERS_PER_BLOCK):
        block = slice(start, start + _CLUSTERS_PER_BLOCK)
        totals += _weights(clusters[block]).T @ table[block]
    return totals


@lru_cache(maxsize=32)
def _weights(clusters: tuple[str, ...]) -> NDArray[np.float32]:
    # An extendable-output hash gives each cluster its own stream, the same on every machine and NumPy release.
    stream = b"".join(hashlib.shake_128(cluster.encode()).digest(2 * RESAMPLES) for cluster in clusters)
    draws = np.frombuffer(stream, dtype="<u2").reshape(len(clusters), RESAMPLES).astype(np.float32)
    return np.asarray(-np.log((draws + 0.5) / 65536), dtype=np.float32)
