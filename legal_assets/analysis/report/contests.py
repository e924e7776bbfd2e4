"""The paired tests of each leaderboard. They come from the code behind `compare`, so its verdicts are the same."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import fmean

from legal_assets.analysis.comparison import Comparison, Gap, Side, compare_pairs
from legal_assets.analysis.pairing import SAME_JUDGE
from legal_assets.analysis.ranking import Pair, Table, rank
from legal_assets.analysis.report.boards import TOTAL, Board, Entry
from legal_assets.core.errors import ConfigError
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
class Contest:
    board: Board
    # From the best down. Without totals, those with the most tasks come first.
    models: Sequence[Entry]
    baselines: Sequence[Entry]
    # The first model against the second, and against the first baseline, each as `compare A B` tests it.
    lead: Comparison | None
    over_baseline: Comparison | None
    # The total first, then the tasks.
    matrices: Sequence[Matrix]
    # Why some pairs of the matrices have no test.
    untested: Sequence[str]
    command: str


def contest_of(store: Store, board: Board) -> Contest:
    ordered = [entry for entry, _ in board.ranked(TOTAL) if entry.kind != "published"]
    ordered += sorted((entry for entry in board.measured if not entry.official()), key=_without_total)
    models, baselines = ([entry for entry in ordered if entry.kind == kind] for kind in ("model", "baseline"))
    selection = Selection(tasks=sorted({task for entry in ordered for task in entry.sizes}), split=board.split)
    # Each further baseline would only weaken the corrected tests between the models.
    names = [entry.model for entry in (models + baselines[:1] if models else baselines)]
    tables: list[Table] = []
    warnings: list[str] = []
    if len(names) > 1:
        with suppress(ConfigError):  # No two have an item and a judge in common.
            ranking = rank(store, names, selection, any_judges=True)
            tables, warnings = ranking.tables, ranking.warnings
    options = [word for task in selection.tasks for word in ("--task", task)]
    return Contest(
        board,
        models,
        baselines,
        duel(store, [entry.model for entry in models[:2]], selection),
        duel(store, [entry.model for entry in models[:1] + baselines[:1]], selection),
        [Matrix(table, {(pair.a, pair.b): pair for pair in table.pairs}) for table in tables],
        about_judges(warnings),
        shlex.join(["legal-assets", "compare", *names, *options, "--split", board.split]),
    )


def duel(store: Store, models: Sequence[str], selection: Selection) -> Comparison | None:
    sides = [Side(model) for model in models]
    return compare_pairs(store, sides, selection, any_judges=True)[0] if len(sides) == 2 else None


def about_judges(warnings: Sequence[str]) -> list[str]:
    return [warning for warning in warnings if warning.endswith(SAME_JUDGE)]


def mode_gains(store: Store, boards: Sequence[Board]) -> Iterator[tuple[tuple[str, str, str], Gap]]:
    """Mode 3 minus mode 1, by model, task and split."""
    for board in boards:
        for entry in board.measured:
            both = [task for task in entry.sizes if all(("official", task, mode) in entry.tasks for mode in (1, 3))]
            if both:
                sides = Side(entry.model, 3), Side(entry.model, 1)
                (found,) = compare_pairs(store, sides, Selection(tasks=both, split=board.split))
                yield from (((entry.model, gap.task, gap.split), gap) for gap in found.tasks)


def _without_total(entry: Entry) -> tuple[int, float]:
    return -len(entry.sizes), -fmean(figure.value for figure in entry.tasks.values())
