"""Two stored results side by side: model against model, or context mode against context mode."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from legal_assets.analysis.results import incomplete_results, results_of
from legal_assets.core.errors import ConfigError
from legal_assets.core.records import TaskSplit
from legal_assets.scoring.clusters import Counts, MetricFunction, item_scores
from legal_assets.scoring.counts import Protocol
from legal_assets.scoring.intervals import NO_SPREAD
from legal_assets.scoring.paired import SIGNIFICANCE, Contrast, contrast, difference, holm, weighted_mean
from legal_assets.store.partitions import Partition, Selection
from legal_assets.store.reading import query
from legal_assets.store.store import Store
from legal_assets.tasks.stored import PINNED_ITEMS, stored_items, task_of


class Side(NamedTuple):
    model: str
    # None takes every mode.
    mode: int | None = None

    def __str__(self) -> str:
        return self.model if self.mode is None else f"{self.model} in mode {self.mode}"


@dataclass(frozen=True)
class Flip:
    """An item that the two sides score differently."""

    item_id: str
    mode: int | None
    answer: str
    predicted_a: str | None
    predicted_b: str | None
    score_a: float
    score_b: float
    reply_a: str
    reply_b: str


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


@dataclass
class Comparison:
    a: Side
    b: Side
    tasks: list[Gap] = field(default_factory=list)
    totals: list[Gap] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class _Scored(NamedTuple):
    cluster: str
    reply: str
    predicted: str | None
    counts: Counts


class _Pair(NamedTuple):
    item_id: str
    mode: int | None
    a: _Scored
    b: _Scored


def compare(store: Store, a: Side, b: Side, selection: Selection, protocol: Protocol = "official") -> Comparison:
    stored, incomplete = store.all("metrics"), incomplete_results(store)
    results_a, results_b = (results_of(store, stored, side.model, selection) for side in (a, b))
    comparison, contrasts = Comparison(a, b), {}
    for side, own, others in ((a, results_a, results_b), (b, results_b, results_a)):
        if alone := sorted(own.keys() - others.keys()):
            comparison.warnings.append(f"Only {side.model} has results for {', '.join(map(str, alone))}.")
    for shared in sorted(results_a.keys() & results_b.keys()):
        sides = ((a, results_a[shared]), (b, results_b[shared]))
        pairs, left_out = _pair_up(store, sides, protocol)
        if not pairs:
            comparison.warnings.append(
                f"{shared}: {'; '.join(left_out) or 'no score in these modes or this protocol'}."
            )
            continue
        keys = dict.fromkeys(result.key for _, result in sides if result.key in incomplete)
        caveats = [*(f"the result of {key.model} is incomplete ({incomplete[key]})" for key in keys), *left_out]
        comparison.warnings += [f"{shared}: {caveat}." for caveat in caveats]
        metrics = partial(task_of(results_a[shared]).metrics, protocol=protocol)
        contrasts[shared] = _mean_of_modes(pairs, metrics)
        gap = _gap(results_a[shared].meta["leaderboard"], shared, contrasts[shared], complete=not caveats)
        items = store.rows(results_a[shared], PINNED_ITEMS, ["item_id", "answer"])
        flips = _flips(pairs, metrics, {item["item_id"]: item["answer"] for item in items})
        comparison.tasks.append(replace(gap, flips=flips))
    if not comparison.tasks:
        raise ConfigError("\n".join([f"{a} and {b} have no scored item in common.", *comparison.warnings]))
    comparison.tasks = [
        replace(gap, p_adjusted=adjusted, significant=adjusted is not None and adjusted < SIGNIFICANCE)
        for gap, adjusted in zip(comparison.tasks, holm(gap.p_value for gap in comparison.tasks), strict=True)
    ]
    comparison.totals = list(_totals(store, comparison.tasks, contrasts))
    return comparison


def _pair_up(
    store: Store, sides: Sequence[tuple[Side, Partition]], protocol: Protocol
) -> tuple[list[_Pair], list[str]]:
    """The answers that both sides gave to the same item, and what had to be left out."""
    (a, result_a), (b, result_b) = sides
    scored_a, scored_b = (_scored(store, result, side, protocol) for side, result in sides)
    shared, left_out = [key for key in scored_a if key in scored_b], []
    if result_a.meta["dataset_version"] != result_b.meta["dataset_version"]:
        # An id survives an edit of its question, so the content decides what is the same item.
        items_a, items_b = (
            {item.item_id: replace(item, source="") for item in stored_items(store, result)} for _, result in sides
        )
        edited = {item_id for item_id, _ in shared if items_a[item_id] != items_b[item_id]}
        shared = [key for key in shared if key[0] not in edited]
        left_out.append(f"the results are on different dataset versions (changed items left out: {len(edited)})")
    if len(shared) < max(len(scored_a), len(scored_b)):
        left_out.append(f"{len(shared)} answers are paired, of {len(scored_a)} by {a} and {len(scored_b)} by {b}")
    return [_Pair(*key, scored_a[key], scored_b[key]) for key in shared], left_out


def _scored(store: Store, result: Partition, side: Side, protocol: Protocol) -> dict[tuple[str, int | None], _Scored]:
    """By item and mode. A side that is one mode drops the mode, so that it pairs with any other."""
    outputs = store.rows(result, "outputs", ["item_id", "mode", "output"])
    replies = {(row["item_id"], row["mode"]): row["output"] for row in outputs}
    return {
        (row["item_id"], row["mode"] if side.mode is None else None): _Scored(
            row["cluster_id"], replies[row["item_id"], row["mode"]], row["predicted"], dict(row["counts"])
        )
        for row in store.rows(result, "scores", ["item_id", "mode", "protocol", "cluster_id", "predicted", "counts"])
        if row["protocol"] == protocol and side.mode in (None, row["mode"])
    }


def _mean_of_modes(pairs: Sequence[_Pair], metrics: MetricFunction) -> Contrast:
    by_mode = defaultdict(list)
    for pair in pairs:
        by_mode[pair.mode].append((pair.a.cluster, pair.a.counts, pair.b.counts))
    return weighted_mean([(1.0, contrast(its_pairs, metrics)) for its_pairs in by_mode.values()])


def _gap(benchmark: str, where: TaskSplit, found: Contrast, *, complete: bool) -> Gap:
    gap = difference(found)
    sizes = len(found.influences), found.items
    return Gap(benchmark, *where, found.a, found.b, gap.value, gap.low, gap.high, gap.p_value, *sizes, complete)


def _flips(pairs: Sequence[_Pair], metrics: MetricFunction, answers: Mapping[str, str]) -> list[Flip]:
    scores_a = item_scores([pair.a.counts for pair in pairs], metrics)
    scores_b = item_scores([pair.b.counts for pair in pairs], metrics)
    flips = (
        Flip(item_id, mode, answers[item_id], a.predicted, b.predicted, score_a, score_b, a.reply, b.reply)
        for (item_id, mode, a, b), score_a, score_b in zip(pairs, scores_a, scores_b, strict=True)
        if abs(score_a - score_b) > NO_SPREAD
    )
    return sorted(flips, key=lambda flip: -abs(flip.score_a - flip.score_b))


def _totals(store: Store, gaps: Sequence[Gap], contrasts: Mapping[TaskSplit, Contrast]) -> Iterator[Gap]:
    """The leaderboard's total, for each benchmark of several tasks that were all compared."""
    boards = "SELECT DISTINCT ON (benchmark, split) benchmark, split, benchmark_levels FROM datasets ORDER BY ALL"
    for board in query(store.home, boards):
        levels = {TaskSplit(each["task"], board["split"]): each["level"] for each in board["benchmark_levels"]}
        if len(levels) > 1 and levels.keys() <= contrasts.keys():
            tasks_in = Counter(levels.values())
            found = weighted_mean([(1 / tasks_in[level], contrasts[task]) for task, level in levels.items()])
            parts = [gap for gap in gaps if TaskSplit(gap.task, gap.split) in levels]
            where = TaskSplit("total", board["split"])
            total = _gap(board["benchmark"], where, found, complete=all(gap.complete for gap in parts))
            significant = total.p_value is not None and total.p_value < SIGNIFICANCE
            yield replace(total, n=sum(gap.n for gap in parts), significant=significant)
