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
    whole = {}
    with tempfile.TemporaryDirectory() as folder, MockOpenAI() as server:
        for size in _SIZES:
            home = Path(folder, str(size))
            whole[size] = _run(home, server, range(size))
            yield Figure(f"seconds, {size} in a new home", whole[size].cpu_seconds)
            yield Figure("  peak memory in MB", whole[size].megabytes)
    some, most = _SIZES
    name = f"for {most} models over {some}"
    yield Figure(f"times the time, {name}", whole[most].cpu_seconds / whole[some].cpu_seconds, at_most=most / some)
    yield Figure(f"times the memory, {name}", whole[most].megabytes / whole[some].megabytes, at_most=most / some)
