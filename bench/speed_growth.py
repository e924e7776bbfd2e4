"""10 and 50 models on LawBench's 20 tasks. In CPU seconds."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.harness import DATA, Cost, Figure, command_cost
from tests.mock_openai import MockOpenAI

_SIZES = (10, 50)
_ITEMS = 10


def _run(home: Path, server: MockOpenAI, numbers: range) -> Cost:
    models = [f"--model=openai:invented-{number}" for number in numbers]
    options = ["--data", DATA / "lawbench" / "zero_shot", "--limit", _ITEMS, "--no-baselines", "--home", home]
    return command_cost("run", *options, *models, environment=os.environ | server.env)


def measure() -> Iterator[Figure]:
    (some, most), costs = _SIZES, []
    with tempfile.TemporaryDirectory() as folder, MockOpenAI() as server:
        # The small run comes before and after the large one, since the machine's rate drifts.
        for turn, size in enumerate((some, most, some)):
            costs.append(cost := _run(Path(folder, str(turn)), server, range(size)))
            yield Figure(f"seconds, {size} in a new home", cost.cpu_seconds)
            yield Figure("  peak memory in MB", cost.megabytes)
    before, large, after = costs
    name, small_seconds = f"for {most} models over {some}", (before.cpu_seconds + after.cpu_seconds) / 2
    yield Figure(f"times the time, {name}", large.cpu_seconds / small_seconds, at_most=most / some)
    yield Figure(f"times the memory, {name}", large.megabytes / before.megabytes, at_most=most / some)
