"""A model that is asked a task a few items at a time, and scored as it goes."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from statistics import fmean

from legal_assets.core.errors import ConfigError
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Form, Item, Response, Status
from legal_assets.engine.asking.driver import tally_of
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.asking.requests import attempts_on
from legal_assets.engine.asking.solving import Attempt, Output, grade, solve
from legal_assets.engine.stages.grading import judge_backend
from legal_assets.engine.stages.health import FEW
from legal_assets.engine.stages.outputs import can_take
from legal_assets.scoring.clusters import Counts, item_scores, measure, sum_by_cluster
from legal_assets.scoring.counts import HEADLINE, Protocol
from legal_assets.scoring.intervals import NO_SPREAD
from legal_assets.scoring.samples import mean_counts
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.store import Store
from legal_assets.tasks.scorecard import GradesByScorer, Scorecard
from legal_assets.tasks.scorers import Grade
from legal_assets.tasks.stored import task_of

_ITEMS_TRIED = 50
_ROUNDING = 1e-6


def _stored_options(store: Store, model: str, items: Partition) -> RunOptions:
    """Those of the model's result on this task, or else of a variant's latest one, since they define the variant."""
    own = store.get("outputs", Key(*items.key.task_split, model))
    others = (each for each in store.all("outputs") if each.key.model == model and each.asking.variant)
    latest = own or max(others, key=lambda each: each.created_at, default=None)
    options = latest.options if latest else RunOptions()
    return options.model_copy(update={"limit": None, "rotations": False})


class PartialResult:
    """One model's answers to one task, as far as they have been asked."""

    def __init__(
        self,
        store: Store,
        models: ModelPool,
        model: str,
        items: Partition,
        protocol: Protocol,
        judges: Sequence[str],
    ) -> None:
        options = _stored_options(store, model, items)
        self._models, self._task, self._protocol = models, task_of(items), protocol
        self._judges = {judge: judge_backend(models, judge) for judge in judges if self._task.uses_judge}
        self._card = Scorecard(self._task, judged=bool(self._judges))
        self._card.use_home(store.home)
        self.backend, self.metrics = models.backend(model, options), partial(self._card.metrics, protocol=protocol)
        if not can_take(self.backend, items):
            raise ConfigError(f"The model {model} cannot answer {items.key.task}. Narrow the call with --task.")
        if self._task.needs_judge and not judges:
            raise ConfigError(f"{items.key.task} needs a judge. Add --judge MODEL, or narrow the call with --task.")
        # The very requests of a full run, so that it finds their responses.
        self.attempts: dict[str, list[Attempt]] = defaultdict(list)
        for attempt in attempts_on(store, self.backend, items, options)[0]:
            self.attempts[attempt.item.item_id].append(attempt)
        self.by_mode: dict[int | None, dict[str, tuple[str, Counts]]] = defaultdict(dict)
        self.scores: dict[str, float] = {}
        self.computed = self._replies = self._cut_short = 0
        self._all_scored, self._error = True, ""

    def ask(self, items: Sequence[Item]) -> None:
        attempts = [each for item in items if item.item_id not in self.scores for each in self.attempts[item.item_id]]
        outputs = solve(self.backend, attempts, self._models.asker(self.backend))
        self.computed += tally_of(answer for each in outputs for answer in each.answers)["computed"]
        samples: dict[tuple[str, str, int | None], list[Counts]] = defaultdict(list)
        for (item, request, response, _), grades in zip(outputs, self._grades(outputs), strict=True):
            if (counts := self._counts(item, response, grades)) is not None:
                samples[item.item_id, item.cluster_id, request.mode].append(counts)
        averaged, modes = [mean_counts(each) for each in samples.values()], defaultdict(list)
        for (item_id, cluster, mode), counts, score in zip(
            samples, averaged, item_scores(averaged, self.metrics), strict=True
        ):
            self.by_mode[mode][item_id] = cluster, counts
            modes[item_id].append(score)
        self.scores |= {item_id: fmean(scores) for item_id, scores in modes.items()}

    def _grades(self, outputs: Sequence[Output]) -> list[dict[str, list[Grade]]]:
        found = [defaultdict[str, list[Grade]](list) for _ in outputs]
        answers = [(each.item, each.response) for each in outputs]
        for judge, backend in self._judges.items():
            if backend.uses_gpu and backend is not self.backend:
                self._models.close()  # Two large models may not fit at once.
            for each in grade(judge, self._card.graders, answers, self._models.asker(backend)):
                found[each.index][each.scorer] += each.grades
                if cause := next((its.reason for its in each.grades if its.value is None), None):
                    self._error = self._error or f"{judge} left an answer ungraded: {cause}"
        return list(found)

    def _counts(self, item: Item, response: Response, grades: GradesByScorer) -> Counts | None:
        if response.status is Status.FAILED:
            self._error = self._error or f"a request to {self.backend.spec.name} failed: {response.error}"
            return None
        score = self._card.score(item, response, self._protocol, grades)
        self._all_scored &= score is not None
        no_answer = not response.output.strip() or bool(score and score.counts.get("unreadable"))
        self._replies += 1
        if not self._task.has_official_limits:
            self._cut_short += (response.cut_off and no_answer) or (response.truncated and self.backend.paid)
        return None if score is None else score.counts

    def fault(self, *, at_the_end: bool) -> str:
        """Why no verdict may be given. Leaving out the items that failed could favour either side."""
        if at_the_end and self._cut_short > FEW * self._replies and not self._error:
            share = f"{self._cut_short} of {self._replies} requests to {self.backend.spec.name}"
            return f"{share} lost part of the prompt or ended before an answer; a run with --limit names the setting"
        return self._error or ("no answer has a score" if at_the_end and not self.scores else "")

    def score(self) -> float:
        """The task's own score on the items so far."""
        modes = (list(sum_by_cluster(counts.values()).values()) for counts in self.by_mode.values())
        return fmean([measure(clusters, self.metrics)[HEADLINE].value for clusters in modes] or [0.0])

    def would_be_mean_of_items(self, items: Sequence[Item]) -> bool:
        """Tried on invented replies, as the first real ones may lack the rare label that shows a score to be pooled."""
        if self._task.form is Form.SPANS:
            return False
        if self._judges:
            return self._task.takes_judge and len({self._task.marking(item).weight for item in items}) == 1
        tried = [*list({item.answer: item for item in items}.values())[:_ITEMS_TRIED], *items[:_ITEMS_TRIED]]
        replies = (Response(item.answer if index % 3 else tried[0].answer) for index, item in enumerate(tried))
        scores = (self._card.score(item, reply, self._protocol, {}) for item, reply in zip(tried, replies, strict=True))
        if not (counts := [score.counts for score in scores if score]):
            return False
        pooled = measure([{**each, "n": 1.0} for each in counts], self.metrics)[HEADLINE].value
        return abs(pooled - fmean(item_scores(counts, self.metrics))) < _ROUNDING

    def is_mean_of_items(self) -> bool:
        """Whether it is so on the items so far."""
        in_range = all(0 <= score <= 100 + NO_SPREAD for score in self.scores.values())
        return (
            bool(self.scores)
            and self._all_scored
            and in_range
            and abs(self.score() - fmean(self.scores.values())) < _ROUNDING
        )
