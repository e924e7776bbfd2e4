"""`eval_laiw`: LAiW's own evaluation, on top of `evaluate`."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from legal_assets.api.arguments import HomeArgument, Location, path_or_none, texts
from legal_assets.api.evaluation import run_call
from legal_assets.api.session import Session
from legal_assets.core.atomic import replacing
from legal_assets.core.errors import ConfigError, InputError, Problem, unknown_name
from legal_assets.core.home import Home
from legal_assets.core.options import parse_options
from legal_assets.engine.call_checks import register_models
from legal_assets.engine.calls import Call
from legal_assets.files.json_files import read_json
from legal_assets.scoring.counts import PROTOCOLS, Protocol
from legal_assets.scoring.intervals import Estimate, estimate
from legal_assets.store.partitions import Partition
from legal_assets.store.store import Store
from legal_assets.tasks.laiw.catalog import DEFINITIONS, PUBLISHED_TASKS, TEST_SPLIT
from legal_assets.tasks.laiw.eval_models import eval_model
from legal_assets.tasks.laiw.prompts import PromptSettings
from legal_assets.tasks.laiw.write_outs import Row, write_write_out
from legal_assets.tasks.stored import require, stored_items, task_of

_MODEL_PROMPTS = ("no_prompt", "finma_prompt")


@dataclass(frozen=True)
class TaskResult:
    task: str
    dataset_version: str
    rows: list[Row]
    metrics: dict[Protocol, dict[str, Estimate]]


@dataclass(frozen=True)
class LaiwResults:
    model: str
    tasks: list[TaskResult]
    # What LAiW writes to `output_path`, with the corrected scores beside the official ones.
    summary: dict[str, Any]
    write_outs: list[Path]
    problems: list[Problem]


def eval_laiw(
    model: str,
    model_args: str = "",
    *,
    tasks: str | None = None,
    model_prompt: str = "no_prompt",
    num_fewshot: int = 0,
    limit: float | None = None,
    batch_size: str | None = None,
    max_batch_size: int | None = None,
    device: str | None = None,
    no_cache: bool = False,
    write_out: bool = False,
    output_base_path: Location = ".",
    output_path: Location | None = None,
    description_dict_path: Location | None = None,
    check_integrity: bool = False,
    data: Location | Iterable[Location] = (),
    home: HomeArgument = None,
) -> LaiwResults:
    """Run LAiW with the arguments of its own eval.py. Results are stored under the model name `eval:<pretrained>`.

    Example:
        eval_laiw("hf-causal-experimental", "pretrained=ID", tasks="legal_ar").summary["results"]
    """
    if limit is not None and not 0 < limit < math.inf:
        raise ConfigError(f"--limit must be a number above 0, not {limit:g}.")
    if model_prompt not in _MODEL_PROMPTS:
        raise unknown_name("model prompt", model_prompt, _MODEL_PROMPTS)
    folder, file, descriptions = (
        Path(output_base_path).expanduser(),
        *map(path_or_none, (output_path, description_dict_path)),
    )
    _check_destinations(folder if write_out else None, file)
    is_auto = max_batch_size and (batch_size or "auto").startswith("auto")
    chosen = eval_model(model, model_args, str(max_batch_size) if is_auto else batch_size, device)
    prompting = PromptSettings.model_validate(
        {
            "descriptions": read_descriptions(descriptions) if descriptions else {},
            "model_prompt": model_prompt,
            "examples_from_test": not num_fewshot,
        }
    )
    settings = prompting.model_dump(exclude_defaults=True)
    options = {
        "fewshot": num_fewshot,
        "max_tokens": chosen.max_tokens,
        "use_cache": not no_cache,
        "task_settings": settings,
    }
    call = Call(texts("data", data), [chosen.spec], task_patterns(tasks), TEST_SPLIT, parse_options(options), False)
    results, problems = _evaluate(Home.locate(home), call, limit, check_integrity=check_integrity)
    written = [write_write_out(folder, result.task, result.rows) for result in results if write_out]
    summary = {
        "results": _values(results, "official"),
        "corrected": _values(results, "corrected"),
        "versions": {each.task: each.dataset_version for each in results},
        "config": {
            "model": model,
            "model_args": model_args,
            "model_prompt": model_prompt,
            "num_fewshot": num_fewshot,
            "batch_size": batch_size,
            "device": device,
            "no_cache": no_cache,
            "limit": limit,
        },
    }
    if file:
        with replacing(file) as scratch:
            scratch.write_text(json.dumps(summary, indent=2, ensure_ascii=False), encoding="utf-8")
    return LaiwResults(chosen.spec.name, results, summary, written, problems)


def _values(results: Sequence[TaskResult], protocol: Protocol) -> dict[str, dict[str, float]]:
    return {each.task: {name: found.value for name, found in each.metrics[protocol].items()} for each in results}


def _check_destinations(folder: Path | None, file: Path | None) -> None:
    """Before the run, which may take hours."""
    if file and file.expanduser().is_dir():
        raise ConfigError(f"--output_path {file} is a folder. Name a file.")
    for wanted in filter(None, (folder, file and file.parent)):
        absolute = wanted.expanduser().absolute()
        nearest = next(each for each in (absolute, *absolute.parents) if each.exists())
        if not nearest.is_dir():
            raise ConfigError(f"Nothing can be written to {wanted}, because {nearest} is a file.")


def task_patterns(tasks: str | None) -> list[str]:
    """`--tasks` as globs that match LAiW's tasks and no others."""
    patterns = [pattern.strip() for pattern in (tasks or "").split(",") if pattern.strip()] or ["*"]
    narrowed = []
    for pattern in patterns:
        matches = [task for task in PUBLISHED_TASKS if fnmatchcase(task, pattern)]
        if not matches and pattern not in DEFINITIONS:
            raise unknown_name("LAiW task", pattern, PUBLISHED_TASKS)
        # A wildcard stays one where it can, since it asks only for those of its tasks that have data.
        narrowed += [pattern] if pattern.startswith("legal_") else ["legal_*"] if pattern == "*" else matches
    return narrowed


