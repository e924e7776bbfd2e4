"""What the measurements share."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"

Result = TypeVar("Result")


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self) -> bool:
        return (self.at_least is None or self.value >= self.at_least) and (
            self.at_most is None or self.value <= self.at_most
        )

    def __str__(self) -> str:
        bounds = [
            f"{word} {bound:g}" for word, bound in (("at least", self.at_least), ("at most", self.at_most)) if bound
        ]
        verdict = f"  ({' and '.join(bounds)}: {'met' if self.met else 'MISSED'})" if bounds else ""
        return f"  {self.name:<64}{self.value:>12.6g}{verdict}"


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    started = time.perf_counter()
    result = work()
    return result, time.perf_counter() - started
