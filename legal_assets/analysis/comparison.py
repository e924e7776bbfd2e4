"""Stored results side by side: model against model, or context mode against context mode."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from math import ceil, log2
from pathlib import Path
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from legal_assets.analysis.pairing import Answers, Flip, Pairing, judged_differently, row_clusters
from legal_assets.analysis.results import TaskScore, incomplete_results, results_of, reviewed_tasks
from legal_assets.core.errors import ConfigError
from legal_assets.core.records import TaskSplit
from legal_assets.scoring.counts import Protocol
from legal_assets.scoring.independent import independent_sum, tested
from legal_assets.scoring.intervals import NO_SPREAD, Estimate
from legal_assets.scoring.paired import (
    SIGNIFICANCE,
    Contrast,
    difference,
    holm,
    least_p_value,
    too_few_to_test,
    weighted_mean,
)
from legal_assets.scoring.wording import interval_text
from legal_assets.store.partitions import Key, Selection
from legal_assets.store.reading import query
from legal_assets.store.store import Store

TOTAL = "total"
# The chance with which the further items that a gap asks for would show it, if it is as large as it looks.
POWER = 0.8
_FOLDERS = """
    SELECT folder, split, list(DISTINCT task ORDER BY task) AS tasks FROM folder_scores WHERE NOT is_total
    GROUP BY ALL ORDER BY ALL
"""


class Side(NamedTuple):
    model: str
    # None takes every mode.
    mode: int | None = None

    def __str__(self) -> str:
        return self.model if self.mode is None else f"{self.model} in mode {self.mode}"


@dataclass(frozen=True)
class Gap:
    """A minus B on one task, or on a benchmark's total."""

    benchmark: str
    task: str
    split: str
    score_a: float
    score_b: float
    difference: float
    ci_low: float | None
    ci_high: float | None
    p_value: float | None
    clusters: int
    n: int
    complete: bool
    p_adjusted: float | None = None
    significant: bool = False
    flips: Sequence[Flip] = ()
    # Whether A's score, and whether B's, is one that reviews have corrected.
    reviewed: tuple[bool, bool] = (False, False)
    # Why reviews leave it without a test.
    review_doubt: str | None = None
    # Where there is no clear difference: how many more clusters, with how many items, would probably show one.
    more_clusters: int | None = None
    more_items: int | None = None
    # The standard deviation of one cluster's difference, and the clusters on which the two differ.
    spread: float | None = None
    differing: int = 0

    def turned_round(self) -> "Gap":
        """The scores and the difference as B minus A."""
        low, high = (None if bound is None else 0.0 - bound for bound in (self.ci_high, self.ci_low))
        turned = replace(self, score_a=self.score_b, score_b=self.score_a, flips=(), reviewed=self.reviewed[::-1])
        return replace(turned, difference=0.0 - self.difference, ci_low=low, ci_high=high)

    @property
    def difference_text(self) -> str:
        return f"{self.difference:+.1f} {interval_text(self.ci_low, self.ci_high)}".strip()

    @property
    def has_too_few_clusters(self) -> bool:
        """Whether even the smallest p-value that so many clusters can give is not significant among these tests."""
        is_least = self.p_value is not None and self.p_value <= least_p_value(self.clusters)
        return too_few_to_test(self.clusters, 1) or (is_least and not self.significant)

    @property
    def verdict(self) -> str:
        if self.p_value is None:
            said = f"no test: {self.review_doubt}" if self.review_doubt else "no test with one cluster"
        elif self.significant:
            said = f"{'A' if self.difference > 0 else 'B'} is better"
        elif self.has_too_few_clusters and self.n > self.clusters:
            said = f"no clear difference: too few clusters ({self.clusters}); the interval is for these documents only"
        else:
            said = "no clear difference"
        if any(self.reviewed) and not all(self.reviewed) and self.p_value is not None:
            said += f" (only {'A' if self.reviewed[0] else 'B'} is reviewed)"
        return said if self.complete else f"{said} (incomplete)"

    @property
    def to_settle(self) -> str | None:
        """What would settle a gap that is not significant, as a phrase."""
        if self.more_clusters is None:
            return None
        if self.clusters == self.n:
            return f"about {self.more_items:,} more items"
        return f"about {self.more_clusters:,} more documents or cases ({self.more_items:,} items)"


class Total(NamedTuple):
    """A benchmark of several tasks, or a folder of tasks, with each task's weight."""

    name: str
    split: str
    weights: dict[TaskSplit, float]
    is_folder: bool = False


@dataclass
class Comparison:
    a: Side
    b: Side
    tasks: list[Gap] = field(default_factory=list)
    totals: list[Gap] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def compare(store: Store, a: Side, b: Side, selection: Selection, protocol: Protocol = "official") -> Comparison:
    (found,) = compare_pairs(store, [a, b], selection, protocol, flips=True)
    if not found.tasks:
        raise ConfigError("\n".join([f"{a} and {b} have no scored item in common.", *found.warnings]))
    # A total is one test of its own, so there is nothing to correct it for.
    found.totals = [replace(total, p_adjusted=None) for total in found.totals]
    return found


