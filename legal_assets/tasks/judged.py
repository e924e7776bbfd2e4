"""A task whose score is a judge's grade, in place of its own."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from legal_assets.core.options import RunOptions
from legal_assets.core.records import Item, Request, Response
from legal_assets.scoring.clusters import SIZE
from legal_assets.scoring.counts import HEADLINE, Array, Protocol, Score, Totals, ratio
from legal_assets.scoring.judging.marking import Marking
from legal_assets.scoring.rouge import tokenize
from legal_assets.tasks.base import Task

# The key of `Response.detail` under which the scorer is handed an answer's grade.
GRADE = "grade"


class JudgedTask(Task):
    takes_judge = True

    def __init__(self, task: Task) -> None:
        self._task = task
        self.name, self.form, self.baselines = task.name, task.form, task.baselines
        self.sealed_splits, self.earlier_scorer_versions = task.sealed_splits, task.earlier_scorer_versions

    @property
    def prompt_version(self) -> str:
        return self._task.prompt_version

    @property
    def scorer_version(self) -> str:
        return self._task.scorer_version

    def requests(self, selected: Sequence[Item], options: RunOptions, everything: Sequence[Item]) -> list[Request]:
        return self._task.requests(selected, options, everything)

    def marking(self, item: Item) -> Marking:
        return self._task.marking(item)

    def details(self, item: Item, response: Response) -> Iterator[tuple[str, dict[str, Any]]]:
        return self._task.details(item, response)

    def score(self, item: Item, response: Response, protocol: Protocol) -> Score | None:
        """An ungraded answer is left out."""
        grade, own = response.detail.get(GRADE), self._task.score(item, response, protocol)
        if grade is None or own is None:
            return None
        marking = self.marking(item)
        counts = {"points": marking.weight * grade, SIZE: marking.weight, "words": len(tokenize(own.predicted or ""))}
        if marking.criteria:
            lowest = marking.lowest_grade
            counts |= {"rubrics": 1, "normalized": max(0, (grade - lowest) / (1 - lowest))}
        return Score(own.predicted, {**own.counts, **counts}, 100 * grade)

    def metrics(self, totals: Totals, protocol: Protocol) -> Mapping[str, Array]:
        """An answer's grade may be negative. Only the mean is floored."""
        found = dict(self._task.metrics(totals, protocol))
        found[HEADLINE] = 100 * np.maximum(ratio(totals["points"], totals[SIZE]), 0)
        found["answer_words"] = ratio(totals["words"], totals["n"])
        if "rubrics" in totals:
            found["rubric_normalized"] = ratio(totals["normalized"], totals["rubrics"])
        return found
