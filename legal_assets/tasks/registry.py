"""The benchmarks: every `tasks/<name>/benchmark.py`, and those that other packages add."""

import importlib
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from legal_assets.core.errors import ConfigError, unknown_name
from legal_assets.tasks.base import Benchmark

ENTRY_POINT_GROUP = "legal_assets.benchmarks"


@cache
def benchmarks() -> dict[str, Benchmark]:
    found: list[Benchmark] = [
        importlib.import_module(f"legal_assets.tasks.{module.parent.name}.benchmark").BENCHMARK
        for module in Path(__file__).parent.glob("*/benchmark.py")
    ]
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            found.append(entry.load())
        except Exception as error:
            raise ConfigError(f"The benchmark plug-in {entry.value} cannot be loaded: {error}") from error
    return {benchmark.name: benchmark for benchmark in sorted(found, key=lambda each: (each.precedence, each.name))}


def benchmark_named(name: str) -> Benchmark:
    if name not in benchmarks():
        raise unknown_name("benchmark", name, benchmarks())
    return benchmarks()[name]
