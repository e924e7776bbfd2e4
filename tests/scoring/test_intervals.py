import numpy as np
import pytest
import statsmodels.api as sm

from legal_assets.scoring.counts import ratio
from legal_assets.scoring.intervals import estimate


def accuracy(clusters, correct):
    counts = [(str(cluster), {"correct": float(value)}) for cluster, value in zip(clusters, correct, strict=True)]
    return estimate(counts, lambda totals: {"accuracy": ratio(totals["correct"], totals["n"])})["accuracy"]


def test_one_cluster_has_no_interval():
    found = accuracy("aaaa", [1, 0, 1, 1])
    assert (found.value, found.low, found.high) == (0.75, None, None)


def test_a_perfect_score_has_an_interval_with_width():
    found = accuracy("aabbcc", [1] * 6)
    assert found.low == pytest.approx(0.6097, abs=1e-4)
    assert found.high == pytest.approx(1)


def test_the_interval_agrees_with_cluster_robust_regression():
    random = np.random.default_rng(1)
    clusters = np.repeat(np.arange(20), 40)
    correct = (random.random(800) < random.beta(5, 5, 20)[clusters]).astype(float)
    fit = sm.OLS(correct, np.ones(800)).fit(cov_type="cluster", cov_kwds={"groups": clusters}, use_t=True)
    found = accuracy(clusters, correct)
    assert [found.low, found.high] == pytest.approx(fit.conf_int()[0], abs=0.005)
