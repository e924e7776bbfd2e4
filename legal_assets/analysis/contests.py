"""The models on each leaderboard and in each folder of tasks, with their scores and paired tests."""

import glob
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any

from legal_assets.analysis.pairing import SAME_JUDGE
from legal_assets.analysis.ranking import Pair, Table, rank
from legal_assets.core.errors import ConfigError
from legal_assets.store.partitions import Key, Selection
from legal_assets.store.reading import connect, fetch_rows
from legal_assets.store.store import Store
from legal_assets.tasks.registry import benchmarks

_USUAL_SPLITS = ("test", "published", "imported")
_TASK_SCORES = """
    SELECT benchmark, model, task, split, avg(value) AS score, avg(ci_low) AS ci_low, avg(ci_high) AS ci_high,
           bool_and(s.complete) AS complete, max(reviews) IS NOT NULL AS reviewed
    FROM task_scores s JOIN results USING (model, task, split) WHERE protocol = 'official' GROUP BY ALL ORDER BY ALL
"""
_WITHOUT_SCORES = "SELECT model, task, split FROM results ANTI JOIN task_scores USING (model, task, split) ORDER BY ALL"
_TOTALS = "FROM leaderboard WHERE (protocol, level) = ('official', 'total') AND NOT published AND score IS NOT NULL"
_FOLDERS = "FROM folder_scores WHERE protocol = 'official' AND score IS NOT NULL ORDER BY folder, split"


def is_baseline(model: str) -> bool:
    return model.startswith("baseline:")


@dataclass(frozen=True)
class Score:
    model: str
    value: float
    low: float | None
    high: float | None
    complete: bool
    reviewed: bool


@dataclass(frozen=True)
class Contest:
    """A leaderboard, or a folder whose tasks are each a leaderboard."""

    store: Store
    # The benchmark, or the folder's path.
    name: str
    split: str
    # Each from the best down, with incomplete results last.
    totals: Sequence[Score]
    by_task: Mapping[str, Sequence[Score]]
    is_folder: bool = False
    # The models that were run and have no score on some task, as when all their requests failed.
    failed: Sequence[str] = ()

    @cached_property
    def _models(self) -> list[str]:
        """From the best down. Of those without a total, the ones with the most tasks come first."""
        values = defaultdict(list)
        for score in (score for scores in self.by_task.values() for score in scores):
            values[score.model].append(score.value)
        others = sorted(values, key=lambda model: (-len(values[model]), -fmean(values[model]), model))
        return list(dict.fromkeys([*(score.model for score in self.totals), *others]))

    @property
    def systems(self) -> list[str]:
        return [model for model in self._models if not is_baseline(model)]

    @property
    def entrants(self) -> list[str]:
        """With each matter's best baseline. Further ones would only weaken the corrected tests between the systems."""
        baselines = [model for model in self._models if is_baseline(model)]
        best = dict.fromkeys(matter.baseline.model for matter in self.matters() if matter.baseline)
        return self.systems + (list(best) or baselines[:1]) if self.systems else baselines

    @cached_property
    def tests(self) -> "PairedTests":
        """As `compare` makes them for the entrants on these tasks."""
        if len(self.entrants) < 2:
            return PairedTests()
        selection = Selection(tasks=[glob.escape(task) for task in self.by_task], split=self.split)
        try:
            ranking = rank(self.store, self.entrants, selection, any_judges=True)
        except ConfigError as error:  # No two have an item and a judge in common.
            return PairedTests(warnings=str(error).splitlines())
        return PairedTests(ranking.totals, ranking.tasks, ranking.warnings, ranking.repeats)

    @property
    def has_total(self) -> bool:
        """Whether the systems can be set against each other by their totals."""
        with_total = sum(not is_baseline(score.model) for score in self.totals)
        return bool(self.totals) and with_total >= min(2, len(self.systems))

    def matters(self) -> list["Matter"]:
        return [Matter(self, None)] if self.has_total else [Matter(self, task) for task in self.by_task]


@dataclass(frozen=True)
class PairedTests:
    totals: Sequence[Table] = ()
    tasks: Sequence[Table] = ()
    warnings: Sequence[str] = ()
    # The models, with those together that differ only in their seed.
    repeats: Sequence[Sequence[str]] = ()

    @property
    def about_judges(self) -> list[str]:
        """Why some pairs have no test."""
        return [warning for warning in self.warnings if warning.endswith(SAME_JUDGE)]


