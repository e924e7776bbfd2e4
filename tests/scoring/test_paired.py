import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from legal_assets.scoring.counts import ratio
from legal_assets.scoring.paired import SIGNIFICANCE, contrast, difference, holm, weighted_mean
from tests.scoring import simulation


def mean_score(totals):
    return {"score": 100 * ratio(totals["points"], totals["n"])}


def paired(a, b, clusters=None):
    rows = zip(range(len(a)) if clusters is None else clusters, a, b, strict=True)
    return contrast([(str(cluster), {"points": x}, {"points": y}) for cluster, x, y in rows], mean_score)


def test_single_items_agree_with_scipys_paired_t_test():
    random = np.random.default_rng(0)
    a = random.random(60)
    b = a * 0.9 + random.random(60) * 0.08
    found, expected = difference(paired(a, b)), stats.ttest_rel(100 * a, 100 * b)
    assert (found.p_value, found.low, found.high) == pytest.approx((expected.pvalue, *expected.confidence_interval()))


def test_clusters_agree_with_cluster_robust_regression():
    random, clusters = np.random.default_rng(1), np.repeat(np.arange(20), 25)
    a, b = ((random.random(500) < random.beta(5, 5, 20)[clusters]).astype(float) for _ in "ab")
    fit = sm.OLS(100 * (a - b), np.ones(500)).fit(cov_type="cluster", cov_kwds={"groups": clusters}, use_t=True)
    found = difference(paired(a, b, clusters))
    assert (found.p_value, found.low, found.high) == pytest.approx((fit.pvalues[0], *fit.conf_int()[0]))


@pytest.mark.parametrize(("flips", "items"), [(1, 50), (3, 3), (5, 20), (6, 6), (12, 12)])
def test_few_flips_are_no_stronger_evidence_than_mcnemars_exact_test(flips, items):
    found = difference(paired([1.0] * flips + [0.0] * (items - flips), [0.0] * items))
    assert found.p_value == pytest.approx(mcnemar([[0, flips], [0, items - flips]]).pvalue)
    assert found.low < found.value <= found.high
    assert (found.low > 0) == (found.p_value < SIGNIFICANCE)


def test_identical_answers_are_no_proof_of_equal_models():
    few, many = (difference(paired([1.0, 0.0] * half, [1.0, 0.0] * half)) for half in (5, 500))
    assert (few.value, few.p_value) == (0, 1)
    assert few.low < many.low < 0 < many.high < few.high


def test_one_cluster_has_no_interval_and_no_p_value():
    found = difference(paired([1.0] * 30, [0.0] * 30, ["one case"] * 30))
    assert (found.value, found.low, found.high, found.p_value) == (100, None, None, None)


def test_the_same_answers_in_three_modes_are_not_three_times_the_evidence():
    random = np.random.default_rng(2)
    one = paired(random.random(40), random.random(40))
    assert difference(weighted_mean([(1, one)] * 3)).p_value == pytest.approx(difference(one).p_value)


def test_the_correction_agrees_with_statsmodels():
    p_values = [0.04, 0.001, 0.03, 0.6, 0.03, 0.9]
    assert holm([*p_values, None]) == pytest.approx([*multipletests(p_values, method="holm")[1], None])


def simulated(random, setting, handicap=0.0):
    sizes = setting.cluster_sizes(random)
    sides = setting.answers(random, sizes), setting.answers(random, sizes, handicap)
    return difference(contrast(list(zip(simulation.cluster_ids(0), *sides, strict=True)), simulation.accuracy))


@pytest.mark.parametrize("setting", simulation.SETTINGS.values(), ids=simulation.SETTINGS)
def test_equal_models_are_seldom_told_apart_even_over_four_tasks(setting):
    random = np.random.default_rng(0)
    p_values = np.array([simulated(random, setting).p_value for _ in range(2400)])
    assert np.mean(p_values < SIGNIFICANCE) <= 0.07
    assert np.mean([min(holm(tasks)) < SIGNIFICANCE for tasks in p_values.reshape(-1, 4)]) <= 0.07


def test_a_real_gap_is_covered_and_mostly_found():
    random = np.random.default_rng(0)
    found = [simulated(random, simulation.SETTINGS["unequal clusters"], 0.2) for _ in range(1000)]
    assert 0.92 <= np.mean([each.low <= 20 <= each.high for each in found]) <= 0.98
    assert np.mean([each.p_value < SIGNIFICANCE for each in found]) > 0.8
