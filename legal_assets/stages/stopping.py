"""Asking a task's items in random order until a verdict is safe. Nothing is stored but the responses."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.records import Item
from legal_assets.scoring.counts import Protocol
from legal_assets.scoring.intervals import NO_SPREAD
from legal_assets.scoring.paired import SIGNIFICANCE, contrast, difference, too_few_to_test, weighted_mean
from legal_assets.scoring.stopping import FloorTest, GapTest, batches, shuffled
from legal_assets.stages.contestant import Contestant
from legal_assets.stages.model_pool import ModelPool
from legal_assets.store.partitions import Partition
from legal_assets.store.store import Store
from legal_assets.tasks.stored import stored_items

_NOTE = "early_verdicts"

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


def note_outcomes(home: Home, question: Question, task_splits: Sequence[str], outcomes: Sequence[Outcome]) -> None:
    """The latest answer to each question is kept for whoever launched the job."""
    with home.editing(_NOTE) as note:
        note[fingerprint(question, task_splits)] = [asdict(outcome) for outcome in outcomes]


def noted_outcomes(home: Home, question: Question, task_splits: Sequence[str]) -> list[Outcome]:
    return [Outcome(**fields) for fields in home.recall(_NOTE)[fingerprint(question, task_splits)]]


def ask_until_known(
    store: Store, models: ModelPool, question: Question, datasets: Sequence[Partition]
) -> Iterator[Outcome]:
    tests = len(datasets) * ((question.floor is not None) + (question.against is not None))
    for items in datasets:
        sides = [Contestant(store, models, name, items, question.protocol) for name in question.models]
        askable = {item.item_id: item for item in stored_items(store, items)}
        askable = {name: item for name, item in askable.items() if all(name in side.requests for side in sides)}
        trials: list[_Trial] = []
        if question.floor is not None:
            trials.append(_FloorTrial(sides[:1], askable, question, SIGNIFICANCE / tests))
        if question.against:
            trials.append(_GapTrial(sides, askable, question, SIGNIFICANCE / tests, len(datasets)))
        for trial in trials:
            yield (outcome := trial.run(items))
            if outcome.verdict == "failed" or (question.is_gate and not outcome.passed):
                return


class _Trial(ABC):
    """One condition on one task."""

    kind: str
    # The items in the order of asking, in the groups that the test takes as one observation.
    units: list[list[Item]]
    test: FloorTest | GapTest

    def __init__(self, sides: Sequence[Contestant], question: Question) -> None:
        self.sides, self.question = sides, question
        # Why there can be no verdict.
        self.fault = ""

    @abstractmethod
    def observe(self, unit: Sequence[Item]) -> None: ...

    @abstractmethod
    def on_all_items(self, *, betted: bool) -> int:
        """The verdict where the bets gave none."""

    def run(self, items: Partition) -> Outcome:
        everything, asked = [item for unit in self.units for item in unit], 0
        # The bets are on items' scores, so they say nothing about a pooled score such as F1.
        betting = self.sides[0].would_be_mean_of_items(everything)
        before, order = sum(side.computed for side in self.sides), list(self.sides)
        for batch in batches(self.units):
            its_items = [item for unit in batch for item in unit]
            asked += len(its_items)
            _ask_each(order, its_items)
            # The model that is loaded goes first next time.
            order.reverse()
            if any(side.fault(at_the_end=False) for side in self.sides):
                break
            if betting := betting and all(side.is_mean_of_items() for side in self.sides):
                for unit in batch:
                    self.observe(unit)
                if self.test.verdict:
                    break
        for side in self.sides:
            self.fault = self.fault or side.fault(at_the_end=True)
        found = 0 if self.fault else self.test.verdict or self.on_all_items(betted=betting)
        verdict = "failed" if self.fault else _VERDICTS[found]
        note = self.fault or (None if betting else "its score is not a mean over items, so every item was asked")
        computed = sum(side.computed for side in self.sides) - before
        return Outcome(*items.key.task_split, self.kind, verdict, asked, len(everything), computed, note)


def _ask_each(sides: Sequence[Contestant], items: Sequence[Item]) -> None:
    for side in sides:
        for other in sides:
            # Two local models may not fit at once.
            if other.backend is not side.backend and other.backend.uses_gpu and side.backend.uses_gpu:
                other.backend.close()
        side.ask(items)


class _FloorTrial(_Trial):
    kind = "min"
    test: FloorTest

    def __init__(self, sides: Sequence[Contestant], items: dict[str, Item], question: Question, level: float) -> None:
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
        self, sides: Sequence[Contestant], items: dict[str, Item], question: Question, level: float, tasks: int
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
        a, b = self.sides
        modes = (
            [(*its[name], b.by_mode[mode][name][1]) for name in its if name in b.by_mode[mode]]
            for mode, its in a.by_mode.items()
        )
        found = weighted_mean([(1.0, contrast(pairs, a.metrics)) for pairs in modes if pairs])
        gap = difference(found)
        significant = gap.p_value is not None and gap.p_value * self._tasks < SIGNIFICANCE
        if self.question.is_gate and gap.value < -NO_SPREAD and too_few_to_test(len(found.clusters), self._tasks):
            self.fault = f"a drop, and too few clusters ({len(found.clusters)}) to test it"
        return significant * (1 if gap.value > 0 else -1)