@dataclass(frozen=True)
class Matter:
    """What one choice is made on: a contest's total, or one of its tasks where there is no total."""

    contest: Contest
    task: str | None

    @property
    def tasks(self) -> list[str]:
        return [self.task] if self.task else list(self.contest.by_task)

    @property
    def title(self) -> str:
        contest = self.contest
        if contest.is_folder:
            name = f"{Path(contest.name).name} (the mean of {len(self.tasks)} tasks)"
        else:
            name = self.task or (contest.name in benchmarks() and benchmarks()[contest.name].title) or contest.name
        return name if contest.split in _USUAL_SPLITS else f"{name}, split {contest.split}"

    @property
    def scores(self) -> Sequence[Score]:
        return self.contest.by_task[self.task] if self.task else self.contest.totals

    @property
    def baseline(self) -> Score | None:
        return next((score for score in self.scores if is_baseline(score.model)), None)

    @property
    def table(self) -> Table | None:
        tests, names = self.contest.tests, (self.contest.name, Path(self.contest.name).name)
        if len(self.tasks) == 1:
            return next((table for table in tests.tasks if table.task == self.tasks[0]), None)
        return next((table for table in tests.totals if table.benchmark in names), None)


def pair_in(table: Table | None, a: str, b: str) -> Pair | None:
    """A minus B."""
    for pair in table.pairs if table else ():
        if (pair.a, pair.b) == (a, b):
            return pair
        if (pair.b, pair.a) == (a, b):
            return replace(Pair(**vars(pair.turned_round())), a=a, b=b)
    return None


def read_contests(store: Store, selection: Selection) -> list[Contest]:
    """The folders, then the leaderboards. A total counts only where all its tasks are selected."""
    with connect(store.home.database) as connection:
        results, totals, in_folders = (fetch_rows(connection, sql) for sql in (_TASK_SCORES, _TOTALS, _FOLDERS))
        failed = [key for row in fetch_rows(connection, _WITHOUT_SCORES) if selection.includes(key := Key(**row))]
    selected = [row for row in results if selection.includes(Key(row["task"], row["split"], row["model"]))]
    found = []
    for (folder, split), rows in _grouped(in_folders, "folder", "split").items():
        tasks = {row["task"] for row in rows if not row["is_total"]}
        own = [row for row in selected if row["split"] == split and row["task"] in tasks]
        if {row["task"] for row in own} == tasks and len(tasks) > 1:
            found.append(_contest(store, folder, own, [row for row in rows if row["is_total"]], is_folder=True))
    everything, totals_of = _grouped(results, "benchmark", "split"), _grouped(totals, "benchmark", "split")
    for board, rows in sorted(_grouped(selected, "benchmark", "split").items()):
        is_whole = {row["task"] for row in rows} == {row["task"] for row in everything[board]}
        found.append(_contest(store, board[0], rows, totals_of[board] if is_whole else []))
    return [
        replace(each, failed=[key.model for key in failed if key.split == each.split and key.task in each.by_task])
        for each in found
    ]


def main_matters(contests: Sequence[Contest]) -> list[Matter]:
    """A folder stands for its tasks. Baselines alone count only where no system was run."""
    folders = [each for each in contests if each.is_folder and each.has_total]
    covered = {(task, each.split) for each in folders for task in each.by_task}
    boards = [each for each in contests if not each.is_folder and (min(each.by_task), each.split) not in covered]
    matters = [matter for each in (*folders, *boards) for matter in each.matters()]
    return [each for each in matters if not all(is_baseline(score.model) for score in each.scores)] or matters


_Rows = Sequence[Mapping[str, Any]]


def _grouped(rows: _Rows, *columns: str) -> dict[tuple[str, ...], list[Mapping[str, Any]]]:
    found = defaultdict(list)
    for row in rows:
        found[tuple(row[name] for name in columns)].append(row)
    return found


def _contest(store: Store, name: str, results: _Rows, totals: _Rows, *, is_folder: bool = False) -> Contest:
    reviewed = {model: any(row["reviewed"] for row in rows) for (model,), rows in _grouped(results, "model").items()}
    own = ({**row, "reviewed": reviewed[row["model"]]} for row in totals if row["model"] in reviewed)
    by_task = {task: _in_order(rows) for (task,), rows in sorted(_grouped(results, "task").items())}
    return Contest(store, name, results[0]["split"], _in_order(own), by_task, is_folder)


def _in_order(rows: Iterable[Mapping[str, Any]]) -> list[Score]:
    columns = ("model", "score", "ci_low", "ci_high", "complete", "reviewed")
    scores = (Score(*(row[name] for name in columns)) for row in rows)
    return sorted(scores, key=lambda score: (not score.complete, -round(score.value, 9), score.model))
