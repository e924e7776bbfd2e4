"""A judge's mean grade, corrected by a person's grades of a random sample: prediction-powered inference (PPI++).

The estimate is that of Angelopoulos, Duchi and Zrnic, arXiv:2311.01453. Their normal interval misses too often on a
few dozen reviews, which may happen to hold none of the judge's rare, large errors. So each end of this one allows for
such an error that no review has shown, as the Clopper-Pearson interval does for a proportion.
"""

from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from legal_assets.scoring.counts import Array
from legal_assets.scoring.intervals import NO_SPREAD, degrees_of_freedom

# With fewer reviews, and answers that have none, the reviewed score is too uncertain to rank or test.
FEWEST_REVIEWS = 15
# The judge and the reviewer agree where their grades are at most this far apart.
CLOSE = 0.1
# The weight, in reviews, of the unseen error. Chosen by simulation: see tests/scoring/test_ppi.py.
_UNSEEN = 0.6
_Z = NormalDist().inv_cdf(0.975)
# If a larger share of the answers is in groups with too few reviews, there is no corrected mean.
_MOST_UNSAMPLED = 0.05


class Corrected(NamedTuple):
    value: float
    # The 95% interval. It may reach past the ends of the scale.
    low: float
    high: float


def corrected_mean(
    human: Array, judged: Array, others: Array, clusters: Sequence[str] | None = None, lowest: float = 0.0
) -> Corrected:
    """`human` and `judged` grade the same answers, and `others` holds the judge's grades of all the rest.

    `clusters` names each answer's cluster, first for the reviewed answers and then for the rest.
    The scale runs from `lowest` to 1, or as far beyond as any grade does.
    """
    reviewed, rest = len(human), len(others)
    trust = float(_trust(human, judged, others, np.array(reviewed)))
    residuals = human - trust * judged
    value = float(residuals.mean() + (trust * others.mean() if rest else 0))
    of_rest = trust * (others - others.mean()) / rest if rest else others
    guesses = np.concatenate([judged, others])
    bottom, top = min(lowest, human.min(), guesses.min()), max(1.0, human.max(), guesses.max())
    mean, variance = residuals.mean(), residuals.var() / reviewed
    reaches = [
        _reach(mean, variance, reviewed, residuals.max(), bottom - trust * guesses.max()),
        _reach(mean, variance, reviewed, residuals.min(), top - trust * guesses.min()),
    ]
    reaches = list(np.hypot(reaches, _Z * np.linalg.norm(of_rest)))
    _, position, sizes = np.unique(() if clusters is None else clusters, return_inverse=True, return_counts=True)
    if 1 < len(sizes) < len(position):
        sums = np.bincount(position, np.concatenate([(residuals - mean) / reviewed, of_rest]))
        within, count = min(max(value, bottom), top), degrees_of_freedom(sizes.astype(np.float64)) + 1
        # A few clusters can agree by chance, so they only ever widen the interval.
        for side, ends in enumerate(((top, bottom), (bottom, top))):
            reaches[side] = max(reaches[side], _reach(within, float(np.sum(sums**2)), count, *ends))
    return Corrected(value, value - float(reaches[0]), value + float(reaches[1]))


def _reach(mean: float, variance: float, count: float, start: float, end: float) -> float:
    """How far toward `end` the truth may lie from a mean with this variance, of `count` values from `start` to `end`.

    That is a quantile of the beta distribution with the mean and variance of the values and an unseen one at `end`.
    """
    from scipy.special import betaincinv, stdtrit  # Slow to import.

    if (span := abs(end - start)) < NO_SPREAD:
        return 0.0
    seen, share = abs(mean - start) / span, _UNSEEN / (count + _UNSEEN)
    centre = seen + share * (1 - seen)
    spread = (1 - share) * (count * variance / span**2 + share * (1 - seen) ** 2) / (count + _UNSEEN + 1)
    # The variance is itself estimated.
    spread *= (stdtrit(max(1, count - 1), 0.975) / _Z) ** 2
    if spread >= centre * (1 - centre):
        return abs(end - mean)
    size = centre * (1 - centre) / spread - 1
    return float(betaincinv(centre * size, (1 - centre) * size, 0.975) - seen) * span


class Group(NamedTuple):
    """Answers that had the same chance of being drawn. The fields are the arguments of `corrected_mean`."""

    human: Array
    judged: Array
    others: Array
    clusters: Sequence[str]

    @property
    def size(self) -> int:
        return len(self.human) + len(self.others)

    @property
    def unsampled(self) -> int:
        """The answers about which the group's reviews say too little."""
        return len(self.others) if len(self.human) < FEWEST_REVIEWS else 0


def stratified_mean(groups: Sequence[Group]) -> Corrected | None:
    """A `corrected_mean` of each group, combined. None if too many answers are unsampled.

    An unsampled answer counts with the judge's grade, and the interval allows for that grade being wholly wrong.
    """
    total = sum(group.size for group in groups)
    if (unsampled := sum(group.unsampled for group in groups) / total) > _MOST_UNSAMPLED:
        return None
    value, reaches = 0.0, np.zeros(2)
    for group in groups:
        if group.unsampled:
            value += float(group.human.sum() + group.others.sum()) / total
        else:
            found, share = corrected_mean(*group), group.size / total
            value += share * found.value
            reaches += (share * (np.array([found.low, found.high]) - found.value)) ** 2
    below, above = (np.sqrt(reaches) + unsampled).tolist()
    return Corrected(value, value - below, value + above)


def reviews_to_halve(human: Array, judged: Array, others: Array) -> int | None:
    """How many more reviews would halve the interval. None if reviewing every answer would not."""
    total = len(human) + len(others)
    sizes = np.arange(len(human), total + 1, dtype=np.float64)
    trust = _trust(human, judged, others, sizes)
    of_reviews = human.var() - 2 * trust * _covariance(human, judged) + trust**2 * judged.var()
    variances = of_reviews / sizes + trust**2 * (others.var() if len(others) else 0) / np.maximum(total - sizes, 1)
    halved = np.flatnonzero(variances <= variances[0] / 4)
    return int(halved[0]) if len(halved) and variances[0] > 0 else None


def _covariance(human: Array, judged: Array) -> float:
    return float(np.mean((human - human.mean()) * (judged - judged.mean())))


def _trust(human: Array, judged: Array, others: Array, reviewed: Array) -> Array:
    """The weight that gives the least variance, were so many of the answers reviewed."""
    grades = np.concatenate([judged, others])
    if grades.std() < NO_SPREAD:
        return np.zeros(reviewed.shape)
    return np.asarray(np.clip(_covariance(human, judged) * (1 - reviewed / len(grades)) / grades.var(ddof=1), 0, 1))
