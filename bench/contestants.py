"""The `hf:` back end and lm-eval, set up alike, and the limit that the machine sets for both."""

import math
import os
import random
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch

from bench.harness import SMALL_MODEL, Figure
from bench.turns import Done, Side
from legal_assets.core.home import Home
from legal_assets.core.records import Request, Response
from legal_assets.models.base import ModelSpec
from legal_assets.models.hf.backend import HuggingFace
from legal_assets.models.prefix_tree import grow_tree

_MATRIX_SIZE, _PRODUCTS = 1024, 100


@contextmanager
def opened(**settings: Any) -> Iterator[HuggingFace]:
    """On the CPU in float32, unless the settings say otherwise. The weights are not loaded yet."""
    spec = ModelSpec("ours", "hf", SMALL_MODEL, {"dtype": "float32", "device": "cpu"} | settings)
    with tempfile.TemporaryDirectory() as home:
        backend = HuggingFace(spec, Home.locate(home))
        yield backend
        backend.close()


def responses_of(backend: HuggingFace, requests: Sequence[Request]) -> list[Response]:
    by_index = dict(backend.answer(requests))
    return [by_index[index] for index in range(len(requests))]


@contextmanager
def answering(requests: Sequence[Request], **settings: Any) -> Iterator[Callable[[], list[Response]]]:
    with opened(**settings) as backend:
        assert backend.engine
        yield partial(responses_of, backend, requests)


def letters_of(responses: Sequence[Response]) -> list[float]:
    return [logprob for response in responses for logprob in response.detail["logprobs"].values()]


def load_rival(batch_size: int) -> Any:
    from lm_eval.models.huggingface import HFLM

    return HFLM(pretrained=SMALL_MODEL, dtype="float32", device="cpu", batch_size=batch_size)


def sample_of(prompts: Sequence[list[int]], count: int) -> list[int]:
    """The places of the prompts that lm-eval gets: one at random from each band of lengths.

    It shares no work between batches, so its time for the others follows from these. BENCH_WHOLE=1 gives it all.
    """
    count = len(prompts) if os.environ.get("BENCH_WHOLE") else count
    by_length, chance = sorted(range(len(prompts)), key=lambda place: len(prompts[place])), random.Random(0)
    edges = [math.ceil(band * len(prompts) / count) for band in range(count + 1)]
    return [chance.choice(by_length[edges[band] : edges[band + 1]]) for band in range(count)]


@contextmanager
def _multiplying() -> Iterator[Callable[[], None]]:
    matrix, product = torch.randn(2, _MATRIX_SIZE, _MATRIX_SIZE)

    def work() -> None:
        for _ in range(_PRODUCTS):
            torch.mm(matrix, matrix, out=product)

    yield work


MATRIX_PRODUCTS = Side(_multiplying, 0.05)


def against_the_machine(prompts: Sequence[list[int]], ours: Done, products: Done) -> Iterator[Figure]:
    """`ours` holds the responses to the prompts, and `products` is what became of MATRIX_PRODUCTS."""
    rate = _PRODUCTS * 2 * _MATRIX_SIZE**3 / products.cpu_seconds
    operations = _operations(prompts, [response.output_tokens for response in ours.result])
    yield Figure("GFLOP/s of a large matrix product", rate / 1e9)
    yield Figure("our share of that rate, counting only unavoidable work", operations / ours.cpu_seconds / rate)


def _operations(prompts: Sequence[list[int]], output_tokens: Sequence[int]) -> float:
    """Each token of the prefix tree and of the replies goes through the layers once, attending to those before it."""
    from transformers import AutoConfig

    config = AutoConfig.from_pretrained(SMALL_MODEL)
    positions = [range(branch.start, branch.end) for branch in grow_tree(prompts)[0]]
    positions += (range(len(each), len(each) + n - 1) for each, n in zip(prompts, output_tokens, strict=True))
    queries, keys = (heads * config.head_dim for heads in (config.num_attention_heads, config.num_key_value_heads))
    weights = config.hidden_size * (2 * queries + 2 * keys + 3 * config.intermediate_size)
    layer = sum(2 * weights * len(each) + 4 * queries * sum(each) for each in positions)
    return float(config.num_hidden_layers * layer + 2 * config.hidden_size * config.vocab_size * sum(output_tokens))
