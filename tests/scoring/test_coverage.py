"""Seeded simulations of how often 95% intervals cover the truth, for sampled results and for levels and totals."""

from dataclasses import dataclass

import duckdb
import numpy as np
import pytest

from legal_assets.core.bundled import SQL
from legal_assets.scoring.counts import ratio
from legal_assets.scoring.intervals import estimate
from legal_assets.scoring.samples import mean_counts
from legal_assets.store.schema import build_table, tables
from tests.scoring import simulation

TRIALS = 1200


def accuracy(totals):
    return {"score": 100 * ratio(totals["correct"], totals["n"])}


def chances(random, truth, likeness, count):
    """Each one's chance of a right answer. `likeness` is the correlation between two of its answers."""
    strength = 1 / likeness - 1
    return random.beta(truth * strength, (1 - truth) * strength, count)


def sampled_coverage(truth, likeness, items, samples, trials=TRIALS):
    random, covered = np.random.default_rng(0), 0
    for trial in range(trials):
        right = random.random((items, samples)) < chances(random, truth, likeness, items)[:, None]
        counts = [
            (f"{trial}.{item}", mean_counts([{"correct": hit} for hit in hits]))
            for item, hits in enumerate(right.tolist())
        ]
        found = estimate(counts, accuracy, sampled=True)["score"]
        covered += found.low <= 100 * truth <= found.high
    return covered / trials


# The true score, the likeness of an item's samples, the items, and the samples of each.
SAMPLED = {
    "samples that mostly agree": (0.6, 0.8, 40, 5),
    "samples that vary": (0.5, 0.1, 40, 5),
    "a high score": (0.9, 0.4, 60, 8),
    "a high score on few items": (0.9, 0.2, 20, 5),
}


@pytest.mark.parametrize("setting", SAMPLED.values(), ids=SAMPLED)
def test_intervals_of_sampled_results_cover_the_truth(setting):
    assert 0.93 <= sampled_coverage(*setting) <= 0.97


@dataclass(frozen=True)
class Board:
    # By level, the true score of each task.
    levels: dict[str, tuple[float, ...]]
    clusters: int
    cluster_size: int
    # True where all tasks ask about the same cases, so that a hard case is hard in each.
    shared: bool

    @property
    def truths(self):
        levels = {level: 100 * np.mean(tasks) for level, tasks in self.levels.items()}
        return levels | {"total": np.mean(list(levels.values()))}

    def tasks(self, random, trial):
        """Each task's name and estimate."""
        hardness = random.uniform(-1, 1, self.clusters)
        for level, truths in self.levels.items():
            for number, truth in enumerate(truths):
                task = f"{level}{number}"
                own = hardness if self.shared else random.uniform(-1, 1, self.clusters)
                sizes = np.ceil(self.cluster_size * random.uniform(0.3, 1, self.clusters)).astype(int)
                right = random.binomial(sizes, truth + own * 0.6 * min(truth, 1 - truth))
                counts = (
                    (f"{trial}.{'' if self.shared else task}.{index}", {"correct": hits, "size": size})
                    for index, (hits, size) in enumerate(zip(right.tolist(), sizes.tolist(), strict=True))
                )
                yield task, estimate(counts, simulation.accuracy)["score"]


BOARDS = {
    "15 cases in every task": Board({"a": (0.4, 0.6), "b": (0.7,)}, 15, 30, shared=True),
    "tasks of 40 single items": Board({"a": (0.3, 0.8), "b": (0.55, 0.6)}, 40, 1, shared=False),
    "tasks of 15 cases each": Board({"a": (0.5, 0.85), "b": (0.3,)}, 15, 20, shared=False),
}


def leaderboard_coverage(board, trials=TRIALS):
    """By level, from the product's own SQL. Each trial is one model."""
    random, rows = np.random.default_rng(0), {"metrics": [], "resamples": [], "results": []}
    for trial in range(trials):
        for task, found in board.tasks(random, trial):
            key = {"model": str(trial), "task": task, "split": "test"}
            interval = {"value": found.value, "ci_low": found.low, "ci_high": found.high}
            rows["metrics"].append(key | interval | {"protocol": "official", "metric": "score"})
            rows["resamples"].append(key | {"protocol": "official", "deviations": found.deviations})
            rows["results"].append(key | {"benchmark": "invented"})
    levels = [
        {"level": level, "task": f"{level}{n}"} for level, tasks in board.levels.items() for n in range(len(tasks))
    ]
    rows["datasets"] = [{"benchmark": "invented", "benchmark_levels": levels}]
    with duckdb.connect() as connection:
        for name in tables():
            connection.from_arrow(build_table(name, rows.get(name, []))).create(name)
        connection.execute("ALTER TABLE results ADD COLUMN IF NOT EXISTS stale_reason VARCHAR")
        connection.execute("CREATE VIEW task_scores AS SELECT *, NULL::INT AS reviews, '' AS review_doubt FROM metrics")
        connection.execute((SQL / "derived" / "20_leaderboard.sql").read_text(encoding="utf-8"))
        covered = "SELECT avg(($1 BETWEEN ci_low AND ci_high)::INTEGER) FROM leaderboard WHERE level = $2"
        return {
            level: connection.execute(covered, [truth, level]).fetchone()[0] for level, truth in board.truths.items()
        }


@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_intervals_of_levels_and_totals_cover_the_truth(board):
    coverage = leaderboard_coverage(board)
    assert all(0.93 <= share <= 0.97 for share in coverage.values()), coverage
