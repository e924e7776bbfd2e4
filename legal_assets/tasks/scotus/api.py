"""The oral-argument benchmark's own functions: `parse` and `generate`."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import filter as matching
from pathlib import Path

from legal_assets.api.arguments import HomeArgument, Location, Names, texts
from legal_assets.api.session import Session
from legal_assets.core.errors import ConfigError, Problem, any_failure, unknown_name
from legal_assets.core.home import Home
from legal_assets.core.records import Form, TaskSplit
from legal_assets.engine.generation_orders import place_generation_order
from legal_assets.engine.preparation import PreparedData, file_problems
from legal_assets.engine.selection import Scope, given_filter
from legal_assets.models.base import ModelSpec
from legal_assets.models.registry import open_backend, remember_model, resolve_model
from legal_assets.store import locations
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.problems import stored_problems
from legal_assets.store.store import Store
from legal_assets.tasks.audit.checks import NO_SHORTCUTS
from legal_assets.tasks.base import GENERATED_SPLIT
from legal_assets.tasks.scotus.dialogues import stored_transcripts, transcript_sources
from legal_assets.tasks.scotus.generation.question_store import ASSET
from legal_assets.tasks.scotus.kinds import KINDS
from legal_assets.tasks.scotus.transcripts.reading import read_transcript
from legal_assets.tasks.scotus.transcripts.transcript import Transcript
from legal_assets.tasks.stored import available_task_splits, require, shows_sample, stored_sources, verdicts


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


def parse(file: Location) -> Transcript:
    """Read one transcript as turns, roles and conversations. Nothing is stored.

    Example:
        parse("Martin v. United States _ Oyez.pdf").turns[0].speaker
    """
    if not Path(file).is_file():
        raise ConfigError(f"There is no file {file}.")
    return read_transcript(Path(file))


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
    """Make new questions from transcripts, as the split `generated`, and audit them.

    Args:
        generator: The model that writes intention questions.
        seed: Default: the home's last, at first 0.
        limit: Questions for each case and task. Default: the home's last, at first 60.
        write_distractors: The generator also writes the other tasks' wrong options.
        max_tokens: The generator's output budget for a request.

    Example:
        generate("arguments/", seed=7).tasks
    """
    where, tasks = Home.locate(home), _tasks(texts("tasks", tasks))
    if generator:
        _register_generator(where, resolve_model(generator, where))
    elif write_distractors:
        raise ConfigError("--write-distractors needs a model: add --generator MODEL.")
    with Session(where) as session:
        store, given = session.store, [locations.normalized(each) for each in texts("data", data)]
        locations.remember(where, given)
        session.observe()
        problems = file_problems(store)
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
            "seed": seed,
            "limit": limit,
            "generator": generator,
            "write_distractors": write_distractors,
            "max_tokens": max_tokens,
        }
        config = {key: value for key, value in config.items() if value is not None}
        session.launcher.launch("generate", {ASSET: config})
        place_generation_order(store, given, config)
        session.models.close()
        made = require(store, ASSET, Key())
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


def _tasks(globs: Sequence[str]) -> list[str]:
    for glob in globs:
        if not matching(KINDS, glob):
            raise unknown_name("oral-argument task", glob, KINDS)
    return [task for task in KINDS if not globs or any(matching([task], glob) for glob in globs)]


def _register_generator(home: Home, spec: ModelSpec) -> None:
    backend = open_backend(spec, home)
    if not {Form.TEXT, Form.CHOICE} <= backend.forms:
        raise ConfigError(f"The model {spec.name} cannot write text, so it cannot be a generator.")
    backend.identity()
    remember_model(spec, home)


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
