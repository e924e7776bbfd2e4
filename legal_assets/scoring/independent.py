"""Sums and differences of scores of which only the intervals are known, such as reviewed scores.

The intervals are combined by the method of variance estimates recovery (Zou and Donner, 2008), as in
sql/derived/25_folder_scores.sql. Two models tend to fail on the same items, so a difference errs on the wide side.
"""

from collections.abc import Sequence
from math import hypot
from statistics import NormalDist

from legal_assets.scoring.intervals import NO_SPREAD, Estimate
from legal_assets.scoring.paired import SIGNIFICANCE, Difference


def independent_sum(parts: Sequence[tuple[float, Estimate]]) -> Estimate:
    """Each part comes with its weight, which may be negative."""
    value = sum(weight * part.value for weight, part in parts)
    reaches = []
    for weight, part in parts:
        if part.low is None or part.high is None:
            return Estimate(value)
        reaches.append(sorted(weight * (end - part.value) for end in (part.low, part.high)))
    below, above = (hypot(*side) for side in zip(*reaches, strict=True))
    return Estimate(value, value - below, value + above)


def tested(gap: Estimate) -> Difference:
    """With the p-value that is below 0.05 just when the interval leaves out zero."""
    if gap.low is None or gap.high is None:
        return Difference(gap.value)
    normal, margin = NormalDist(), gap.value - gap.low if gap.value > 0 else gap.high - gap.value
    p_value = 2 * normal.cdf(normal.inv_cdf(SIGNIFICANCE / 2) * abs(gap.value) / max(margin, NO_SPREAD))
    return Difference(gap.value, gap.low, gap.high, p_value)
