"""What planned work will ask of its judges."""

from dataclasses import dataclass, field

from legal_assets.core.records import Request
from legal_assets.engine.asking.answering import cache_keys, cached_responses
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.asking.requests import prepare
from legal_assets.engine.planner import Action, Work
from legal_assets.engine.stages.grading import OpenAnswer, open_answers, parts_of
from legal_assets.scoring.reasoning import without_reasoning
from legal_assets.store.store import Store
from legal_assets.tasks.stored import require, stored_items, task_of


@dataclass
class JudgeRequests:
    """The first request on each part of each answer. Every judge of a panel gets them all."""

    requests: list[Request] = field(default_factory=list)
    # The most that answers which are not written yet can add to those prompts.
    unwritten_tokens: int = 0


def judge_requests(store: Store, models: ModelPool, work: Work) -> JudgeRequests:
    found = JudgeRequests()
    if work.result.judges and work.action is not Action.RESCORE:
        stored = () if work.asks else open_answers(store, require(store, "outputs", work.key))
        for answer, unwritten in _coming(store, models, work) if work.asks else ((each, 0) for each in stored):
            asked = [part.request() for part in parts_of([answer]) if not part.earns_nothing]
            found.requests += asked
            found.unwritten_tokens += unwritten * len(asked)
    return found


def _coming(store: Store, models: ModelPool, work: Work) -> list[tuple[OpenAnswer, int]]:
    """Each answer from the cache, or else a text that stands for it, with its output budget."""
    goal = work.result
    task, backend = task_of(goal.items), models.backend(work.key.model, goal.options)
    items = {item.item_id: item for item in stored_items(store, goal.items)}
    requests = prepare(store, backend, goal.items, goal.options).requests
    keys = cache_keys(backend, requests)
    known = cached_responses(backend, dict(zip(keys, requests, strict=True))) if goal.options.use_cache else {}
    if backend.spec.backend == "baseline":
        known = {keys[index]: response for index, response in backend.answer(requests)}
    coming = []
    for key, request in zip(keys, requests, strict=True):
        item = items[request.item_id]
        text = without_reasoning(known[key].output).strip() if key in known else f"{work.key.model} {key}"
        answer = OpenAnswer(item, request.sample, text, task.marking(item))
        coming.append((answer, 0 if key in known else request.max_tokens))
    return coming
