"""What an open answer is graded against, and how the verdicts on it add up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

# met: all of the weight or none. share: any part of it. times: the weight once for each occurrence.
Scale = Literal["met", "share", "times"]


@dataclass(frozen=True, slots=True)
class Criterion:
    text: str
    # Negative for a fault.
    weight: float = 1.0
    scale: Scale = "met"


@dataclass(frozen=True, slots=True)
class Marking:
    question: str
    reference: str = ""
    # Where there are any, the answer is graded by them and not by the reference.
    criteria: tuple[Criterion, ...] = ()
    # The facts, documents or earlier turns that came with the question.
    material: str = ""
    # The item's weight in the task's score, such as the points of an exam question.
    weight: float = 1.0
    # The names of the attachments whose text is in `material`, and what it holds besides them.
    attachments: tuple[str, ...] = ()
    besides_attachments: str = ""
    # True where the right reply is that the question has no answer. `reference` then says so.
    has_no_answer: bool = False

    @property
    def parts(self) -> Sequence[Criterion | None]:
        """One for each request to a judge. None stands for the comparison with the reference."""
        return self.criteria or (None,)

    @property
    def most_points(self) -> float:
        return sum(each.weight for each in self.criteria if each.weight > 0)

    @property
    def lowest_grade(self) -> float:
        """The grade of an answer that has each fault once and no merit."""
        return sum(each.weight for each in self.criteria if each.weight < 0) / (self.most_points or 1)

    @property
    def ideal_answer(self) -> str:
        return self.reference or "\n".join(each.text for each in self.criteria if each.weight > 0)

    def total(self, verdicts: Sequence[float]) -> float:
        """The answer's grade from one judge's verdict on each part. It is at most 1, and faults can take it below 0."""
        if not self.criteria:
            return verdicts[0]
        return (
            sum(each.weight * verdict for each, verdict in zip(self.criteria, verdicts, strict=True)) / self.most_points
        )
