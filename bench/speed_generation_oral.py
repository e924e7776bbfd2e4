"""Reasons of up to 64 tokens for the first keyword questions of one argument, against lm-eval, in float32."""

from collections.abc import Iterator

from bench.contestants import share_of
from bench.generation import race
from bench.harness import Figure
from bench.oral_requests import keyword_requests
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Method

_PROMPTS = 24


def measure() -> Iterator[Figure]:
    requests = keyword_requests(RunOptions(method=Method.GENERATE, max_tokens=64))
    return race(requests[: share_of(_PROMPTS)], (1, 4))
