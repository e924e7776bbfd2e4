"""Asking a task's items in random order until a verdict is safe. Nothing is stored but the responses."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from legal_assets.analysis.comparison import total_weights
from legal_assets.core.errors import ConfigError
from legal_assets.core.records import Item, TaskSplit
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.partial_result import PartialResult
from legal_assets.scoring.counts import Protocol
from legal_assets.scoring.intervals import NO_SPREAD
from legal_assets.scoring.paired import SIGNIFICANCE, Contrast, contrast, difference, too_few_to_test, weighted_mean
from legal_assets.scoring.stopping import FloorTest, GapTest, batches, shuffled
from legal_assets.store.partitions import Partition
from legal_assets.store.store import Store
from legal_assets.tasks.stored import stored_items

Verdict = Literal["higher", "lower", "undecided", "failed"]
_VERDICTS: dict[int, Verdict] = {1: "higher", -1: "lower", 0: "undecided"}


@dataclass(frozen=True)
class Question:
    model: str
    against: str | None = None
    floor: float | None = None
    # A gate ends at its first failed condition, and ends an undecided comparison with the ordinary test.
    is_gate: bool = False
    protocol: Protocol = "official"
    seed: int = 0
    # None takes those of the models' stored results.
    judges: list[str] | None = None

    @property
    def models(self) -> list[str]:
        return [self.model, *([self.against] if self.against else [])]


@dataclass(frozen=True)
class Outcome:
    """How the model stands to the floor or to the other model. It has no score: one at a chosen stop is biased."""

    task: str
    split: str
    # "min" or "against".
    kind: str
    verdict: Verdict
    asked: int
    items: int
    # The requests that were not in the cache.
    computed: int
    note: str | None = None

    @property
    def passed(self) -> bool:
        return self.verdict == "higher" or (self.verdict, self.kind) == ("undecided", "against")


def ask_until_known(
    store: Store, models: ModelPool, question: Question, datasets: Sequence[Partition]
) -> Iterator[Outcome]:
    tests = len(datasets) * ((question.floor is not None) + (question.against is not None))
    gaps: dict[TaskSplit, _GapTrial] = {}
    for items in datasets:
        judges = _stored_judges(store, items, question.models) if question.judges is None else question.judges
        sides = [PartialResult(store, models, name, items, question.protocol, judges) for name in question.models]
        askable = {item.item_id: item for item in stored_items(store, items)}
        askable = {name: item for name, item in askable.items() if all(name in side.attempts for side in sides)}
        trials: list[_Trial] = []
        if question.floor is not None:
            trials.append(_FloorTrial(sides[:1], askable, question, SIGNIFICANCE / tests))
        if question.against:
            gaps[items.key.task_split] = _GapTrial(sides, askable, question, SIGNIFICANCE / tests, len(datasets))
            trials.append(gaps[items.key.task_split])
        for trial in trials:
            yield (outcome := trial.run(items))
            if outcome.verdict == "failed" or (question.is_gate and not outcome.passed):
                return
    if question.is_gate:
        rows = (row for items in datasets for row in store.rows(items, "datasets"))
        for (benchmark, split), row in {(row["benchmark"], row["split"]): row for row in rows}.items():
            if len(weights := total_weights(row)) > 1 and weights.keys() <= gaps.keys():
                yield (outcome := _total(TaskSplit(f"total of {benchmark}", split), weights, gaps))
                if not outcome.passed:
                    return


def _stored_judges(store: Store, items: Partition, models: Sequence[str]) -> Sequence[str]:
    stored = filter(None, (store.get("grades", items.key._replace(model=model)) for model in models))
    panels = {tuple(sorted(grades.judges)) for grades in stored}
    if len(panels) > 1:
        raise ConfigError(f"The results on {items.key.task_split} have different judges. Name one with --judge.")
    return next(iter(panels), ())


def _total(name: TaskSplit, weights: Mapping[TaskSplit, float], gaps: Mapping[TaskSplit, "_GapTrial"]) -> Outcome:
    """Drops that are too small to show on any task can add up. The ordinary test of that takes every item."""
    trials = [gaps[where] for where in weights]
    size = sum(len(trial.items) for trial in trials)
    if all(trial.test.verdict > 0 for trial in trials):
        return Outcome(*name, "against", "higher", sum(trial.asked for trial in trials), size, 0)
    before, fault = sum(trial.computed for trial in trials), ""
    for trial in trials:
        trial.ask(trial.items[trial.asked :])
        if fault := trial.fault_of_sides():
            break
    found = 0
    if not fault:
        parts = [(weight, gaps[where].contrast()) for where, weight in weights.items()]
        found, fault = _ordinary_test(weighted_mean(parts), 1, is_gate=True)
    asked, computed = sum(trial.asked for trial in trials), sum(trial.computed for trial in trials) - before
    return Outcome(*name, "against", "failed" if fault else _VERDICTS[found], asked, size, computed, fault or None)


def _ordinary_test(found: Contrast, tests: int, *, is_gate: bool) -> tuple[int, str]:
    """The verdict, and why a gate can have none."""
    gap = difference(found)
    if is_gate and gap.value < -NO_SPREAD and too_few_to_test(len(found.clusters), tests):
        return 0, f"a drop, and too few clusters ({len(found.clusters)}) to test it"
    significant = gap.p_value is not None and gap.p_value * tests < SIGNIFICANCE
    return significant * (1 if gap.value > 0 else -1), ""


class _Trial(ABC):
    """One condition on one task."""

    kind: str
    # The items in the order of asking, in the groups that the test takes as one observation.
    units: list[list[Item]]
    test: FloorTest | GapTest

    def __init__(self, sides: Sequence[PartialResult], question: Question) -> None:
        self.sides, self.question = sides, question
        # Why there can be no verdict.
        self.fault = ""
        self.asked = 0
        self._order = list(sides)

    @property
    def items(self) -> list[Item]:
        return [item for unit in self.units for item in unit]

    @property
    def computed(self) -> int:
        return sum(side.computed for side in self.sides)

    def ask(self, items: Sequence[Item]) -> None:
        self.asked += len(items)
        _ask_each(self._order, items)
        # The model that is loaded goes first next time.
        self._order.reverse()

    def fault_of_sides(self) -> str:
        return next(filter(None, (side.fault(at_the_end=True) for side in self.sides)), "")

    @abstractmethod
    def observe(self, unit: Sequence[Item]) -> None: ...

    @abstractmethod
    def on_all_items(self, *, betted: bool) -> int:
        """The verdict where the bets gave none."""

    def run(self, items: Partition) -> Outcome:
        everything, before = self.items, self.computed
        # The bets are on items' scores, so they say nothing about a pooled score such as F1.
        betting = self.sides[0].would_be_mean_of_items(everything)
        for batch in batches(self.units):
            self.ask([item for unit in batch for item in unit])
            if any(side.fault(at_the_end=False) for side in self.sides):
                break
            if betting := betting and all(side.is_mean_of_items() for side in self.sides):
                for unit in batch:
                    self.observe(unit)
                if self.test.verdict:
                    break
        self.fault = self.fault_of_sides()
        found = 0 if self.fault else self.test.verdict or self.on_all_items(betted=betting)
        verdict = "failed" if self.fault else _VERDICTS[found]
        note = self.fault or (None if betting else "its score is not a mean over items, so every item was asked")
        computed = self.computed - before
        return Outcome(*items.key.task_split, self.kind, verdict, self.asked, len(everything), computed, note)


def _ask_each(sides: Sequence[PartialResult], items: Sequence[Item]) -> None:
    for side in sides:
        for other in sides:
            # Two local models may not fit at once.
            if other.backend is not side.backend and other.backend.uses_gpu and side.backend.uses_gpu:
                other.backend.close()
        side.ask(items)


class _FloorTrial(_Trial):
    kind = "min"
    test: FloorTest

    def __init__(
        self, sides: Sequence[PartialResult], items: dict[str, Item], question: Question, level: float
    ) -> None:
        super().__init__(sides, question)
        self._floor = question.floor or 0.0
        self.units = [[items[name]] for name in shuffled(items, question.seed)]
        self.test = FloorTest(level, self._floor, len(items))

    def observe(self, unit: Sequence[Item]) -> None:
        self.test.add(self.sides[0].scores[unit[0].item_id])

    def on_all_items(self, *, betted: bool) -> int:
        return 1 if self.sides[0].score() >= self._floor - NO_SPREAD else -1


class _GapTrial(_Trial):
    kind = "against"
    test: GapTest

    def __init__(
        self, sides: Sequence[PartialResult], items: dict[str, Item], question: Question, level: float, tasks: int
    ) -> None:
        super().__init__(sides, question)
        clusters = defaultdict(list)
        for item in items.values():
            clusters[item.cluster_id].append(item)
        self.units, self._tasks = [clusters[name] for name in shuffled(clusters, question.seed)], tasks
        self.test = GapTest(level, max(map(len, self.units)))

    def observe(self, unit: Sequence[Item]) -> None:
        a, b = self.sides
        self.test.add(a.scores[item.item_id] - b.scores[item.item_id] for item in unit)

    def on_all_items(self, *, betted: bool) -> int:
        # The bets have used up a comparison's error rate. A gate looks one way only, so it has half left.
        if betted and not self.question.is_gate:
            return 0
        verdict, self.fault = _ordinary_test(self.contrast(), self._tasks, is_gate=self.question.is_gate)
        return verdict

    def contrast(self) -> Contrast:
        a, b = self.sides
        modes = (
            [(*its[name], b.by_mode[mode][name][1]) for name in its if name in b.by_mode[mode]]
            for mode, its in a.by_mode.items()
        )
        return weighted_mean([(1.0, contrast(pairs, a.metrics)) for pairs in modes if pairs])
