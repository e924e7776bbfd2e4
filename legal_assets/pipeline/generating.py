"""The job of `legal-assets generate`: transcripts in, audited items out."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fnmatch import filter as matching

from legal_assets.core.errors import ConfigError, Problem, any_failure, unknown_name
from legal_assets.core.home import Home
from legal_assets.core.records import Form, TaskSplit
from legal_assets.models.base import ModelSpec
from legal_assets.models.registry import open_backend, remember_model
from legal_assets.pipeline import locations
from legal_assets.pipeline.automation.regeneration import place_generation_order
from legal_assets.pipeline.selection import given_filter
from legal_assets.pipeline.session import Session
from legal_assets.pipeline.stages.checks import verdicts
from legal_assets.pipeline.stages.dialogues import stored_transcripts, transcript_sources
from legal_assets.pipeline.stages.generation import ASSET
from legal_assets.pipeline.stages.items import require
from legal_assets.pipeline.stages.problems import stored_problems
from legal_assets.pipeline.stages.sources import available_task_splits, shows_sample, stored_sources
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.store import Store
from legal_assets.tasks.audit.checks import NO_SHORTCUTS
from legal_assets.tasks.scotus.kinds import GENERATED_SPLIT, KINDS


@dataclass(frozen=True)
class GenerationPlan:
    data: Sequence[str] = ()
    tasks: Sequence[str] = ()
    seed: int | None = None
    limit: int | None = None
    generator: ModelSpec | None = None
    write_distractors: bool = False
    max_tokens: int | None = None


@dataclass
class TaskSummary:
    """One task of the split `generated`, over all of the home's cases."""

    task: str
    cases: int = 0
    questions: int = 0
    # None where there is nothing to audit.
    passes_audit: bool | None = None
    generators: list[str] = field(default_factory=list)
    kept: int = 0
    rejected: dict[str, int] = field(default_factory=dict)
    kept_share: float | None = None


@dataclass
class Generated:
    tasks: list[TaskSummary]
    problems: list[Problem]
    sample: bool


def run_generation(home: Home, plan: GenerationPlan) -> Generated:
    tasks = _tasks(plan.tasks)
    _check_generator(home, plan)
    with Session(home) as session:
        store, given = session.store, [locations.normalized(each) for each in plan.data]
        locations.remember(home, given)
        problems = session.observe()
        is_given = given_filter(given, stored_sources(store))
        problems = [each for each in problems if is_given(each.path)]
        transcripts, failed_files = stored_transcripts(store), {each.path for each in problems if not each.warning}
        usable = (str(each.path) for each in transcript_sources(store) if str(each.path) not in failed_files)
        if not transcripts or not any(map(is_given, usable)):
            if not any_failure(problems):
                raise ConfigError("There is no transcript to make questions from. Give one with --data.")
            return Generated([], problems, sample=False)
        config = {
            "tasks": tasks,
            "cases": [each.case for path, each in transcripts.items() if is_given(path)],
            "seed": plan.seed,
            "limit": plan.limit,
            "generator": plan.generator and plan.generator.name,
            "write_distractors": plan.write_distractors,
            "max_tokens": plan.max_tokens,
        }
        config = {key: value for key, value in config.items() if value is not None}
        session.materialize("generate", ops={ASSET: config})
        place_generation_order(store, given, config)
        session.models.close()
        made = require(store, ASSET, Key())
        problems += stored_problems(store, made)
        ready, item_problems = session.prepare(
            [each for each in available_task_splits(store) if each.split == GENERATED_SPLIT]
        )
        audits = {items.key.task: _passes_audit(store, items) for items in ready}
        # For a run the failed audit is a warning; here it means that the work went wrong.
        failed = {str(TaskSplit(task, GENERATED_SPLIT)) for task in tasks if audits.get(task) is False}
        problems += [replace(each, warning=False) if each.path in failed else each for each in item_problems]
        summaries = [_summary(store, made, task, audits.get(task)) for task in tasks]
        return Generated(summaries, list(dict.fromkeys(problems)), shows_sample(store))


def _tasks(globs: Sequence[str]) -> list[str]:
    for glob in globs:
        if not matching(KINDS, glob):
            raise unknown_name("oral-argument task", glob, KINDS)
    return [task for task in KINDS if not globs or any(matching([task], glob) for glob in globs)]


def _check_generator(home: Home, plan: GenerationPlan) -> None:
    if plan.generator is None:
        if plan.write_distractors:
            raise ConfigError("--write-distractors needs a model: add --generator MODEL.")
        return
    backend = open_backend(plan.generator, home)
    if not {Form.TEXT, Form.CHOICE} <= backend.forms:
        raise ConfigError(f"The model {plan.generator.name} cannot write text, so it cannot be a generator.")
    backend.identity()
    remember_model(plan.generator, home)


def _passes_audit(store: Store, items: Partition) -> bool:
    return not any(check.offenders for check in verdicts(store, items) if check.name == NO_SHORTCUTS)


def _summary(store: Store, made: Partition, task: str, passes_audit: bool | None) -> TaskSummary:
    rows = [row for row in store.rows(made, ASSET) if row["task"] == task]
    written = [row for row in rows if row["generator"]]
    rejected = sum((Counter(json.loads(row["rejected"])) for row in written), Counter[str]())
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
    )
