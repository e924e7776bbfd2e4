"""The conditions that a model's stored results must meet to pass a gate."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from legal_assets.analysis.baseline import DECIMALS, TaskScores
from legal_assets.analysis.comparison import Gap, Side, compare_pairs, totals
from legal_assets.analysis.results import incomplete_results, lacking_only_a_judge, results_of
from legal_assets.core.errors import ConfigError, unknown_name
from legal_assets.core.records import TaskSplit
from legal_assets.core.regexes import lazy_regex
from legal_assets.models.own.replies import some_of
from legal_assets.scoring.counts import HEADLINE, Protocol
from legal_assets.scoring.intervals import NO_SPREAD
from legal_assets.scoring.paired import too_few_to_test
from legal_assets.scoring.wording import p_value_text, score_beside
from legal_assets.store.partitions import Key, Partition, Selection
from legal_assets.store.reading import query
from legal_assets.store.store import Store

_REVIEWED = "score_reviewed"
_OPERATORS = {"<=": operator.le, ">=": operator.ge, "==": operator.eq, "<": operator.lt, ">": operator.gt}
_REQUIREMENT = lazy_regex(r"\s*([^<>=!\s][^<>=!]*?)\s*(<=|>=|==?|<|>)\s*(-?(?:\d+\.?\d*|\.\d+))\s*")
_ROUNDING = 1.5 * 10**-DECIMALS
_TASK_SCORES = """
    SELECT task, split, avg(value) AS score, max(review_doubt) AS review_doubt
    FROM task_scores WHERE (model, protocol) = (?, ?) GROUP BY ALL
