"""The benchmarks: every `tasks/<name>/benchmark.py`, and those that other packages add."""

import importlib
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from legal_assets.core import versions
from legal_assets.core.errors import ConfigError, unknown_name
from legal_assets.core.versions import Version
from legal_assets.tasks.base import COMMON_CHECKS, Benchmark
from legal_assets.tasks.hooks import Importer
from legal_assets.tasks.question_makers import QuestionMakers

ENTRY_POINT_GROUP = "legal_assets.benchmarks"


@cache
def benchmarks() -> dict[str, Benchmark]:
    found: list[Benchmark] = [
        importlib.import_module(f"legal_assets.tasks.{module.parent.name}.benchmark").BENCHMARK
        for module in Path(__file__).parent.glob("*/benchmark.py")
    ]
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        found.append(_plug_in(entry, found))
    return {benchmark.name: benchmark for benchmark in sorted(found, key=lambda each: (each.precedence, each.name))}


def _plug_in(entry: EntryPoint, others: list[Benchmark]) -> Benchmark:
    """The entry point may name a Benchmark or its class."""
    try:
        loaded = entry.load()
        benchmark = loaded() if isinstance(loaded, type) else loaded
        if not isinstance(benchmark, Benchmark):
            raise TypeError("it is not a Benchmark")
        names = {benchmark.name, *benchmark.task_names}
    except Exception as error:  # Another package's code can raise anything.
        raise ConfigError(f"The benchmark plug-in {entry.value} cannot be loaded: {error}") from error
    if taken := names & {name for other in others for name in (other.name, *other.task_names)}:
        raise ConfigError(f"The benchmark plug-in {entry.value} uses the name {min(taken)!r}, which is taken.")
    return benchmark


def benchmark_named(name: str) -> Benchmark:
    if name not in benchmarks():
        raise unknown_name("benchmark", name, benchmarks())
    return benchmarks()[name]


def optional_tasks() -> set[str]:
    return {task for benchmark in benchmarks().values() for task in benchmark.optional_tasks}


def is_benchmark_name(name: str) -> bool:
    """Whether a published benchmark or one of its tasks has it, so that a user's task cannot."""
    published = (each for each in benchmarks().values() if each.levels)
    return any(name in (each.name, *each.task_names, *each.optional_tasks) for each in published)


def question_maker() -> QuestionMakers:
    return QuestionMakers(filter(None, (benchmark.question_maker() for benchmark in benchmarks().values())))


def importer_of(name: str) -> Importer:
    if importer := benchmark_named(name).importer():
        return importer
    raise ConfigError(f"The benchmark {name} imports no outputs.")


def all_checks() -> dict[str, str]:
    return COMMON_CHECKS | {
        name: text for benchmark in benchmarks().values() for name, text in benchmark.checks.items()
    }


def declared_versions() -> list[Version]:
    names = (f"legal_assets.tasks.{path.parent.name}.versions" for path in Path(__file__).parent.glob("*/versions.py"))
    modules = (versions, *map(importlib.import_module, sorted(names)))
    return [value for module in modules for value in vars(module).values() if isinstance(value, Version)]
