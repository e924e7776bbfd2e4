"""Scorers: measures of an answer beside its task's own. One may ask a judge."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from legal_assets.core.home import Home
from legal_assets.core.records import Item, Response, Solver
from legal_assets.scoring.counts import Array, Totals


@dataclass(frozen=True, slots=True)
class Grade:
    """A judge's verdict on an answer, or on one criterion for it. It is a row of the table `grades`."""

    # None leaves the answer ungraded, and the result is then not complete.
    value: float | None
    reason: str = ""
    criterion: str | None = None
    weight: float | None = None
    # The judge's replies that it was read from. If it has no value, the next run asks for the last one again.
    replies: Sequence[Response] = ()
    # The engine fills this in.
    judge: str = ""


@dataclass(frozen=True, slots=True)
class Grades:
    """What the judges made of one answer."""

    # Those that this scorer's `grade` returned, for one judge after another.
    own: Sequence[Grade] = ()
    # The grade against the reference or rubric, at most 1. None in a result without a judge.
    overall: float | None = None


class Scorer(ABC):
    name: str
    # Changes whenever a method could give another result.
    version: str

    def use_home(self, home: Home) -> None:  # noqa: B027 (few scorers need it)
        """Called before `counts` and `details`. The files of `ItemSet.indexes` are in `home.indexes`."""

    def grade(self, item: Item, response: Response) -> Solver[Sequence[Grade]]:
        """Yield requests to the run's judge, and get its replies. Without a judge, such a scorer is left out."""
        yield from ()
        return ()

    @property
    def asks_judge(self) -> bool:
        return type(self).grade is not Scorer.grade

    @abstractmethod
    def counts(self, item: Item, response: Response, grades: Grades) -> Mapping[str, float]:
        """They are added to the task's own, so their names must differ from those."""

    @abstractmethod
    def metrics(self, totals: Totals) -> Mapping[str, Array]:
        """A metric named `score` takes the place of the task's headline."""

    def details(self, item: Item, response: Response, grades: Grades) -> Iterator[tuple[str, dict[str, Any]]]:
        """Rows for further tables, each with its table's name."""
        return iter(())
