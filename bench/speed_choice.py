"""Both keyword tasks of Riley v. Bondi in three modes, by likelihood, against lm-eval."""

from collections.abc import Iterator

from bench.choice import race
from bench.harness import Figure
from bench.oral_requests import keyword_requests
from legal_assets.core.options import RunOptions


def measure() -> Iterator[Figure]:
    return race(keyword_requests(RunOptions()), sample_size=22, target=lambda allowed: min(3.3, 0.9 * allowed))