def compare_pairs(
    store: Store,
    sides: Sequence[Side],
    selection: Selection,
    protocol: Protocol = "official",
    *,
    flips: bool = False,
    any_judges: bool = False,
) -> list[Comparison]:
    """The matrix of paired differences: one comparison for each two sides, in the order of `combinations`.

    Holm's correction covers all pairs on all tasks. The pairs on one benchmark's total are a family of their own.
    Each result is read and measured once. Two results of different judges are an error, or with `any_judges` a warning
    and no test.
    """
    stored, incomplete = store.all("metrics"), incomplete_results(store)
    results = {side: results_of(store, stored, side.model, selection) for side in sides}
    reviewed = reviewed_tasks(store, protocol)
    found = [Comparison(a, b) for a, b in combinations(sides, 2)]
    contrasts: list[dict[TaskSplit, Contrast]] = [{} for _ in found]
    for each in found:
        for side, other in ((each.a, each.b), (each.b, each.a)):
            if alone := sorted(results[side].keys() - results[other].keys()):
                each.warnings.append(f"Only {side.model} has results for {', '.join(map(str, alone))}.")
    for where, count in sorted(Counter(where for side in sides for where in results[side]).items()):
        having = [side for side in results if count > 1 and where in results[side]]
        answers = {side: Answers(store, results[side][where], protocol, side.mode) for side in having}
        for each, its_contrasts in zip(found, contrasts, strict=True):
            if each.a not in answers or each.b not in answers:
                continue
            if any_judges and (cause := judged_differently(results[each.a][where], results[each.b][where])):
                each.warnings.append(cause)
            else:
                pairing = Pairing.of(answers[each.a], answers[each.b])
                if contrast := _add_task(each, where, pairing, incomplete, flips):
                    its_contrasts[where] = contrast
                    a, b = (reviewed.get(Key(*where, side.model)) for side in (each.a, each.b))
                    if a and b:
                        each.tasks[-1] = _after_reviews(each.tasks[-1], a, b)
    _correct([(each.tasks, index) for each in found for index in range(len(each.tasks))])
    for benchmark, split, weights, is_folder in totals(store):
        family = []
        is_tested = is_folder and any(weights.keys() <= each.keys() for each in contrasts)
        names = row_clusters(store, list(weights)) if is_tested else {}
        for each, its_contrasts in zip(found, contrasts, strict=True):
            if weights.keys() <= its_contrasts.keys():
                parts = [gap for gap in each.tasks if (gap.task, gap.split) in weights]
                renamed = {where: _renamed(its_contrasts[where], names.get(where, {})) for where in weights}
                contrast = weighted_mean([(weight, renamed[where]) for where, weight in weights.items()])
                total = _gap(benchmark, TaskSplit(TOTAL, split), contrast, complete=all(gap.complete for gap in parts))
                if any(any(gap.reviewed) or gap.review_doubt for gap in parts):
                    total = _total_after_reviews(total, [(weights[TaskSplit(gap.task, split)], gap) for gap in parts])
                family.append((each.totals, len(each.totals)))
                each.totals.append(replace(total, n=sum(gap.n for gap in parts)))
        _correct(family)
    return found


def _renamed(contrast: Contrast, names: Mapping[str, str]) -> Contrast:
    return replace(contrast, clusters=np.array([names.get(each, each) for each in contrast.clusters.tolist()]))


def totals(store: Store) -> Iterator[Total]:
    """As in the tables `leaderboard` and `folder_scores`. A folder has its own name, or its path if two share that."""
    boards = "SELECT DISTINCT ON (benchmark, split) benchmark, split, benchmark_levels FROM datasets ORDER BY ALL"
    names = Counter[str]()
    for board in query(store.home, boards):
        if len(weights := total_weights(board)) > 1:
            names[board["benchmark"]] = 1
            yield Total(board["benchmark"], board["split"], weights)
    folders = query(store.home, _FOLDERS)
    names.update(Path(folder).name for folder in {row["folder"] for row in folders})
    for row in folders:
        name = Path(row["folder"]).name
        weights = {TaskSplit(task, row["split"]): 1.0 for task in row["tasks"]}
        yield Total(name if names[name] == 1 else row["folder"], row["split"], weights, is_folder=True)


def total_weights(dataset: Mapping[str, Any]) -> dict[TaskSplit, float]:
    """Each task's weight in the total to which this row of `datasets` belongs."""
    levels = {TaskSplit(each["task"], dataset["split"]): each["level"] for each in dataset["benchmark_levels"]}
    tasks_in = Counter(levels.values())
    return {task: 1 / tasks_in[level] for task, level in levels.items()}


