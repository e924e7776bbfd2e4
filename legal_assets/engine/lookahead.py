"""What planned work will ask. Its solvers are driven on the cache alone, and no model is asked."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from legal_assets.core.records import Item, Request, Response
from legal_assets.engine.asking.answering import Answer, cache_keys, cached_responses
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.asking.requests import attempts_on
from legal_assets.engine.asking.solving import Attempt, Output, grade, solve
from legal_assets.engine.planner import Action, ResultGoal, Work
from legal_assets.engine.stages.grading import open_answers
from legal_assets.models.base import Backend
from legal_assets.store.store import Store
from legal_assets.tasks.scorecard import Scorecard
from legal_assets.tasks.stored import require, task_of

# A solver that waits for certain words never gets them from a placeholder.
_MOST_ROUNDS_ON_PLACEHOLDERS = 8
_UNKNOWN = Response.failure("not asked yet")


class _CacheOnly:
    """Notes each request. One that is not cached gets a placeholder for so many rounds, and then ends its solver."""

    def __init__(self, backend: Backend, use_cache: bool, rounds_on_placeholders: int = 0) -> None:
        self.requests: list[Request] = []
        self._backend, self._use_cache, self._rounds_left = backend, use_cache, rounds_on_placeholders

    def __call__(self, requests: Sequence[Request]) -> list[Answer]:
        self.requests += requests
        keys = cache_keys(self._backend, requests)
        known = cached_responses(self._backend, dict(zip(keys, requests, strict=True))) if self._use_cache else {}
        if self._backend.spec.backend == "baseline":
            known = {keys[index]: response for index, response in self._backend.answer(requests)}
        self._rounds_left -= not known.keys() >= set(keys)
        return [
            Answer(known[key] if key in known else self._placeholder(key, request), key not in known)
            for key, request in zip(keys, requests, strict=True)
        ]

    def _placeholder(self, key: str, request: Request) -> Response:
        """Each has another text, so that the requests which follow differ as real ones would."""
        text = f"{self._backend.spec.name} {key}"
        return Response(text, output_tokens=request.max_tokens) if self._rounds_left >= 0 else _UNKNOWN


@dataclass
class JudgeRequests:
    """Up to the first round that is not cached."""

    requests: list[Request] = field(default_factory=list)
    # The most that answers which are not written yet can add to those prompts.
    unwritten_tokens: int = 0


def count_uncached(backend: Backend, requests: Sequence[Request]) -> int:
    by_key = dict(zip(cache_keys(backend, requests), requests, strict=True))
    return len(by_key) - len(cached_responses(backend, by_key))


def model_requests(store: Store, backend: Backend, goal: ResultGoal) -> list[Request]:
    return _solved(backend, attempts_on(store, backend, goal.items, goal.options)[0], goal.options.use_cache)[0]


def _solved(backend: Backend, attempts: Sequence[Attempt], use_cache: bool) -> tuple[list[Request], list[Output]]:
    ask = _CacheOnly(backend, use_cache, _MOST_ROUNDS_ON_PLACEHOLDERS)
    with suppress(ValueError, LookupError):  # A solver may not be able to read a placeholder.
        outputs = solve(backend, attempts, ask)
        return ask.requests, outputs
    return ask.requests, []


def judge_requests(store: Store, models: ModelPool, work: Work, judge: Backend) -> JudgeRequests:
    goal = work.result
    if work.action is Action.RESCORE:
        return JudgeRequests()
    answers: list[tuple[Item, Response]]
    unwritten: dict[str, int] = {}
    if work.asks and not goal.imported:
        backend = models.backend(work.key.model, goal.options)
        _, outputs = _solved(backend, attempts_on(store, backend, goal.items, goal.options)[0], goal.options.use_cache)
        answers = [(each.item, each.response) for each in outputs]
        coming = (each for each in outputs if any(answer.computed for answer in each.answers))
        unwritten = {each.item.item_id: each.response.output_tokens for each in coming}
    else:
        answers = [(each.item, each.response) for each in open_answers(store, require(store, "outputs", work.key))]
    ask = _CacheOnly(judge, goal.options.use_cache)
    for _ in grade("", Scorecard(task_of(goal.items), judged=True).graders, answers, ask):
        pass
    return JudgeRequests(ask.requests, sum(unwritten.get(request.item_id, 0) for request in ask.requests))