"""
_TOTALS = (
    "SELECT benchmark, split, score FROM leaderboard WHERE (model, protocol, level) = (?, ?, 'total') AND NOT published"
)


class Requirement(NamedTuple):
    metric: str
    relation: str
    limit: float

    @classmethod
    def parse(cls, text: str) -> "Requirement":
        if not (found := _REQUIREMENT.fullmatch(text)):
            raise ConfigError(
                f"--require takes a metric, one of {' '.join(_OPERATORS)} and a number, "
                f"in quotes as in 'recall_at_10>=0.8', not {text!r}."
            )
        parsed = cls(found[1], "==" if found[2] == "=" else found[2], float(found[3]))
        if parsed.metric in (HEADLINE, _REVIEWED):
            check_scale(parsed.limit, f"--require {parsed.metric}")
        return parsed

    def holds_for(self, value: float) -> bool:
        return bool(
            _OPERATORS[self.relation](self.limit if abs(value - self.limit) <= NO_SPREAD else value, self.limit)
        )


def check_scale(score: float, option: str) -> None:
    if not 0 <= score <= 100:
        raise ConfigError(f"{option} takes a score from 0 to 100, not {score!r}.")
    if 0 < score <= 1:
        raise ConfigError(f"Scores run from 0 to 100, so {option} cannot be {score:g}. Did you mean {100 * score:g}?")


@dataclass(frozen=True)
class Criteria:
    """What a gate asks for, besides results that are complete and current."""

    floor: float | None = None
    # True applies the floor to each benchmark's total and each folder's mean.
    total: bool = False
    requirements: Sequence[Requirement] = ()
    against: str | None = None
    baseline: Mapping[TaskSplit, TaskScores] | None = None
    # Over all tasks. Unset, a baseline allows none, and another model any number.
    max_newly_wrong: int | None = None

    @property
    def needs_the_score(self) -> bool:
        """False where only other metrics are required, such as the count of altered quotations."""
        metrics = {each.metric for each in self.requirements}
        is_compared = self.floor is not None or self.against is not None or self.baseline is not None
        return is_compared or not metrics or bool(metrics & {HEADLINE, _REVIEWED})


@dataclass(frozen=True)
class Condition:
    # "complete", "min", "require", "against" or "baseline".
    kind: str
    task: str
    split: str
    passed: bool
    detail: str


@dataclass(frozen=True)
class NewlyWrong:
    """An item that scores less than it did. `kind` says where: in the "baseline", or with the model "against"."""

    kind: str
    task: str
    split: str
    item_id: str
    before: float
    after: float


@dataclass
class Gate:
    model: str
    conditions: list[Condition] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    newly_wrong: list[NewlyWrong] = field(default_factory=list)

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
    store: Store, model: str, stale: Mapping[Key, str], selection: Selection, protocol: Protocol, criteria: Criteria
) -> Gate:
    """`stale` holds each result that is not known to be current, with the reason."""
    stored, found, against = store.all("metrics"), Gate(model), criteria.against
    own = results_of(store, stored, model, selection)
    other = results_of(store, stored, against, selection) if against else {}
    saved = {where: each for where, each in (criteria.baseline or {}).items() if selection.includes(Key(*where))}
    excused = set() if criteria.needs_the_score else lacking_only_a_judge(store)
    faults = {key: f"incomplete ({why})" for key, why in incomplete_results(store).items() if key not in excused}
    faults |= {key: f"stale ({why})" for key, why in stale.items()}
    due = {key.task_split for key in stale if key.model == model and selection.includes(key)}
    for where in sorted({*own, *other, *saved, *due}):
        named = [model, *([against] if against and where in other else [])]
        said = [f"the result of {name} is {faults[Key(*where, name)]}" for name in named if Key(*where, name) in faults]
        said = said if where in own else [f"{model} has no result"]
        found.conditions.append(Condition("complete", *where, not said, "; ".join(said) or "complete and current"))
    ranked = {(row["task"], row["split"]): row for row in query(store.home, _TASK_SCORES, [model, protocol])}
    scores = {where: ranked.get(where, {}) for where in own}
    doubted = {where: doubt for where, row in scores.items() if (doubt := row.get("review_doubt"))}
    found.conditions += [Condition("complete", *where, False, doubt) for where, doubt in doubted.items()]
    metrics = {where: _metrics(store, own[where], protocol, row.get("score")) for where, row in scores.items()}
    if criteria.floor is not None and criteria.total:
        of_totals = _total_scores(store, model, own, protocol)
        found.conditions += [_floor(where, score, criteria.floor) for where, score in of_totals.items()]
    elif criteria.floor is not None:
        for where, row in scores.items():
            note = " (corrected by reviews)" if _REVIEWED in metrics[where] else ""
            found.conditions.append(_floor(where, row.get("score"), criteria.floor, note))
    found.conditions += [_meets(where, its, each) for each in criteria.requirements for where, its in metrics.items()]
    if against:
        if alone := sorted(own.keys() - other.keys()):
            found.warnings.append(f"{against} has no result to compare with on {', '.join(map(str, alone))}.")
        (compared,) = compare_pairs(store, [Side(model), Side(against)], selection, protocol)
        found.conditions += [_no_drop(gap.task, gap, against, compared.tasks) for gap in compared.tasks]
        found.conditions += [_no_drop(f"total of {gap.benchmark}", gap, against, [gap]) for gap in compared.totals]
        unpaired = (own.keys() & other.keys()) - {(gap.task, gap.split) for gap in compared.tasks}
        cause = f"no scored item in common with {against}"
        unpaired = unpaired if own.keys() & other.keys() else set(own)
        found.conditions += [Condition("against", *where, False, cause) for where in sorted(unpaired)]
    if against or criteria.baseline is not None:
        now = {where: TaskScores.of(store, result, protocol) for where, result in own.items()}
        if against:
            theirs = {where: TaskScores.of(store, result, protocol) for where, result in other.items() if where in own}
            _add_newly_wrong(found, "against", theirs, now, criteria.max_newly_wrong)
        if criteria.baseline is not None:
            for where, its in now.items():
                causes = _baseline_faults(saved.get(where), its)
                found.conditions += [Condition("baseline", *where, False, cause) for cause in causes]
            _add_newly_wrong(found, "baseline", saved, now, criteria.max_newly_wrong or 0)
    return found


def _metrics(store: Store, result: Partition, protocol: Protocol, score: float | None) -> dict[str, list[float]]:
    """Each metric's value in each mode. The score is the one value by which the task is ranked."""
    values: dict[str, list[float]] = {}
    for row in store.rows(result, "metrics", ["protocol", "metric", "value"]):
        if row["protocol"] == protocol and row["value"] is not None:
            values.setdefault(row["metric"], []).append(row["value"])
    return values if score is None else values | {HEADLINE: [score]}


def _meets(where: TaskSplit, metrics: Mapping[str, list[float]], wanted: Requirement) -> Condition:
    name, relation, limit = wanted
    if name not in metrics:
        return Condition("require", *where, False, f"the result lacks it: {unknown_name('metric', name, metrics)}")
    if relation in (">", ">=") and 0 < limit < 1 < max(metrics[name]):
        raise ConfigError(
            f"{name} is {max(metrics[name]):g} on {where}, so its scale is not 0 to 1 as {limit:g} implies."
        )
    missed = [value for value in metrics[name] if not wanted.holds_for(value)]
    shown = ", ".join(f"{value:.10g}" for value in missed) or ", ".join(f"{value:.4g}" for value in metrics[name])
    return Condition("require", *where, not missed, f"{name} is {shown}, and must be {relation} {limit:g}")