def read_descriptions(path: Path) -> dict[str, str]:
    try:
        descriptions = read_json(path)
    except InputError as error:
        raise ConfigError(f"--description_dict_path: {error}") from error
    if not isinstance(descriptions, dict) or not all(isinstance(each, str) for each in descriptions.values()):
        raise ConfigError(f"--description_dict_path: {path} must hold one object, from task names to texts.")
    return descriptions


def _evaluate(
    home: Home, call: Call, limit: float | None, *, check_integrity: bool
) -> tuple[list[TaskResult], list[Problem]]:
    """Run the call's one model. A task with a failed request has no result, as its score would be wrong."""
    count = int(limit) if limit else None
    if count == 0 or check_integrity:
        with Session(home) as session:
            register_models(home, call.models, call.options)
            found = session.prepare(call.scope)
        if check_integrity and found.problems:
            raise ConfigError("\n".join(["--check_integrity found faults in the data:", *map(str, found.problems)]))
        if limit and count == 0:
            count = _share_of_first_task(found.datasets, call.tasks, limit)
    run = run_call(home, replace(call, options=call.options.model_copy(update={"limit": count})))
    store, results = Store(home), []
    for key in sorted(key for key in run.keys if key.task in DEFINITIONS):
        outputs = require(store, "outputs", key)
        if outputs.asking.tally["failed"]:
            run.problems.append(Problem(key.task, "is neither shown nor written out until every request is answered"))
        else:
            results.append(_result(store, outputs, count))
    return results, run.problems


def _share_of_first_task(datasets: Sequence[Partition], globs: Sequence[str], share: float) -> int | None:
    """LAiW turns a fraction into a count at the first task, and keeps that count for the others."""
    first = next((items for glob in globs for items in datasets if fnmatchcase(items.key.task, glob)), None)
    if first is None:
        return None
    if not (count := int(first.dataset.askable * share)):
        raise ConfigError(f"--limit {share} leaves none of the {first.dataset.askable} rows of {first.key.task}.")
    return count


def _result(store: Store, outputs: Partition, limit: int | None) -> TaskResult:
    """The store may hold a larger run than was asked for, so the first rows are scored on their own."""
    task, items = task_of(outputs), {item.item_id: item for item in stored_items(store, outputs)}
    stored = list(islice(store.rows(outputs, "outputs", ["item_id", "prompt", "output"]), limit))
    rows = [Row(place, row["prompt"], row["output"], items[row["item_id"]].answer) for place, row in enumerate(stored)]
    counts: dict[Protocol, list[tuple[str, dict[str, float]]]] = {protocol: [] for protocol in PROTOCOLS}
    asked = {row["item_id"] for row in stored}
    for score in store.rows(require(store, "scores", outputs.key), "scores"):
        if score["item_id"] in asked:
            counts[score["protocol"]].append((score["cluster_id"], dict(score["counts"])))
    metrics = {protocol: estimate(counts[protocol], partial(task.metrics, protocol=protocol)) for protocol in PROTOCOLS}
    return TaskResult(task.name, outputs.asking.dataset_version, rows, metrics)
