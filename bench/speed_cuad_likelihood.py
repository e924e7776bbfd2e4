"""CUAD's 33 yes-or-no categories on one contract, by likelihood, against lm-eval."""

from collections.abc import Iterator

from bench.choice import race
from bench.contract_requests import contract_requests
from bench.harness import Figure
from legal_assets.core.options import RunOptions


def measure() -> Iterator[Figure]:
    return race(contract_requests("cuad_yes_no", RunOptions()), sample_size=3, target=lambda _: 15)
