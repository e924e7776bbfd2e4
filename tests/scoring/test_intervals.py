import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from legal_assets.scoring.clusters import item_scores
from legal_assets.scoring.counts import ratio
from legal_assets.scoring.intervals import estimate
from tests.scoring import simulation


def accuracy(clusters, correct):
    counts = [(str(cluster), {"correct": float(value)}) for cluster, value in zip(clusters, correct, strict=True)]
    return estimate(counts, lambda totals: {"accuracy": ratio(totals["correct"], totals["n"])})["accuracy"]


def span_f1(totals):
    return {"score": 100 * ratio(2 * totals["tp"], 2 * totals["tp"] + totals["fp"] + totals["fn"])}


def test_one_cluster_has_no_interval():
    found = accuracy("aaaa", [1, 0, 1, 1])
    assert (found.value, found.low, found.high) == (0.75, None, None)


@pytest.mark.parametrize("right", [0, 3, 6])
def test_clusters_that_score_alike_get_wilsons_interval(right):
    found = accuracy("abcabc", [1] * right + [0] * (6 - right))
    wilson = stats.binomtest(right, 6).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(wilson)


def test_the_interval_agrees_with_cluster_robust_regression():
    random = np.random.default_rng(1)
    clusters = np.repeat(np.arange(20), 40)
    correct = (random.random(800) < random.beta(5, 5, 20)[clusters]).astype(float)
    fit = sm.OLS(correct, np.ones(800)).fit(cov_type="cluster", cov_kwds={"groups": clusters}, use_t=True)
    found = accuracy(clusters, correct)
    assert [found.low, found.high] == pytest.approx(fit.conf_int()[0], abs=0.005)


def test_the_interval_of_f1_agrees_with_scipys_bootstrap():
    random = np.random.default_rng(2)
    tp, fp, fn = (random.poisson(mean, 400).astype(float) for mean in (6, 2, 3))
    counts = [(f"document {index}", {"tp": tp[index], "fp": fp[index], "fn": fn[index]}) for index in range(400)]
    found = estimate(counts, span_f1)["score"]

    def statistic(tp, fp, fn, axis):
        return 200 * tp.sum(axis) / (2 * tp + fp + fn).sum(axis)

    expected = stats.bootstrap((tp, fp, fn), statistic, paired=True, n_resamples=4000, rng=3).confidence_interval
    assert (found.low, found.high) == pytest.approx(expected, abs=0.15)


def test_the_order_of_the_items_changes_nothing():
    clusters, correct = "aabbbcdd", [1, 0, 1, 1, 0, 0, 1, 1]
    forward, backward = accuracy(clusters, correct), accuracy(clusters[::-1], correct[::-1])
    assert (forward.low, forward.high) == (backward.low, backward.high)


@pytest.mark.parametrize("setting", simulation.SETTINGS.values(), ids=simulation.SETTINGS)
def test_intervals_cover_the_truth_with_20_clusters(setting):
    random, trials, covered = np.random.default_rng(0), 1500, 0
    for trial in range(trials):
        counts = setting.answers(random, setting.cluster_sizes(random))
        found = estimate(zip(simulation.cluster_ids(trial), counts, strict=True), simulation.accuracy)["score"]
        covered += found.low <= 100 * setting.truth <= found.high
    assert 0.92 <= covered / trials <= 0.98


def test_an_item_is_scored_as_if_it_were_the_whole_task():
    assert item_scores([{"tp": 1, "fn": 2}, {"tp": 4}, {}], span_f1) == [50, 100, 0]
