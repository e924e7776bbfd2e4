"""The paired tests, arranged for tables. They come from the code behind `compare`, so its verdicts are the same."""

import glob
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from legal_assets.analysis.comparison import Gap, Side, compare_pairs
from legal_assets.analysis.contests import Contest, pair_in
from legal_assets.analysis.ranking import Pair, Table
from legal_assets.analysis.report.boards import Board, title_of
from legal_assets.store.partitions import Selection
from legal_assets.store.store import Store


@dataclass(frozen=True)
class Matrix:
    table: Table
    pairs: dict[tuple[str, str], Pair]

    @property
    def models(self) -> list[str]:
        return [each.model for each in self.table.standings]


@dataclass(frozen=True)
class Differences:
    title: str
    # The total first, then the tasks.
    matrices: Sequence[Matrix]
    # The first two systems, task by task.
    lead: Sequence[Pair]
    # Why some pairs of the matrices have no test.
    untested: Sequence[str]
    command: str


def differences_of(contest: Contest) -> Differences:
    tests, leaders = contest.tests, contest.systems[:2]
    # Each task of a folder has a leaderboard, and so a matrix, of its own.
    tables = tests.totals if contest.is_folder else [*tests.totals, *tests.tasks]
    lead = (pair_in(table, *leaders) for table in tests.tasks if len(leaders) == 2 and len(tests.tasks) > 1)
    options = [word for task in contest.by_task for word in ("--task", glob.escape(task))]
    return Differences(
        title_of(f"Folder {Path(contest.name).name}" if contest.is_folder else contest.name, contest.split),
        [Matrix(table, {(pair.a, pair.b): pair for pair in table.pairs}) for table in tables],
        list(filter(None, lead)),
        tests.about_judges,
        shlex.join(["legal-assets", "compare", *contest.entrants, *options, "--split", contest.split]),
    )


def mode_gains(store: Store, boards: Sequence[Board]) -> Iterator[tuple[tuple[str, str, str], Gap]]:
    """Mode 3 minus mode 1, by model, task and split."""
    for board in boards:
        for entry in board.measured:
            both = [task for task in entry.sizes if all(("official", task, mode) in entry.tasks for mode in (1, 3))]
            if both:
                sides = Side(entry.model, 3), Side(entry.model, 1)
                (found,) = compare_pairs(store, sides, Selection(tasks=both, split=board.split))
                yield from (((entry.model, gap.task, gap.split), gap) for gap in found.tasks)
