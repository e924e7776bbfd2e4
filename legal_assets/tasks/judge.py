"""The scorer whose judge grades an open answer against its reference or rubric. That grade becomes the score."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean

import numpy as np

from legal_assets.core import versions
from legal_assets.core.records import Form, Item, Method, Request, Response, Solver
from legal_assets.scoring.clusters import SIZE
from legal_assets.scoring.counts import HEADLINE, Array, Totals, ratio
from legal_assets.scoring.declining import only_declines
from legal_assets.scoring.judging.marking import Criterion, Marking
from legal_assets.scoring.judging.prompts import ATTEMPTS, judge_prompt
from legal_assets.scoring.judging.verdicts import Verdict, read_verdict, verdict_schema
from legal_assets.scoring.reasoning import without_reasoning
from legal_assets.scoring.rouge import tokenize
from legal_assets.tasks.scorers import Grade, Grades, Scorer

_BUDGET = 512
# For a judge that ran out of tokens while reasoning. More tokens do not help one that is only verbose.
_BUDGET_FOR_THINKING = 4096
_EMPTY = Verdict(0.0, "The answer is empty, so no judge was asked.")


class Judge(Scorer):
    name = "judge"
    version = versions.GRADING.value

    def __init__(self, marking: Callable[[Item], Marking], *, asks_about_empty_answers: bool = False) -> None:
        self._marking, self._asks_about_empty_answers = marking, asks_about_empty_answers

    def grade(self, item: Item, response: Response) -> Solver[Sequence[Grade]]:
        marking, answer = self._marking(item), without_reasoning(response.output).strip()
        if marking.has_no_answer and only_declines(answer):
            return [Grade(1.0, "The question has no answer, and the reply gives none, so no judge was asked.")]
        parts = marking.parts
        verdicts, heard = [_EMPTY] * len(parts), [list[Response]() for _ in parts]
        # An empty answer has no merit, but it can have a fault such as an omission.
        waiting = [
            index
            for index, criterion in enumerate(parts)
            if answer or self._asks_about_empty_answers or (criterion and criterion.weight <= 0)
        ]
        for _ in range(ATTEMPTS):
            replies = yield [_request(item, marking, answer, parts[index], heard[index]) for index in waiting]
            for index, reply in zip(waiting, replies, strict=True):
                heard[index].append(reply)
                verdicts[index] = read_verdict(reply, criterion.scale if (criterion := parts[index]) else None, answer)
            # Other words do not help where the prompt is too long.
            waiting = [index for index in waiting if verdicts[index].grade is None and not heard[index][-1].truncated]
        return [
            Grade(verdict.grade, verdict.reason, part.text if part else None, part.weight if part else None, replies)
            for part, verdict, replies in zip(parts, verdicts, heard, strict=True)
        ]

    def overall(self, item: Item, grades: Iterable[Grade]) -> float | None:
        """The mean of the judges' totals. One missing verdict leaves the whole answer ungraded."""
        by_judge = defaultdict(list)
        for grade in grades:
            if grade.value is None:
                return None
            by_judge[grade.judge].append(grade.value)
        return fmean(map(self._marking(item).total, by_judge.values())) if by_judge else None

    def counts(self, item: Item, response: Response, grades: Grades) -> Mapping[str, float]:
        marking, grade = self._marking(item), grades.overall or 0.0
        words = len(tokenize(without_reasoning(response.output).strip()))
        counts = {"points": marking.weight * grade, SIZE: marking.weight, "words": words}
        if marking.criteria:
            lowest = marking.lowest_grade
            counts |= {"rubrics": 1, "normalized": max(0, (grade - lowest) / (1 - lowest))}
        return counts

    def metrics(self, totals: Totals) -> Mapping[str, Array]:
        """An answer's grade may be negative. Only the mean is floored."""
        found = {
            HEADLINE: 100 * np.maximum(ratio(totals["points"], totals[SIZE]), 0),
            "answer_words": ratio(totals["words"], totals["n"]),
        }
        if "rubrics" in totals:
            found["rubric_normalized"] = ratio(totals["normalized"], totals["rubrics"])
        return found


def _request(
    item: Item, marking: Marking, answer: str, criterion: Criterion | None, earlier: Sequence[Response]
) -> Request:
    cut = (each.output for each in earlier if each.cut_off)
    budget = _BUDGET if all(without_reasoning(text).strip() for text in cut) else _BUDGET_FOR_THINKING
    prompt = judge_prompt(marking, answer, criterion, len(earlier))
    return Request(
        item.item_id, prompt, Form.TEXT, Method.GENERATE, max_tokens=budget, schema=verdict_schema(criterion)
    )
