"""Both keyword tasks of one case in three modes, against lm-eval's Hugging Face back end, in float32."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import torch

from bench.contestants import (
    letters_of,
    load_rival,
    loaded,
    responses_of,
    rival_batch_sizes,
    rival_letters,
    share_of,
    timed,
)
from bench.harness import Figure
from bench.oral_requests import keyword_requests
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Response
from legal_assets.models.prefix_tree import grow_tree, tree_size

_TRIAL_PROMPTS = 4
_MATRIX_SIZE = 2048


def race(case: str) -> Iterator[Figure]:
    whole = keyword_requests(RunOptions(), case)
    requests = whole[: share_of(len(whole))]
    rival = load_rival()
    with loaded() as backend:
        prompts = backend.tokenize(requests)
        # Prompts of middling and like length, which is the kindest case for padded batches.
        by_length = sorted(range(len(requests)), key=lambda index: len(prompts[index]))
        trial = [requests[index] for index in by_length[len(requests) // 2 :][:_TRIAL_PROMPTS]]
        sizes = rival_batch_sizes((1, 2, _TRIAL_PROMPTS))
        best = sizes[0]
        if len(sizes) > 1:
            best = min(sizes, key=lambda size: timed(partial(rival_letters, rival, backend, trial, size))[1])
        responses, ours = timed(lambda: responses_of(backend, requests))
        rate = _matrix_rate()
        scored, theirs = timed(lambda: rival_letters(rival, backend, requests, best))
        operations = _operations(rival.model, prompts)
        all_prompts = backend.tokenize(whole)

    difference = max(abs(one - other) for one, other in zip(letters_of(responses), scored, strict=True))
    computed = sum(response.computed_tokens for response in responses)
    yield Figure("threads", torch.get_num_threads())
    yield Figure("prompts", len(prompts))
    yield Figure("prompt tokens", sum(map(len, prompts)))
    yield Figure("tokens in the prefix tree", tree_size(prompts))
    yield Figure(
        "prompt tokens over the tree's, in the whole case", sum(map(len, all_prompts)) / tree_size(all_prompts)
    )
    yield Figure("seconds, ours", ours)
    yield Figure(f"seconds, lm-eval at its best batch size ({best})", theirs)
    yield Figure("times as fast", theirs / ours, at_least=4)
    yield Figure("share of questions with the same letter", _same_letters(responses, scored), at_least=1)
    yield Figure("largest difference in log-probability", difference, at_most=1e-3)
    yield Figure("computed tokens over the prefix tree's", computed / tree_size(prompts), at_most=1.05)
    yield Figure("GFLOP/s of a large matrix product", rate / 1e9)
    yield Figure("our share of that rate", operations / ours / rate)


def _same_letters(responses: Sequence[Response], logprobs: list[float]) -> float:
    theirs = iter(logprobs)
    by_letter = [{letter: next(theirs) for letter in response.detail["logprobs"]} for response in responses]
    same = sum(ours.output == max(each, key=each.__getitem__) for ours, each in zip(responses, by_letter, strict=True))
    return same / len(responses)


def _matrix_rate() -> float:
    matrix = torch.randn(_MATRIX_SIZE, _MATRIX_SIZE)
    return 2 * _MATRIX_SIZE**3 / min(timed(lambda: matrix @ matrix)[1] for _ in range(4))


def _operations(model: Any, prompts: Sequence[list[int]]) -> float:
    """Only those that no method can avoid: each token of the tree through the layers, attending to those before it."""
    branches, _ = grow_tree(prompts)
    weights = sum(parameter.numel() for parameter in model.model.layers.parameters())
    pairs = sum(sum(range(branch.start + 1, branch.end + 1)) for branch in branches)
    config = model.config
    attention = 4 * pairs * config.num_hidden_layers * config.num_attention_heads * config.head_dim
    return float(2 * weights * tree_size(prompts) + attention)
