"""Both keyword tasks of Martin v. United States in three modes, against lm-eval, in float32."""

from collections.abc import Iterator

from bench.choice import race
from bench.harness import Figure


def measure() -> Iterator[Figure]:
    return race("Martin v. United States")
