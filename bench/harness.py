"""What the measurements share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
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


def timed(work: Callable[[], Result], clock: Callable[[], float] = time.perf_counter) -> tuple[Result, float]:
    started = clock()
    result = work()
    return result, clock() - started


def cpu_timed(work: Callable[[], Result]) -> tuple[Result, float]:
    """For work within this process. Whatever else the machine runs then hardly counts."""
    return timed(work, time.process_time)


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    # The peak of the largest process.
    megabytes: float


def command_cost(*arguments: object, folder: Path | None = None, environment: Mapping[str, str] | None = None) -> Cost:
    """Of one `legal-assets` command, which must succeed."""
    return python_cost("-m", "legal_assets", *arguments, folder=folder, environment=environment)


def python_cost(*arguments: object, folder: Path | None = None, environment: Mapping[str, str] | None = None) -> Cost:
    command = [sys.executable, *map(str, arguments)]
    started = time.perf_counter()
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        printed = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{' '.join(command)} failed:\n{printed}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes)
