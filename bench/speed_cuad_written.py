"""CUAD's 33 yes-or-no categories on one contract, with written answers of up to 64 tokens, against lm-eval."""

from collections.abc import Iterator

from bench.contract_requests import contract_requests
from bench.generation import race
from bench.harness import Figure
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Method


def measure() -> Iterator[Figure]:
    requests = contract_requests("cuad_yes_no", RunOptions(method=Method.GENERATE, max_tokens=64))
    return race(requests, sample_size=3, batch_size=1, target=8)
