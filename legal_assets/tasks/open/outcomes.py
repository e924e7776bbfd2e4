"""The scorer that tells declining from being wrong, and an invented answer from one that is rightly absent."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from legal_assets.core.records import Item, Response
from legal_assets.scoring.counts import Array, Totals, share
from legal_assets.scoring.declining import declines
from legal_assets.scoring.judging.marking import Marking
from legal_assets.scoring.reasoning import without_reasoning
from legal_assets.tasks.open import versions
from legal_assets.tasks.scorers import Grades, Scorer

LEAST_RIGHT_GRADE = 0.5
# Each outcome, and the count of which its rate is a share.
_SHARE_OF = {
    "right": "graded_with_answer",
    "wrong": "graded_with_answer",
    "missed": "with_answer",
    "invented": "without_answer",
    "rightly_absent": "without_answer",
}


class Outcomes(Scorer):
    name = "outcomes"
    version = versions.SCORER.value

    def __init__(self, marking: Callable[[Item], Marking]) -> None:
        self._marking = marking

    def counts(self, item: Item, response: Response, grades: Grades) -> Mapping[str, float]:
        wholes = ["without_answer"] if self._marking(item).has_no_answer else ["with_answer"]
        if wholes == ["with_answer"] and grades.overall is not None:
            wholes.append("graded_with_answer")
        return dict.fromkeys(filter(None, [*wholes, self._outcome(item, response, grades)]), 1.0)

    def metrics(self, totals: Totals) -> Mapping[str, Array]:
        found: dict[str, Array] = {}
        for name, of in _SHARE_OF.items():
            found |= share(f"{name}_rate", totals[name], totals[of]) if of in totals else {}
        return found

    def details(self, item: Item, response: Response, grades: Grades) -> Iterator[tuple[str, dict[str, Any]]]:
        outcome = self._outcome(item, response, grades)
        row = {"has_answer": not self._marking(item).has_no_answer, "outcome": outcome and outcome.replace("_", " ")}
        yield "answer_outcomes", row

    def _outcome(self, item: Item, response: Response, grades: Grades) -> str | None:
        """None where only a judge could tell right from wrong."""
        marking, declined = self._marking(item), declines(without_reasoning(response.output))
        is_right = None if grades.overall is None else grades.overall >= LEAST_RIGHT_GRADE
        if marking.has_no_answer:
            return "rightly_absent" if (declined if is_right is None else is_right) else "invented"
        if is_right is None:
            return "missed" if declined and not declines(marking.ideal_answer) else None
        return "right" if is_right else "missed" if declined else "wrong"
