"""Which tasks and splits a call asks for."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from legal_assets.core.errors import ConfigError, unknown_name
from legal_assets.core.records import TaskSplit
from legal_assets.store import locations
from legal_assets.tasks.base import GENERATED_SPLIT, Source
from legal_assets.tasks.registry import benchmarks, optional_tasks, question_maker
from legal_assets.tasks.stored import askable_task_splits


@dataclass(frozen=True)
class Scope:
    """The data, task globs and split that a call names. Each that is empty means all."""

    data: Sequence[str] = ()
    tasks: Sequence[str] = ()
    split: str | None = None


def default_locations(globs: Sequence[str], sources: Sequence[Source], *, sample: bool) -> list[str]:
    """Where to fetch the tasks that the globs name and no real source feeds."""
    fed = set() if sample else {each.task for each in askable_task_splits(sources)}
    return [
        location
        for benchmark in benchmarks().values()
        for task in benchmark.task_names
        if task not in fed and any(fnmatchcase(task, glob) for glob in globs)
        if (location := benchmark.default_location(task))
    ]


def given_filter(given: Sequence[str], sources: Iterable[Source]) -> Callable[[str | Path], bool]:
    """Whether a path lies in one of the given locations. With none given, every path does."""
    found_under = {str(source.path): source.location for source in sources}
    return lambda path: not given or locations.covers(given, path, found_under.get(str(path), ""))


def fed_task_splits(sources: Sequence[Source], given: Sequence[str], split: str | None = None) -> list[TaskSplit]:
    """Those that the given locations feed, or with none given, all."""
    is_given = given_filter(given, sources)
    in_scope = [each for each in sources if is_given(each.path)]
    if any(each.kind in question_maker().kinds for each in in_scope):
        # Questions made from the given transcripts lie in the home, not beside them.
        in_scope += [each for each in sources if any(fed.split == GENERATED_SPLIT for fed in each.feeds)]
    available = sorted(askable_task_splits(in_scope))
    if split != GENERATED_SPLIT:
        # Altered copies of contracts run only when they are named. A vendor's sheet answers the originals.
        shared = {fed for source in sources if len({each.split for each in source.feeds}) > 1 for fed in source.feeds}
        available = [each for each in available if each.split != GENERATED_SPLIT or each not in shared]
    return available


def named_by(globs: Sequence[str], task_splits: Iterable[TaskSplit]) -> list[TaskSplit]:
    """No glob means every task but the optional ones."""
    if globs:
        return [each for each in task_splits if any(fnmatchcase(each.task, glob) for glob in globs)]
    return [each for each in task_splits if each.task not in optional_tasks()]


def select_task_splits(
    sources: Sequence[Source], given: Sequence[str], globs: Sequence[str], split: str | None
) -> list[TaskSplit]:
    """Those that the given locations feed, narrowed by task globs and split."""
    available = fed_task_splits(sources, given, split)
    names = {each.task for each in available}
    known = names | {task for benchmark in benchmarks().values() for task in benchmark.task_names} | optional_tasks()
    for glob in globs:
        if not any(fnmatchcase(name, glob) for name in known):
            raise unknown_name("task", glob, known)
        if not any(fnmatchcase(name, glob) for name in names):
            raise ConfigError(f"There is no data for the task {glob!r}. Give it with --data.")
    chosen = named_by(globs, available)
    if split and chosen and not any(each.split == split for each in chosen):
        raise unknown_name("split", split, {each.split for each in chosen})
    return [each for each in chosen if split in (None, each.split)]