def _add_task(
    comparison: Comparison, where: TaskSplit, pairing: Pairing, incomplete: Mapping[Key, str], flips: bool
) -> Contrast | None:
    left_out, paired = [], len(pairing.shared)
    size_a, size_b = len(pairing.a.position), len(pairing.b.position)
    if pairing.edited is not None:
        left_out.append(f"the results are on different dataset versions (changed items left out: {pairing.edited})")
    if pairing.mismatched:
        left_out.append(f"{pairing.mismatched} imported outputs in the same place are not known to answer one question")
    if paired < max(size_a, size_b):
        left_out.append(f"{paired} answers are paired, of {size_a} by {comparison.a} and {size_b} by {comparison.b}")
    if not paired:
        comparison.warnings.append(f"{where}: {'; '.join(left_out) or 'no score in these modes or this protocol'}.")
        return None
    keys = dict.fromkeys(side.result.key for side in (pairing.a, pairing.b) if side.result.key in incomplete)
    caveats = [*(f"the result of {key.model} is incomplete ({incomplete[key]})" for key in keys), *left_out]
    comparison.warnings += [f"{where}: {caveat}." for caveat in caveats]
    contrast = pairing.contrast()
    gap = _gap(pairing.a.result.dataset.leaderboard, where, contrast, complete=not caveats)
    comparison.tasks.append(replace(gap, flips=pairing.flips()) if flips else gap)
    return contrast


def _gap(benchmark: str, where: TaskSplit, found: Contrast, *, complete: bool) -> Gap:
    gap = difference(found)
    sizes = len(found.influences), found.items
    made = Gap(benchmark, *where, found.a, found.b, gap.value, gap.low, gap.high, gap.p_value, *sizes, complete)
    spread = None if gap.p_value is None else float(sizes[0] * found.influences @ found.influences) ** 0.5
    return replace(made, spread=spread, differing=int(found.differing.sum()))


def _after_reviews(gap: Gap, a: TaskScore, b: TaskScore) -> Gap:
    """A review is of a sample, so reviewed scores cannot be paired item by item."""
    doubt = a.review_doubt or b.review_doubt
    if not (a.is_reviewed or b.is_reviewed or doubt):
        return gap
    found = independent_sum([(1.0, a.estimate), (-1.0, b.estimate)])
    # The flips are the judge's.
    gap = replace(gap, flips=(), reviewed=(a.is_reviewed, b.is_reviewed))
    return _retested(gap, a.estimate.value, found, doubt)


def _total_after_reviews(total: Gap, parts: Sequence[tuple[float, Gap]]) -> Gap:
    whole = sum(weight for weight, _ in parts)
    found = independent_sum(
        [(weight / whole, Estimate(gap.difference, gap.ci_low, gap.ci_high)) for weight, gap in parts]
    )
    a, b = (any(gap.reviewed[side] for _, gap in parts) for side in (0, 1))
    doubt = next(filter(None, (gap.review_doubt for _, gap in parts)), None)
    score_a = sum(weight * gap.score_a for weight, gap in parts) / whole
    return _retested(replace(total, reviewed=(a, b)), score_a, found, doubt)


def _retested(gap: Gap, score_a: float, found: Estimate, doubt: str | None) -> Gap:
    test = tested(Estimate(found.value) if doubt else found)
    gap = replace(gap, score_a=score_a, score_b=score_a - test.value, difference=test.value, review_doubt=doubt)
    return replace(gap, ci_low=test.low, ci_high=test.high, p_value=test.p_value, spread=None)


def _correct(family: Sequence[tuple[list[Gap], int]]) -> None:
    """Apply Holm's correction to these gaps, each given as its list and its index there."""
    for (gaps, index), adjusted in zip(family, holm(gaps[index].p_value for gaps, index in family), strict=True):
        significant = adjusted is not None and adjusted < SIGNIFICANCE
        gaps[index] = gap = replace(gaps[index], p_adjusted=adjusted, significant=significant)
        if not significant and (more := more_clusters(gap, len(family))):
            gaps[index] = replace(gap, more_clusters=more, more_items=ceil(more * gap.n / gap.clusters))


def more_clusters(gap: Gap, tests: int) -> int | None:
    """How many more would show a gap of this size with the chance `POWER`, among so many tests."""
    if gap.spread is None or abs(gap.difference) < NO_SPREAD:
        return None
    level, normal = SIGNIFICANCE / tests, NormalDist()
    critical = normal.inv_cdf(1 - level / 2)
    # The second term is Guenther's allowance for Student's t.
    needed = ((critical + normal.inv_cdf(POWER)) * gap.spread / gap.difference) ** 2 + critical**2 / 2
    # No test is significant until enough clusters differ, however alike their differences are.
    return max(1, ceil(max(needed, (2 - log2(level)) * gap.clusters / max(1, gap.differing))) - gap.clusters)
