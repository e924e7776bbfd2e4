"""A judge's mean grade, corrected by a person's grades of a random sample: prediction-powered inference (PPI++).

The method is that of Angelopoulos, Duchi and Zrnic, arXiv:2311.01453.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from legal_assets.scoring.counts import Array
from legal_assets.scoring.intervals import NO_SPREAD, unseen_share

# With fewer reviews there is no interval.
FEWEST_REVIEWS = 15
# With fewer, the interval misses too often, and comes with a warning.
ENOUGH_REVIEWS = 50
# If a larger share of the answers is in groups with too few reviews, there is no corrected mean.
_MOST_UNSAMPLED = 0.05


@dataclass(frozen=True, slots=True)
class Corrected:
    value: float
    # Half the width of the 95% interval, if there is one.
    margin: float | None
    # How far the judge's grades are relied on, from 0 to 1. The paper calls it lambda.
    trust: float


def corrected_mean(human: Array, judged: Array, others: Array, clusters: Sequence[str] | None = None) -> Corrected:
    """`human` and `judged` grade the same answers, and `others` holds the judge's grades of all the rest.

    `clusters` names each answer's cluster, first for the reviewed answers and then for the rest.
    """
    from scipy.special import ndtri

    reviewed, rest = len(human), len(others)
    trust = float(_trust(human, judged, others, np.array(reviewed)))
    residuals = human - trust * judged
    value, influences = residuals.mean(), (residuals - residuals.mean()) / reviewed
    if rest:
        value += trust * others.mean()
        influences = np.concatenate([influences, trust * (others - others.mean()) / rest])
    # Reviews that are all alike show no spread, which is not certainty.
    if reviewed < FEWEST_REVIEWS or human.std() < NO_SPREAD:
        return Corrected(float(value), None, trust)
    variance = np.sum(influences**2)
    if clusters is not None:
        sums = np.bincount(np.unique(np.array(clusters), return_inverse=True)[1], influences)
        # A few clusters can agree by chance, so they only ever widen the interval.
        variance = max(variance, np.sum(sums**2))
    return Corrected(float(value), float(ndtri(0.975) * np.sqrt(variance)), trust)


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


def stratified_mean(groups: Sequence[Group]) -> tuple[float, float] | None:
    """The value and margin from a `corrected_mean` of each group. None if too many answers are unsampled.

    An unsampled answer counts with the judge's grade, and the margin allows for that grade being wholly wrong.
    """
    from scipy.special import ndtri, stdtrit

    total = sum(group.size for group in groups)
    if (unsampled := sum(group.unsampled for group in groups) / total) > _MOST_UNSAMPLED:
        return None
    value = variance = 0.0
    for group in groups:
        if len(group.human) < FEWEST_REVIEWS:
            value += float(group.human.sum() + group.others.sum()) / total
        else:
            found, share = corrected_mean(*group), group.size / total
            value += share * found.value
            # A group can have few reviews, so its margin is widened from the normal quantile to Student's.
            widening = float(stdtrit(len(group.human) - 1, 0.975) / ndtri(0.975))
            variance += (share * (found.margin * widening if found.margin else unseen_share(len(group.human)))) ** 2
    return value, variance**0.5 + unsampled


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
