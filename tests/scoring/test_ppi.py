import json

import numpy as np
import pytest

from legal_assets.scoring.ppi import Group, corrected_mean, reviews_to_halve, stratified_mean
from tests.scoring.review_simulation import JUDGES, PEOPLE, coverage


def grades(data, name, reviewed):
    table = np.genfromtxt(data / "judging" / name, delimiter=",", names=True, usecols=("judge", "human"))
    return table["human"][:reviewed], table["judge"][:reviewed], table["judge"][reviewed:]


@pytest.mark.parametrize("reviewed", [15, 30, 50, 100, 700])
def test_the_estimate_is_that_of_ppi_python_and_the_interval_nears_its(data, reviewed):
    from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

    arrays = grades(data, "graded.csv", reviewed)
    found = corrected_mean(*arrays)
    wanted = np.ravel([ppi_mean_pointestimate(*arrays), *ppi_mean_ci(*arrays, alpha=0.05)])
    assert found.value == pytest.approx(wanted[0], abs=1e-6)
    assert 0 < wanted[1] - found.low < 3 / reviewed and 0 < found.high - wanted[2] < 3 / reviewed


@pytest.mark.parametrize(
    ("reviews", "answers", "clusters"),
    [(6, 6, None), (15, 200, None), (30, 40, None), (50, 200, None), (120, 300, None), (15, 100, 5), (50, 100, 20)],
)
def test_the_interval_holds_the_peoples_mean_at_every_size(reviews, answers, clusters):
    """`python -m bench review` has the draws to judge each setting alone. Here they are pooled both ways."""
    found = np.array(
        [[coverage(people, judge, reviews, answers, clusters, 120) for judge in JUDGES] for people in PEOPLE]
    )
    covered, widths = found[..., 0], found[..., 1]
    assert min(*covered.mean(axis=0), *covered.mean(axis=1)) >= 0.93
    assert clusters or widths.mean() < 1.7 / reviews**0.5


def test_a_generous_judge_is_corrected_by_fifteen_reviews(data):
    wanted = json.loads((data / "judging" / "expected.json").read_text())["graded-legal.csv"]["first_15"]
    found = corrected_mean(*grades(data, "graded-legal.csv", 15))
    assert found.value == pytest.approx(wanted["ppi_estimate"], abs=1e-6)


def test_a_constant_judge_or_no_other_answers_leave_the_reviews_alone():
    human = np.arange(60) % 3 / 2
    for judged, others in ((np.ones(60), np.ones(9)), (human, np.array([]))):
        assert corrected_mean(human, judged, others) == pytest.approx((0.5, 0.39, 0.61), abs=0.01)


def test_reviews_that_are_all_alike_are_not_certainty():
    assert corrected_mean(np.ones(20), np.ones(20), np.ones(80)) == pytest.approx((1, 0.86, 1), abs=0.02)


def width(found):
    return found.high - found.low


def test_answers_of_one_cluster_count_as_less_than_independent():
    human = np.repeat(np.arange(20) % 2, 3).astype(float)
    arrays, clusters = (human, np.ones(60), np.array([])), [str(index // 3) for index in range(60)]
    assert width(corrected_mean(*arrays, clusters)) == pytest.approx(3**0.5 * width(corrected_mean(*arrays)), rel=0.05)


def test_the_reviews_that_are_said_to_halve_the_interval_do(data):
    first = grades(data, "graded.csv", 100)
    after = grades(data, "graded.csv", 100 + reviews_to_halve(*first))
    assert width(corrected_mean(*after)) / width(corrected_mean(*first)) == pytest.approx(0.5, abs=0.05)
    assert reviews_to_halve(*grades(data, "graded-legal.csv", 15)) is None


def test_the_interval_over_two_unequally_sampled_groups_holds_the_peoples_mean():
    random, hits, draws = np.random.default_rng(0), 0, 1000
    for _ in range(draws):
        groups = []
        for size, reviews, mean, bias in ((200, 80, 0.8, 0.0), (200, 40, 0.3, 0.2)):
            human = random.beta(4 * mean, 4 * (1 - mean), size)
            judged = np.clip(human + bias + random.normal(0, 0.15, size), 0, 1)
            groups.append(Group(human[:reviews], judged[:reviews], judged[reviews:], list(map(str, range(size)))))
        _, low, high = stratified_mean(groups)
        hits += low <= 0.55 <= high
    assert 0.93 <= hits / draws <= 0.99
