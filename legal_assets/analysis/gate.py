"""The conditions that a model's stored results must meet to pass a gate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from legal_assets.analysis.comparison import Gap, Side, compare_pairs
from legal_assets.analysis.results import incomplete_results, results_of
from legal_assets.core.records import TaskSplit
from legal_assets.scoring.counts import HEADLINE, Protocol
from legal_assets.scoring.intervals import NO_SPREAD
from legal_assets.scoring.paired import too_few_to_test
from legal_assets.scoring.wording import p_value_text, score_beside
from legal_assets.store.partitions import Key, Partition, Selection
from legal_assets.store.reading import query
from legal_assets.store.store import Store

_TASK_SCORES = (
    "SELECT task, split, avg(value) AS score FROM metrics WHERE (model, protocol, metric) = (?, ?, ?) GROUP BY ALL"
)
_TOTALS = (
    "SELECT benchmark, split, score FROM leaderboard WHERE (model, protocol, level) = (?, ?, 'total') AND NOT published"
)


@dataclass(frozen=True)
class Condition:
    # "complete", "min" or "against".
    kind: str
    task: str
    split: str
    passed: bool
    detail: str


@dataclass
class Gate:
    model: str
    conditions: list[Condition] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return bool(self.conditions) and not self.failures

    @property
    def failures(self) -> list[Condition]:
        return [each for each in self.conditions if not each.passed]

    @property
    def exit_status(self) -> int:
        return int(not self.passed)

    def __bool__(self) -> bool:
        """So that `assert gate(...)` can fail."""
        return self.passed


def check(
    store: Store,
    model: str,
    stale: Mapping[Key, str],
    unchecked: Mapping[Key, str],
    selection: Selection,
    protocol: Protocol,
    *,
    floor: float | None,
    against: str | None,
    total: bool,
) -> Gate:
    """`stale` holds each result that the planner would make or make again, with the reason.

    `unchecked` holds those whose code could not be checked. They pass with a warning.
    """
    stored, found = store.all("metrics"), Gate(model)
    own = results_of(store, stored, model, selection)
    other = results_of(store, stored, against, selection) if against else {}
    faults = {key: f"incomplete ({why})" for key, why in incomplete_results(store).items()}
    faults |= {key: f"stale ({why})" for key, why in stale.items()}
    due = {key.task_split for key in stale if key.model == model and selection.includes(key)}
    for where in sorted({*own, *other, *due}):
        named = [model, *([against] if against and where in other else [])]
        said = [f"the result of {name} is {faults[Key(*where, name)]}" for name in named if Key(*where, name) in faults]
        said = said if where in own else [f"{model} has no result"]
        sound = "complete, but not known to be current" if Key(*where, model) in unchecked else "complete and current"
        found.conditions.append(Condition("complete", *where, not said, "; ".join(said) or sound))
    # The other model often stands for earlier code, so a change to it needs no warning.
    found.warnings += dict.fromkeys(unchecked[each.key] for each in own.values() if each.key in unchecked)
    if floor is not None:
        scores = _total_scores(store, model, own, protocol) if total else _task_scores(store, model, own, protocol)
        found.conditions += [_floor(where, score, floor) for where, score in scores.items()]
    if against:
        if alone := sorted(own.keys() - other.keys()):
            found.warnings.append(f"{against} has no result to compare with on {', '.join(map(str, alone))}.")
        (compared,) = compare_pairs(store, [Side(model), Side(against)], selection, protocol)
        found.conditions += [_no_drop(gap.task, gap, against, compared.tasks) for gap in compared.tasks]
        found.conditions += [_no_drop(f"total of {gap.benchmark}", gap, against, [gap]) for gap in compared.totals]
        unpaired = (own.keys() & other.keys()) - {(gap.task, gap.split) for gap in compared.tasks}
        cause = f"no scored item in common with {against}"
        found.conditions += [Condition("against", *where, False, cause) for where in sorted(unpaired)]
    return found


def _task_scores(
    store: Store, model: str, own: Mapping[TaskSplit, Partition], protocol: Protocol
) -> dict[TaskSplit, float | None]:
    rows = query(store.home, _TASK_SCORES, [model, protocol, HEADLINE])
    scores = {(row["task"], row["split"]): row["score"] for row in rows}
    return {where: scores.get(where) for where in own}


def _total_scores(
    store: Store, model: str, own: Mapping[TaskSplit, Partition], protocol: Protocol
) -> dict[TaskSplit, float | None]:
    scores = {(row["benchmark"], row["split"]): row["score"] for row in query(store.home, _TOTALS, [model, protocol])}
    boards = dict.fromkeys((result.meta["leaderboard"], where.split) for where, result in own.items())
    return {TaskSplit(f"total of {board}", split): scores.get((board, split)) for board, split in boards}


def _floor(where: TaskSplit, score: float | None, floor: float) -> Condition:
    if score is None:
        return Condition("min", *where, False, "there is no score, because tasks or answers are missing")
    passed = score >= floor - NO_SPREAD
    relation = "at least" if passed else "below"
    return Condition("min", *where, passed, f"{score_beside(score, floor)} is {relation} {floor:g}")


def _no_drop(name: str, gap: Gap, against: str, family: Sequence[Gap]) -> Condition:
    seen = f"{gap.difference_text} against {against}, p {p_value_text(gap.p_adjusted)}"
    lower = gap.difference < -NO_SPREAD
    if lower and gap.significant:
        return Condition("against", name, gap.split, False, f"a significant drop: {seen}")
    # No drop, however large, is significant on so few clusters, so passing would say nothing.
    if lower and too_few_to_test(gap.clusters, len(family)):
        return Condition(
            "against", name, gap.split, False, f"a drop, and too few clusters ({gap.clusters}) to test it: {seen}"
        )
    return Condition("against", name, gap.split, True, f"no significant drop: {seen}")
