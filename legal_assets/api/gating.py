"""`gate`: whether a model's results are good enough to release."""

import glob
from collections.abc import Iterable, Mapping
from contextlib import chdir, closing, suppress
from pathlib import Path
from typing import Any

from legal_assets.analysis.baseline import TaskScores, read_baseline, refuse_to_overwrite, write_baseline
from legal_assets.analysis.gate import Condition, Criteria, Gate, Requirement, check, check_scale
from legal_assets.analysis.results import results_of
from legal_assets.api.arguments import HomeArgument, Location, Names, path_or_none, texts
from legal_assets.api.comparing import checked_protocol
from legal_assets.api.evaluation import evaluate, run_call
from legal_assets.api.staleness import status
from legal_assets.core.arguments import check_cap
from legal_assets.core.errors import ConfigError, LegalAssetsError
from legal_assets.core.home import Home
from legal_assets.core.records import TaskSplit
from legal_assets.engine.calls import Call, Model
from legal_assets.engine.planner import Action, Work
from legal_assets.models.base import ModelSpec
from legal_assets.models.registry import open_backend, recall_model, resolve_model
from legal_assets.scoring.counts import Protocol
from legal_assets.store.partitions import Key, Partition, Selection
from legal_assets.store.reading import existing_store
from legal_assets.store.store import Store

# Any other model may just be out of reach, or known only by its imported outputs.
_OWN_BACKENDS = ("python", "http", "predictions")


def gate(
    model: Model,
    *,
    min: float | None = None,
    require: Names = (),
    baseline: Location | None = None,
    against: str | None = None,
    max_newly_wrong: int | None = None,
    save: Location | None = None,
    total: bool = False,
    data: Location | Iterable[Location] = (),
    judge: Model | Iterable[Model] | None = None,
    max_cost: float | None = None,
    tasks: Names = (),
    split: str | None = None,
    protocol: Protocol = "official",
    home: HomeArgument = None,
) -> Gate:
    """Check a model's results. An incomplete or stale result never passes.

    A function or endpoint with no revision is asked afresh first, with the options of its stored results.

    Args:
        model: A model with stored results, a variant as `MODEL+NAME`, or a function.
        min: The lowest score, from 0 to 100, that passes on each task. A reviewed score takes the judge's place.
        require: Conditions on any metric, such as `recall_at_10>=0.8`. A result that lacks the metric fails.
        baseline: A file that `save` wrote, in any home. An item that scores less than there is newly wrong.
        against: A model against whose stored results there must be no significant drop, on any task or total.
        max_newly_wrong: How many items may be newly wrong in all. Default: none with `baseline`, any with `against`.
        save: Write each item's score to this file, if the gate passes.
        total: Apply `min` to each benchmark's total in place of each task.
        data: Evaluate the model on this data first, and check only those tasks. That works in a new home.
        judge: With `data`, the model that grades open answers.
        max_cost: A cap in US dollars on what is asked.

    Returns:
        A `Gate` with `passed`, each condition with its reason, and `newly_wrong`. It is true only if it passed.

    Example:
        assert gate("python:app.py:answer", data="leases.csv", min=70, baseline="baseline.json")
    """
    where, protocol = Home.locate(home), checked_protocol(protocol)
    name = resolve_model(model, where).name if callable(model) else model
    selection, data = Selection((), texts("tasks", tasks), split), texts("data", data)
    own = {} if data else _results(existing_store(where), name, selection)
    check_conditions(name, min, against)
    check_cap(max_cost)
    if total and (min is None or tasks):
        raise ConfigError(
            "--total applies --min to the total of all of a benchmark's tasks. Give --min, and no --task."
        )
    if max_newly_wrong is not None and (max_newly_wrong < 0 or (baseline is None and against is None)):
        raise ConfigError("--max-newly-wrong takes a number from 0, and goes with --baseline or --against.")
    if judge and not data:
        raise ConfigError("--judge goes with --data. A stored result keeps its own judge.")
    requirements = [Requirement.parse(each) for each in texts("require", require)]
    saved = None if baseline is None else read_baseline(Path(baseline).expanduser(), protocol)
    if target := path_or_none(save):
        refuse_to_overwrite(target)

    problems = []
    if data:
        scope: dict[str, Any] = {"tasks": selection.tasks, "split": split, "max_cost": max_cost, "home": where.root}
        run = evaluate(data, [model], judge=judge, baselines=False, resume=False, **scope)
        problems = [Condition("complete", "data", "all", False, str(each)) for each in run.problems if not each.warning]
        wanted = [*run.task_splits, *(each for each in saved or () if selection.includes(Key(*each)))]
        asked = {key.task_split for key in run.keys}
        if not asked:
            return Gate(name, problems)
        selection = Selection((), [glob.escape(each.task) for each in wanted], split)
        doubts = _doubts(where, model, _results(Store(where), name, selection), asked)
    else:
        try:
            doubts = _ask_if_unversioned(where, model, own, max_cost)
        except LegalAssetsError as error:
            return Gate(name, [Condition("complete", *each, False, str(error)) for each in own])
    store = existing_store(where)
    stale = {work.key: _cause_of(work) for work in status(home=where.root).stale} | doubts
    criteria = Criteria(min, total, requirements, against, saved, max_newly_wrong)
    found = check(store, name, stale, selection, protocol, criteria)
    found.conditions += problems
    if target and found.passed:
        results = _results(store, name, selection)
        write_baseline(target, protocol, {key: TaskScores.of(store, each, protocol) for key, each in results.items()})
    elif target:
        found.warnings.append(f"{target} was not written, because the gate fails.")
    return found


