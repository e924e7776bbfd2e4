"""What the scorers share."""

from abc import ABC, abstractmethod
from collections.abc import Set

from legal_assets.core.records import Item, Response
from legal_assets.scoring.counts import HEADLINE, Array, Score, Totals, ratio
from legal_assets.tasks.lawbench.catalog import Definition

SKIPPED = "skipped"


class Scorer(ABC):
    # The name of the metric whose mean over the rows is the score.
    metric: str

    def __init__(self, definition: Definition) -> None:
        self.definition = definition

    @abstractmethod
    def official(self, reply: str, gold: str, item: Item) -> Score: ...

    @abstractmethod
    def corrected(self, response: Response, gold: str, item: Item) -> Score: ...

    def metrics(self, totals: Totals) -> dict[str, Array]:
        value = self.value(totals)
        return {HEADLINE: 100 * value, self.metric: value, "abstention_rate": ratio(totals["unreadable"], totals["n"])}

    def value(self, totals: Totals) -> Array:
        return ratio(totals["credit"], totals["n"] - totals[SKIPPED])


def credit(value: float, predicted: str | None = None, *, abstains: bool = False) -> Score:
    return Score(predicted, {"credit": value, "unreadable": float(abstains)})


def right_or_wrong(is_right: bool, predicted: str | None) -> Score:
    counts = {"credit": float(is_right), "correct": float(is_right), "unreadable": float(predicted is None)}
    return Score(predicted, counts)


def set_f1(found: Set[str], gold: Set[str]) -> Score:
    value = 2 * len(found & gold) / (len(found) + len(gold))
    return credit(value, ";".join(sorted(found)) or None, abstains=not found)
