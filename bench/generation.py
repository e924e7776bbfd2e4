"""Greedy generation side by side with lm-eval, which is run at each batch size and judged by its best."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import torch
from lm_eval.api.instance import Instance

from bench.contestants import clock, load_rival, loaded, responses_of, rival_batch_sizes, timed
from bench.harness import Figure
from legal_assets.core.records import Request


class _OvertakenError(Exception):
    pass


def race(requests: Sequence[Request], batch_sizes: Sequence[int]) -> Iterator[Figure]:
    with loaded() as backend:
        texts = [backend.encoder.render(request) for request in requests]
        responses, ours = timed(lambda: responses_of(backend, requests))
    yield Figure("threads", torch.get_num_threads())
    yield Figure("prompts", len(requests))
    yield Figure("prompt tokens", sum(response.prompt_tokens for response in responses))
    yield Figure("output tokens", sum(response.output_tokens for response in responses))
    yield Figure("seconds, ours", ours)

    instances = [
        Instance("generate_until", {}, (text, {"until": [], "max_gen_toks": request.max_tokens}), index)
        for index, (request, text) in enumerate(zip(requests, texts, strict=True))
    ]
    rival, theirs, replies = load_rival(), math.inf, []
    for size in rival_batch_sizes(batch_sizes):
        try:
            replies, theirs = _rival_replies(rival, instances, size, theirs)
            yield Figure(f"seconds, lm-eval at batch size {size}", theirs)
        except _OvertakenError:
            yield Figure(f"seconds after which lm-eval at batch size {size} was not done", theirs)
    same = sum(response.output == reply for response, reply in zip(responses, replies, strict=True))
    yield Figure("times as fast as its best", theirs / ours, at_least=3)
    yield Figure("share of replies with the same text", same / len(requests), at_least=0.98)

    # A small model repeats itself more than a large one, which flatters drafts.
    with loaded() as backend:
        backend.engine.limits = replace(backend.engine.limits, draft=0)
        _, undrafted = timed(lambda: responses_of(backend, requests))
    yield Figure("times as fast as its best, with no drafts", theirs / undrafted)


def _rival_replies(rival: Any, instances: list[Instance], batch_size: int, best: float) -> tuple[list[str], float]:
    deadline = clock() + best

    def give_up_when_late(*_: object) -> None:
        if clock() > deadline:
            raise _OvertakenError

    rival.batch_size_per_gpu = batch_size
    with rival.model.register_forward_hook(give_up_when_late):
        return timed(lambda: rival.generate_until(instances, disable_tqdm=True))
