"""A task's own score together with those of its scorers."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.home import Home
from legal_assets.core.records import Item, Response
from legal_assets.scoring.counts import Array, Protocol, Score, Totals
from legal_assets.tasks.base import Task
from legal_assets.tasks.judge import Judge
from legal_assets.tasks.scorers import Grade, Grades, Scorer

# One answer's grades, by the name of the scorer that asked for them.
GradesByScorer = Mapping[str, Sequence[Grade]]


class Scorecard:
    def __init__(self, task: Task, *, judged: bool) -> None:
        self.task = task
        self._judge = Judge(task.marking) if judged and task.takes_judge else None
        others = [scorer for scorer in task.scorers if judged or not scorer.asks_judge]
        self._scorers: list[Scorer] = [self._judge, *others] if self._judge else others

    def use_home(self, home: Home) -> None:
        for scorer in self._scorers:
            scorer.use_home(home)

    @property
    def version(self) -> str:
        """The same with and without a judge, whose version is part of the grades."""
        return "+".join([self.task.scorer_version, *(f"{each.name}:{each.version}" for each in self.task.scorers)])

    def may_confirm(self, version: str) -> bool:
        """Whether a result of that version stays in place if it scores the same."""
        own = (self.task.scorer_version, *self.task.earlier_scorer_versions)
        return any(version == each or version.startswith(f"{each}+") for each in own)

    @property
    def graders(self) -> list[Scorer]:
        return [scorer for scorer in self._scorers if scorer.asks_judge]

    def overall(self, item: Item, grades: GradesByScorer) -> float | None:
        return self._judge.overall(item, grades.get(Judge.name, ())) if self._judge else None

    def score(self, item: Item, response: Response, protocol: Protocol, grades: GradesByScorer) -> Score | None:
        """An ungraded answer is left out."""
        own = self.task.score(item, response, protocol)
        if own is None or not self._scorers:
            return own
        overall = self.overall(item, grades)
        if (self._judge and overall is None) or any(each.value is None for its in grades.values() for each in its):
            return None
        counts = dict(own.counts)
        for scorer in self._scorers:
            its = scorer.counts(item, response, Grades(grades.get(scorer.name, ()), overall))
            if taken := its.keys() & counts.keys():
                cause = f"gives the count {min(taken)!r}, which the task {self.task.name} has already"
                raise LegalAssetsError(f"The scorer {scorer.name} {cause}. Rename one of them.")
            counts |= its
        return Score(own.predicted, counts, own.value if overall is None else 100 * overall)

    def metrics(self, totals: Totals, protocol: Protocol) -> Mapping[str, Array]:
        found = dict(self.task.metrics(totals, protocol))
        for scorer in self._scorers:
            found |= scorer.metrics(totals)
        return found

    def details(self, item: Item, response: Response, grades: GradesByScorer) -> Iterator[tuple[str, dict[str, Any]]]:
        yield from self.task.details(item, response)
        overall = self.overall(item, grades)
        for scorer in self._scorers:
            yield from scorer.details(item, response, Grades(grades.get(scorer.name, ()), overall))
