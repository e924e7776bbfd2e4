import json

import numpy as np
import pytest

from legal_assets.scoring.ppi import Group, corrected_mean, reviews_to_halve, stratified_mean


def grades(data, name, reviewed):
    table = np.genfromtxt(data / "judging" / name, delimiter=",", names=True, usecols=("judge", "human"))
    return table["human"][:reviewed], table["judge"][:reviewed], table["judge"][reviewed:]


@pytest.mark.parametrize("reviewed", [15, 30, 50, 100, 700])
def test_the_estimate_and_interval_are_those_of_ppi_python(data, reviewed):
    from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

    arrays = grades(data, "graded.csv", reviewed)
    found = corrected_mean(*arrays)
    wanted = np.ravel([ppi_mean_pointestimate(*arrays), *ppi_mean_ci(*arrays, alpha=0.05)])
    assert [found.value, found.value - found.margin, found.value + found.margin] == pytest.approx(wanted, abs=1e-6)


def test_a_generous_judge_is_corrected_by_fifteen_reviews(data):
    wanted = json.loads((data / "judging" / "expected.json").read_text())["graded-legal.csv"]["first_15"]
    found = corrected_mean(*grades(data, "graded-legal.csv", 15))
    assert (found.value, found.trust) == pytest.approx((wanted["ppi_estimate"], wanted["ppi_lambda"]), abs=1e-6)
    assert [found.value - found.margin, found.value + found.margin] == pytest.approx(wanted["ppi_interval"], abs=1e-6)


def test_a_constant_judge_or_no_other_answers_leave_the_reviews_alone():
    human = np.arange(60) % 3 / 2
    for judged, others in ((np.ones(60), np.ones(9)), (human, np.array([]))):
        found = corrected_mean(human, judged, others)
        assert (found.value, found.margin) == pytest.approx((0.5, 1.959964 * human.std() / 60**0.5))


def test_too_few_or_equal_reviews_give_no_interval(data):
    human, judged, others = grades(data, "graded.csv", 60)
    assert corrected_mean(human[:14], judged[:14], others).margin is None
    assert corrected_mean(np.ones(60), judged, others).margin is None


def test_answers_of_one_cluster_count_as_less_than_independent():
    human = np.repeat(np.arange(20) % 2, 3).astype(float)
    arrays, clusters = (human, np.ones(60), np.array([])), [str(index // 3) for index in range(60)]
    assert corrected_mean(*arrays, clusters).margin == pytest.approx(3**0.5 * corrected_mean(*arrays).margin)


def test_the_reviews_that_are_said_to_halve_the_interval_do(data):
    first = grades(data, "graded.csv", 100)
    after = grades(data, "graded.csv", 100 + reviews_to_halve(*first))
    assert corrected_mean(*after).margin / corrected_mean(*first).margin == pytest.approx(0.5, abs=0.05)
    assert reviews_to_halve(*grades(data, "graded-legal.csv", 15)) is None


def test_the_interval_over_two_unequally_sampled_groups_holds_the_peoples_mean():
    random, hits, draws = np.random.default_rng(0), 0, 5000
    for _ in range(draws):
        groups = []
        for size, reviews, mean, bias in ((200, 80, 0.8, 0.0), (200, 40, 0.3, 0.2)):
            human = random.beta(4 * mean, 4 * (1 - mean), size)
            judged = np.clip(human + bias + random.normal(0, 0.15, size), 0, 1)
            groups.append(Group(human[:reviews], judged[:reviews], judged[reviews:], list(map(str, range(size)))))
        value, margin = stratified_mean(groups)
        hits += abs(value - 0.55) <= margin
    assert 0.93 <= hits / draws <= 0.97
