"""Each dtype's speed and agreement with float32, on the letters of Riley v. Bondi."""

from collections.abc import Iterator
from functools import partial

import torch

from bench.contestants import answering, letters_of
from bench.harness import Figure
from bench.oral_requests import keyword_requests
from bench.turns import Side, in_turns
from legal_assets.core.options import RunOptions

_QUESTIONS = 13


def measure() -> Iterator[Figure]:
    # The shortest mode gives the most questions for the time.
    requests = [request for request in keyword_requests(RunOptions()) if request.mode == 1][:_QUESTIONS]
    # A CPU with no units for bfloat16 takes minutes over it.
    dtypes = ["int8", "bfloat16"] if torch.cpu._is_avx512_bf16_supported() else ["int8"]
    exact, *others = in_turns([Side(partial(answering, requests, dtype=each), 1) for each in ("float32", *dtypes)])
    yield Figure("questions", len(requests))
    for dtype, rounded in zip(dtypes, others, strict=True):
        errors = [abs(a - b) for a, b in zip(letters_of(exact.result), letters_of(rounded.result), strict=True)]
        same = sum(one.output == other.output for one, other in zip(exact.result, rounded.result, strict=True))
        yield Figure(f"{dtype}: times as fast as float32", exact.cpu_seconds / rounded.cpu_seconds)
        yield Figure(f"{dtype}: share of questions with the same letter", same / len(requests))
        yield Figure(f"{dtype}: mean difference in log-probability", sum(errors) / len(errors))
        yield Figure(f"{dtype}: largest difference in log-probability", max(errors))
