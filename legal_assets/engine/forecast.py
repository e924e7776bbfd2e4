"""What a run would ask and cost, found without asking a model or changing a result."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import islice, pairwise

from legal_assets.core.hashing import fingerprint
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Request
from legal_assets.engine.asking.answering import cache_keys, cached_responses
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.asking.requests import build_attempts
from legal_assets.engine.goals import plan_results
from legal_assets.engine.lookahead import JudgeRequests, judge_requests, model_requests
from legal_assets.engine.stages.grading import judge_backend
from legal_assets.engine.targets import Target
from legal_assets.models.base import Backend
from legal_assets.models.conversation import plain_text
from legal_assets.models.prefix_tree import tree_size
from legal_assets.models.token_estimate import estimate_tokens
from legal_assets.store.partitions import Key
from legal_assets.store.store import Store
from legal_assets.tasks.stored import require, stored_items, streamed_items, task_of


@dataclass
class Forecast:
    """One model's counts, named as in the tally of a real run."""

    requests: int = 0
    computed: int = 0
    cached: int = 0
    prompt_tokens: int = 0
    # Of the requests to compute, with each shared prefix counted once.
    computed_tokens: int = 0
    max_output_tokens: int = 0
    # Of the prompts alone, and with every output as long as its budget. None where no price is known.
    prompt_cost_usd: float | None = 0.0
    max_cost_usd: float | None = 0.0
    tokens_estimated: bool = False
    # The most for a model that does not reason, and so needs no further tries.
    max_cost_without_reasoning_usd: float | None = 0.0
    # What a provider's prefix cache can serve, and by how much that lowers each of the costs above.
    provider_cached_tokens: int = 0
    provider_cache_saving_usd: float | None = 0.0

    @property
    def most_is_for_reasoning(self) -> bool:
        return (self.max_cost_without_reasoning_usd or 0.0) < (self.max_cost_usd or 0.0)


def forecast(
    store: Store, models: ModelPool, targets: Sequence[Target], counted: set[tuple[str, str]] | None = None
) -> Forecast:
    """`targets` are those of one model. `counted` gathers the requests of a study, whose variants share responses."""
    found, planned = Forecast(), plan_results(store, models, targets, afresh=True)
    asking = [work.result for work in planned.work if work.asks]
    for key in set(planned.keys) - {goal.key for goal in asking}:
        tally = require(store, "outputs", key).asking.tally
        found.requests += tally["requests"]
        found.prompt_tokens += tally["prompt_tokens"]
    if asking:
        options = asking[0].options
        backend = models.backend(asking[0].key.model, options)
        requests = [request for goal in asking for request in model_requests(store, backend, goal)]
        _add_requests(found, backend, requests, options.use_cache, counted)
    found.cached = found.requests - found.computed
    return found


def forecast_judges(store: Store, models: ModelPool, targets: Sequence[Target]) -> dict[str, Forecast]:
    """Each judge's first requests. A reply without a readable verdict takes up to two more."""
    planned: dict[str, JudgeRequests] = defaultdict(JudgeRequests)
    for work in plan_results(store, models, targets, afresh=True).work:
        for judge in work.result.judges:
            its = judge_requests(store, models, work, judge_backend(models, judge))
            planned[judge].requests += its.requests
            planned[judge].unwritten_tokens += its.unwritten_tokens
    use_cache = all(target.options.use_cache for target in targets if target.options)
    found = {judge: Forecast() for judge in planned}
    for judge, each in found.items():
        backend = judge_backend(models, judge)
        _add_requests(each, backend, planned[judge].requests, use_cache, None)
        each.cached = each.requests - each.computed
        if each.max_cost_usd is not None and each.max_cost_without_reasoning_usd is not None:
            answers = backend.price(planned[judge].unwritten_tokens, 0) or 0.0
            each.max_cost_usd += answers * backend.most_replies
            each.max_cost_without_reasoning_usd += answers
    return found


def _add_requests(
    found: Forecast,
    backend: Backend,
    requests: Sequence[Request],
    use_cache: bool,
    counted: set[tuple[str, str]] | None,
) -> None:
    keys = cache_keys(backend, requests)
    stored = cached_responses(backend, dict(zip(keys, requests, strict=True))) if use_cache else {}
    missing = {key: request for key, request in zip(keys, requests, strict=True) if key not in stored}
    if counted is not None and use_cache:
        model = fingerprint(backend.identity())
        missing = {key: request for key, request in missing.items() if (model, key) not in counted}
        counted |= {(model, key) for key in missing}
    lengths = {key: response.prompt_tokens for key, response in stored.items()}
    if missing and backend.counts_tokens:
        lengths |= zip(missing, _count(backend, list(missing.values()), found), strict=True)
    found.requests += len(requests)
    found.computed = len(missing)
    found.prompt_tokens += sum(lengths.get(key, 0) for key in keys)


def first_prompt(store: Store, models: ModelPool, target: Target) -> str:
    """The prompt of the task's first item, as the model would get it."""
    options = target.options or RunOptions()
    items = require(store, "items", Key(*target.key.task_split))
    task, backend = task_of(items), models.backend(target.key.model, options)
    askable = (item for item in streamed_items(store, items) if not item.excluded)
    everything = list(islice(askable, 1)) if task.batch_size else stored_items(store, items)
    first = task.select(everything, options.model_copy(update={"limit": 1}))
    request = build_attempts(backend, task, first, options, everything)[0].request
    text = plain_text(replace(request, system=""))
    return f"[system] {request.system}\n\n{text}" if request.system else text


def _count(backend: Backend, requests: Sequence[Request], forecast: Forecast) -> list[int]:
    """Enter the tokens and cost of the requests into the forecast, and return the length of each prompt."""
    backend.check(requests)
    prompts = backend.tokenize(requests)
    if prompts is None:
        texts = [plain_text(request) for request in requests]
        lengths = [estimate_tokens(text) for text in texts]
        forecast.tokens_estimated = True
        forecast.computed_tokens = sum(
            estimate_tokens(text[len(os.path.commonprefix([before, text])) :])  # noqa: RUF071 - texts, not paths
            for before, text in pairwise(["", *sorted(texts)])
        )
    else:
        lengths = [len(prompt) for prompt in prompts]
        forecast.computed_tokens = tree_size([list(prompt) for prompt in prompts])
    forecast.max_output_tokens = sum(map(backend.output_budget, requests))
    # Whether a provider's prefix cache will hit cannot be known, so every prompt token is priced in full.
    forecast.provider_cached_tokens, forecast.provider_cache_saving_usd = backend.served_from_cache(requests)
    forecast.prompt_cost_usd = backend.price(sum(lengths), 0)
    forecast.max_cost_usd = backend.price(sum(lengths) * backend.most_replies, forecast.max_output_tokens)
    first, further = backend.budgets_without_reasoning(requests)
    prompts_sent = sum(lengths) + sum(nlargest(len(further), lengths))
    forecast.max_cost_without_reasoning_usd = backend.price(prompts_sent, sum(first) + sum(further))
    return lengths
