"""The `hf:` back end and lm-eval, set up alike, and the share of each workload that they run."""

import math
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch

from bench.harness import SMALL_MODEL, Result
from legal_assets.core.home import Home
from legal_assets.core.records import Request, Response
from legal_assets.models.base import ModelSpec
from legal_assets.models.hf.backend import HuggingFace


def clock() -> float:
    """On one thread, CPU time is the time that a quiet machine would take, whatever else runs."""
    return time.process_time() if torch.get_num_threads() == 1 else time.perf_counter()


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    started = clock()
    result = work()
    return result, clock() - started


def share_of(count: int) -> int:
    """BENCH_SHARE=0.25 runs a quarter of each workload."""
    return math.ceil(count * float(os.environ.get("BENCH_SHARE", "1")))


def rival_batch_sizes(usual: Sequence[int]) -> list[int]:
    """BENCH_BATCH_SIZES=4,8 tries only those for lm-eval."""
    chosen = os.environ.get("BENCH_BATCH_SIZES")
    return [int(size) for size in chosen.split(",")] if chosen else list(usual)


@contextmanager
def loaded(**settings: Any) -> Iterator[HuggingFace]:
    """On the CPU in float32, unless the settings say otherwise."""
    spec = ModelSpec("ours", "hf", SMALL_MODEL, {"dtype": "float32", "device": "cpu"} | settings)
    with tempfile.TemporaryDirectory() as home:
        backend = HuggingFace(spec, Home.locate(home))
        assert backend.engine
        yield backend
        backend.close()


def responses_of(backend: HuggingFace, requests: Sequence[Request]) -> list[Response]:
    by_index = dict(backend.answer(requests))
    return [by_index[index] for index in range(len(requests))]


def load_rival(dtype: str = "float32") -> Any:
    from lm_eval.models.huggingface import HFLM

    return HFLM(pretrained=SMALL_MODEL, dtype=dtype, device="cpu", batch_size=1)


def rival_letters(rival: Any, backend: HuggingFace, requests: Sequence[Request], batch_size: int) -> list[float]:
    """The log-probability of every letter of every request.

    lm-eval gets token ids: from text it would move the template's last newline into the answer and score two tokens.
    That also spares it the tokenizing, and lets it serve all four letters from one pass.
    """
    pairs = [
        ((str(index), str(tokens)), prompt, tokens)
        for index, (request, prompt) in enumerate(zip(requests, backend.tokenize(requests), strict=True))
        for tokens in backend.encoder.label_tokens(request.labels, chat=True)
    ]
    rival.batch_size_per_gpu = batch_size
    return [logprob for logprob, _ in rival._loglikelihood_tokens(pairs, disable_tqdm=True)]


def letters_of(responses: Sequence[Response]) -> list[float]:
    return [logprob for response in responses for logprob in response.detail["logprobs"].values()]