def check_conditions(model: str, floor: float | None, against: str | None) -> None:
    if not isinstance(model, str) or against == "":
        raise ConfigError("Give each model by the name under which its results are stored.")
    if floor is not None:
        check_scale(floor, "--min")
    if against == model:
        raise ConfigError(
            f"--against names {model} itself. To compare with an earlier state, write it with --save FILE, "
            "and give that file as --baseline."
        )


def _results(store: Store, model: str, selection: Selection) -> dict[TaskSplit, Partition]:
    return results_of(store, store.all("metrics"), model, selection)


def _folder_of(model: Model, home: Home) -> Path:
    """Where the model's name is looked up: here, or else where it was last run."""
    try:
        _is_versioned(resolve_model(model, home), home)
    except ConfigError:
        with suppress(ConfigError):
            if isinstance(model, str) and (last := Path(recall_model(model, home).settings.get("folder", ""))).is_dir():
                return last
    return Path()


def _is_versioned(spec: ModelSpec, home: Home) -> bool:
    """Raises ConfigError for a user's system that cannot be found or loaded."""
    with closing(open_backend(spec, home)) as backend:
        if spec.backend in _OWN_BACKENDS:
            backend.identity()
        return backend.is_versioned


def _needs_asking(model: Model, home: Home) -> bool:
    if isinstance(model, str) and model not in home.recall("models"):
        return False
    spec = recall_model(model, home) if isinstance(model, str) else resolve_model(model, home)
    try:
        # A function that is given here may not be the one that made the stored result.
        return not _is_versioned(resolve_model(model, home), home) or callable(model)
    except LegalAssetsError:
        if spec.backend in _OWN_BACKENDS:
            raise
        return False


def _cause_of(work: Work) -> str:
    """Where no run can help, it also says what the user must do."""
    return f"{work.reason}; {work.held}" if work.action is Action.RETIRE and work.held else work.reason


def _doubts(home: Home, model: Model, own: Mapping[TaskSplit, Partition], asked: set[TaskSplit]) -> dict[Key, str]:
    left_out = [result.key for where, result in own.items() if where not in asked]
    return dict.fromkeys(left_out, "it was not asked now") if left_out and _needs_asking(model, home) else {}


def _ask_if_unversioned(
    home: Home, model: Model, own: Mapping[TaskSplit, Partition], max_cost: float | None
) -> dict[Key, str]:
    """Returns the results that could not be made again."""
    with chdir(_folder_of(model, home)):
        if not _needs_asking(model, home):
            return {}
        calls: dict[tuple[str, str], list[Partition]] = {}
        for result in own.values():
            calls.setdefault((result.key.split, result.options.model_dump_json()), []).append(result)
        asked = set()
        for (split, _), results in calls.items():
            tasks = [glob.escape(each.key.task) for each in results]
            call = Call((), [resolve_model(model, home)], tasks, split, results[0].options, baselines=False)
            run = run_call(home, call, max_cost=max_cost, resume=False)
            asked |= {key.task_split for key in run.keys}
            max_cost = max_cost and max(0.0, max_cost - (run.counts["spent_usd"] or 0.0))
        return _doubts(home, model, own, asked)
