"""`generate`: new questions from transcripts, and altered copies of contracts."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from legal_assets.api.arguments import HomeArgument, Location, Names, texts
from legal_assets.api.session import Session
from legal_assets.core.errors import Problem
from legal_assets.core.home import Home
from legal_assets.core.records import TaskSplit
from legal_assets.engine.preparation import PreparedData, file_problems
from legal_assets.engine.selection import Scope, given_filter
from legal_assets.engine.stages.generation import chosen_tasks, register_generator
from legal_assets.store import locations
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.problems import stored_problems
from legal_assets.store.store import Store
from legal_assets.tasks.audit.checks import NO_SHORTCUTS
from legal_assets.tasks.base import GENERATED_SPLIT
from legal_assets.tasks.hooks import GENERATED_QUESTIONS
from legal_assets.tasks.registry import question_maker
from legal_assets.tasks.stored import available_task_splits, require, shows_sample, stored_sources, verdicts


@dataclass
class TaskSummary:
    """One task of the split `generated`, over all of the home's cases or contracts."""

    task: str
    cases: int = 0
    questions: int = 0
    # None where there is nothing to audit.
    passes_audit: bool | None = None
    generators: list[str] = field(default_factory=list)
    kept: int = 0
    rejected: dict[str, int] = field(default_factory=dict)
    kept_share: float | None = None
    # The cells of a review table that got no altered copy, by reason.
    left_out: dict[str, int] = field(default_factory=dict)


@dataclass
class Generated:
    tasks: list[TaskSummary]
    problems: list[Problem]
    sample: bool


def generate(
    data: Location | Iterable[Location] = (),
    *,
    tasks: Names = (),
    generator: str | None = None,
    seed: int | None = None,
    limit: int | None = None,
    write_distractors: bool = False,
    max_tokens: int | None = None,
    home: HomeArgument = None,
) -> Generated:
    """Make the split `generated`: new questions from transcripts, and altered copies of a review table's contracts.

    Args:
        generator: The model that writes intention questions.
        seed: Default: the home's last, at first 0.
        limit: Questions for each case or contract, and task. Default: the home's last, at first 60.
        write_distractors: The generator also writes the other tasks' wrong options.
        max_tokens: The generator's output budget for a request.

    Example:
        generate("arguments/", seed=7).tasks
    """
    where, globs = Home.locate(home), texts("tasks", tasks)
    register_generator(where, generator, write_distractors)
    with Session(where) as session:
        store, given = session.store, [locations.normalized(each) for each in texts("data", data)]
        locations.remember(where, given)
        session.observe()
        problems = file_problems(store)
        is_given = given_filter(given, stored_sources(store))
        problems = [each for each in problems if is_given(each.path)]
        failed_files = {each.path for each in problems if not each.warning}

        def is_usable(path: str | Path) -> bool:
            return is_given(path) and str(path) not in failed_files

        if failed_files and not question_maker().tasks(store, is_usable):
            return Generated([], problems, sample=False)
        tasks = chosen_tasks(store, globs, is_usable)
        config = {
            "tasks": tasks,
            "seed": seed,
            "limit": limit,
            "generator": generator,
            "write_distractors": write_distractors,
            "max_tokens": max_tokens,
        }
        config = {key: value for key, value in config.items() if value is not None}
        session.launcher.launch("generate", {GENERATED_QUESTIONS: config | {"data": given}})
        session.models.close()
        made = require(store, GENERATED_QUESTIONS, Key())
        problems += stored_problems(store, made)
        is_made = any(each.split == GENERATED_SPLIT for each in available_task_splits(store))
        prepared = session.prepare(Scope(split=GENERATED_SPLIT)) if is_made else PreparedData([], [], sample=False)
        elsewhere = file_problems(store)
        ready, item_problems = prepared.datasets, [each for each in prepared.problems if each not in elsewhere]
        audits = {items.key.task: _passes_audit(store, items) for items in ready}
        # For a run the failed audit is a warning; here it means that the work went wrong.
        failed = {str(TaskSplit(task, GENERATED_SPLIT)) for task in tasks if audits.get(task) is False}
        problems += [replace(each, warning=False) if each.path in failed else each for each in item_problems]
        summaries = [_summary(store, made, task, audits.get(task)) for task in tasks]
        return Generated(summaries, list(dict.fromkeys(problems)), shows_sample(store))


def _passes_audit(store: Store, items: Partition) -> bool | None:
    audited = [check for check in verdicts(store, items) if check.name == NO_SHORTCUTS]
    return not any(check.offenders for check in audited) if audited else None


def _summary(store: Store, made: Partition, task: str, passes_audit: bool | None) -> TaskSummary:
    rows = [row for row in store.rows(made, GENERATED_QUESTIONS) if row["task"] == task]
    written = [row for row in rows if row["generator"]]
    rejected = _by_reason(written)
    kept = sum(row["kept"] for row in written)
    return TaskSummary(
        task,
        cases=sum(row["questions"] > 0 for row in rows),
        questions=sum(row["questions"] for row in rows),
        passes_audit=passes_audit,
        generators=sorted({row["generator"] for row in written}),
        kept=kept,
        rejected=dict(rejected.most_common()),
        kept_share=kept / (kept + rejected.total()) if kept or rejected else None,
        left_out=dict(_by_reason(row for row in rows if not row["generator"]).most_common()),
    )


def _by_reason(rows: Iterable[Mapping[str, Any]]) -> Counter[str]:
    return sum((Counter(json.loads(row["rejected"] or "{}")) for row in rows), Counter[str]())
