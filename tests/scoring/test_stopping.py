"""Seeded simulations, in the batches in which items are really asked."""

import numpy as np
import pytest

from legal_assets.scoring.stopping import FloorTest, GapTest, batches, shuffled

ITEMS = 500


def gap_run(clusters):
    """The verdict, and the share of the items that were asked."""
    test, asked = GapTest(0.05, max(map(len, clusters))), 0
    for batch in batches(clusters):
        for cluster in batch:
            test.add(cluster)
            asked += len(cluster)
        if test.verdict:
            break
    return test.verdict, asked / sum(map(len, clusters))


def floor_run(scores, floor):
    test = FloorTest(0.05, floor, len(scores))
    for asked, score in enumerate(scores, 1):
        test.add(score)
        if test.verdict:
            return test.verdict, asked / len(scores)
    return 0, 1


def single_items(random, right_a, right_b):
    """The two models err independently, which gives the most disagreements and so the hardest case."""
    a, b = (100.0 * (random.permutation(ITEMS) < right * ITEMS) for right in (right_a, right_b))
    return (a - b)[:, None].tolist()


@pytest.mark.parametrize(("right_a", "right_b"), [(0.625, 0.375), (0.85, 0.6)])
def test_models_25_points_apart_are_told_apart_within_15_percent_of_the_items(right_a, right_b):
    random = np.random.default_rng(0)
    verdicts, shares = np.transpose([gap_run(single_items(random, right_a, right_b)) for _ in range(500)])
    assert np.median(shares) <= 0.15
    assert np.mean(verdicts == 1) > 0.99


def test_equal_models_seldom_end_with_a_winner():
    random = np.random.default_rng(0)
    runs = (100.0 * (random.integers(2, size=(ITEMS, 1)) - random.integers(2, size=(ITEMS, 1))) for _ in range(500))
    assert np.mean([gap_run(run.tolist())[0] != 0 for run in runs]) <= 0.05


def test_equal_models_seldom_end_with_a_winner_where_a_cluster_goes_one_way():
    random = np.random.default_rng(0)
    runs = [[[200.0 * int(random.integers(2)) - 100] * random.integers(8, 12) for _ in range(50)] for _ in range(200)]
    assert np.mean([gap_run(run)[0] != 0 for run in runs]) <= 0.05
    assert np.mean([gap_run([[item] for cluster in run for item in cluster])[0] != 0 for run in runs]) > 0.5


@pytest.mark.parametrize(("right", "truth"), [(350, 1), (349, -1)])
def test_a_score_at_the_floor_is_always_decided_and_seldom_wrongly(right, truth):
    random = np.random.default_rng(0)
    verdicts = [floor_run((100.0 * (random.permutation(ITEMS) < right)).tolist(), 70)[0] for _ in range(250)]
    assert 0 not in verdicts
    assert verdicts.count(-truth) / len(verdicts) <= 0.025


@pytest.mark.parametrize(("floor", "score", "verdict"), [(0, 0, 1), (100, 100, 1), (100, 99, -1), (50, 90, 1)])
def test_a_floor_at_either_end_of_the_scale(floor, score, verdict):
    assert floor_run([score] * 50, floor)[0] == verdict


def test_the_order_depends_on_the_seed_and_not_on_the_file():
    names = [f"q{number}" for number in range(30)]
    assert shuffled(names, 0) == shuffled(names[::-1], 0) not in (names, shuffled(names, 1))
