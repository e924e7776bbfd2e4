"""The same as `choice` on Riley v. Bondi, whose prompts are shorter and share less."""

from collections.abc import Iterator

from bench.choice import race
from bench.harness import Figure
from bench.oral_requests import SHORT_CASE


def measure() -> Iterator[Figure]:
    return race(SHORT_CASE)
