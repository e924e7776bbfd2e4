"""The memory that scoring a prompt of 8,000 tokens needs beyond the loaded model, in float32."""

import multiprocessing
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from dataclasses import replace

import psutil

from bench.contestants import answering
from bench.harness import Figure
from bench.oral_requests import keyword_requests
from legal_assets.core.options import RunOptions

_TOKENS = 8000
_SECONDS_BETWEEN_SAMPLES = 0.005


def measure() -> Iterator[Figure]:
    # In a fresh process: memory that earlier measurements freed would be used again and not be seen.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        tokens, extra = fresh.submit(_score_long_prompt).result()
    yield Figure("prompt tokens", tokens, at_least=_TOKENS - 10)
    yield Figure("GB beyond the weights, at the peak", extra / 1e9, at_most=1.5)


def _score_long_prompt() -> tuple[int, int]:
    request = keyword_requests(RunOptions())[-1]
    request = replace(request, prompt=replace(request.prompt, context=request.prompt.context * 10))
    process = psutil.Process()
    with answering([request], max_length=_TOKENS) as score, ThreadPoolExecutor(1) as worker:
        before = peak = process.memory_info().rss
        scoring = worker.submit(score)
        while not wait([scoring], _SECONDS_BETWEEN_SAMPLES).done:
            peak = max(peak, process.memory_info().rss)
    return scoring.result()[0].prompt_tokens, peak - before