def _baseline_faults(before: TaskScores | None, now: TaskScores) -> Iterator[str]:
    again = "If that is meant, save the baseline again"
    if before is None:
        yield f"the baseline has no such task. {again}"
        return
    if before.judges != now.judges:
        first, second = (", ".join(each.judges) or "no judge" for each in (before, now))
        yield f"the baseline was graded by {first}, and this result by {second}. {again}"
    differing = {
        "not in the baseline": [name for name in now.items if name not in before.items],
        "only in the baseline": [name for name in before.items if name not in now.items],
        "edited": [name for name, item in now.items.items() if before.items.get(name, item).hash != item.hash],
    }
    if said := [f"{kind}: {some_of(names)}" for kind, names in differing.items() if names]:
        yield f"the items differ from the baseline's ({'; '.join(said)}). {again}"
    elif now.score < before.score - _ROUNDING and not _fallen(before, now):
        # In an F1, a false alarm on an item with nothing to find lowers no item's own score.
        yield f"the score fell from {before.score:g} to {now.score:g}, although no single item scores less"


def _fallen(before: TaskScores, now: TaskScores) -> list[tuple[str, float, float]]:
    pairs = ((name, before.items[name], item) for name, item in now.items.items() if name in before.items)
    return [
        (name, old.score, new.score)
        for name, old, new in pairs
        if old.hash == new.hash and new.score < old.score - _ROUNDING
    ]


def _add_newly_wrong(
    found: Gate,
    kind: str,
    before: Mapping[TaskSplit, TaskScores],
    now: Mapping[TaskSplit, TaskScores],
    most: int | None,
) -> None:
    fallen = {where: _fallen(before[where], now[where]) for where in sorted(before.keys() & now.keys())}
    in_all = sum(map(len, fallen.values()))
    for where, its in fallen.items():
        found.newly_wrong += [NewlyWrong(kind, where.task, where.split, *each) for each in its]
        if its or most is not None:
            said = f"{len(its)} of {len(now[where].items)} items are newly wrong"
            said += f", {in_all} on all tasks" if its and in_all > len(its) else ""
            said += f", with at most {most} allowed" if most is not None else ""
            said += f": {some_of([name for name, *_ in its])}" if its else ""
            said = f"{before[where].score:.1f} to {now[where].score:.1f}; {said}"
            found.conditions.append(Condition(kind, *where, not its or most is None or in_all <= most, said))


def _total_scores(
    store: Store, model: str, own: Mapping[TaskSplit, Partition], protocol: Protocol
) -> dict[TaskSplit, float | None]:
    scores = {(row["benchmark"], row["split"]): row["score"] for row in query(store.home, _TOTALS, [model, protocol])}
    boards = dict.fromkeys((result.dataset.leaderboard, where.split) for where, result in own.items())
    found = {}
    # A folder's mean stands for its tasks. A task with no result leaves it without one.
    for folder in (each for each in totals(store) if each.is_folder and own.keys() & each.weights.keys()):
        parts = [score for where in folder.weights if (score := scores.get(where)) is not None]
        is_whole = len(parts) == len(folder.weights)
        found[TaskSplit(f"total of {folder.name}", folder.split)] = sum(parts) / len(parts) if is_whole else None
        boards = {board: None for board in boards if board not in folder.weights}
    return found | {TaskSplit(f"total of {board}", split): scores.get((board, split)) for board, split in boards}


def _floor(where: TaskSplit, score: float | None, floor: float, note: str = "") -> Condition:
    if score is None:
        return Condition("min", *where, False, "there is no score, because tasks or answers are missing")
    passed = score >= floor - NO_SPREAD
    relation = "at least" if passed else "below"
    return Condition("min", *where, passed, f"{score_beside(score, floor)}{note} is {relation} {floor:g}")


def _no_drop(name: str, gap: Gap, against: str, family: Sequence[Gap]) -> Condition:
    seen = f"{gap.difference_text} against {against}, p {p_value_text(gap.p_adjusted)}"
    lower = gap.difference < -NO_SPREAD
    if lower and gap.significant:
        return Condition("against", name, gap.split, False, f"a significant drop: {seen}")
    if gap.review_doubt:
        return Condition("against", name, gap.split, False, f"no test: {gap.review_doubt}")
    # No drop, however large, is significant on so few clusters, so passing would say nothing.
    if lower and too_few_to_test(gap.clusters, len(family)):
        return Condition(
            "against", name, gap.split, False, f"a drop, and too few clusters ({gap.clusters}) to test it: {seen}"
        )
    return Condition("against", name, gap.split, True, f"no significant drop: {seen}")
