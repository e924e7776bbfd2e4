"""The one run function. The command line, the Python API and the UI's job `run` all go through it."""

from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from legal_assets.core.errors import LegalAssetsError, Problem
from legal_assets.core.records import TaskSplit
from legal_assets.engine import preparation
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.call_checks import (
    check_models,
    model_problems,
    overtaken,
    replacements,
    result_problems,
    stored_apart,
)
from legal_assets.engine.calls import Call
from legal_assets.engine.evaluation import Prepared, Progress, Starting, evaluate
from legal_assets.engine.goals import plan_results
from legal_assets.engine.orders import place_order
from legal_assets.engine.planner import Action, Plan
from legal_assets.engine.stages.sources import imported_results
from legal_assets.engine.targets import Target, baselines_first, targets_of
from legal_assets.engine.verdicts import refresh_verdicts
from legal_assets.store import locations
from legal_assets.store.partitions import TRIAL, Key
from legal_assets.store.store import Store
from legal_assets.tasks.stored import is_sealed, require, scorecard_of

_REBUILT = "was damaged, and has been made again"
_RESUMED = "goes on where an interrupted run stopped. If it has changed since then, run it once more"


@dataclass(frozen=True)
class Outcome:
    task_splits: list[TaskSplit]
    problems: list[Problem]
    sample: bool
    keys: list[Key]
    # The counts of each model's requests, and the models that the calls name.
    tallies: dict[str, Counter[str]]
    named: list[str]


class Evaluation:
    """Some calls, from their files to stored results. `steps` runs in a Dagster step, and only if there is work."""

    def __init__(self, store: Store, models: ModelPool, calls: Sequence[Call], max_cost: float | None) -> None:
        self.store, self.models, self.calls = store, models, calls
        check_models(store.home, models, calls, max_cost)
        for call in calls:
            locations.remember(store.home, call.scope.data)
        self._damage = store.damage()
        self._replacements: list[Problem] = []
        self._final_plan: Plan | None = None

    def has_work(self) -> bool:
        if not all(preparation.is_prepared(self.store, call.scope) for call in self.calls):
            return True
        planned = plan_results(self.store, self.models, self._targets, afresh=True)
        # Every use of a sealed split is recorded, a cached one too.
        uses_sealed = any(is_sealed(items) for data in self._data for items in data.datasets)
        if planned.work or uses_sealed or unscored_targets(self.store, self.models):
            return True
        self._final_plan = planned
        return False

    def steps(self, run_id: str) -> Generator[Progress, None, None]:
        store, models = self.store, self.models
        for call in self.calls:
            yield Prepared(preparation.prepare(store, call.scope, run_id, remote=True))
        for name in ("_data", "_targets", "input_problems"):
            vars(self).pop(name, None)
        _ = self.input_problems  # It raises for a wrong call, before any model is asked.
        refresh_verdicts(store, models)
        for progress in evaluate(store, models, self._targets, run_id):
            if isinstance(progress, Starting):
                self._replacements += replacements(progress.work)
            yield progress
        yield from evaluate(store, models, unscored_targets(store, models), run_id, may_ask=False)
        # A limited result that another run has replaced meanwhile is stored apart.
        self._final_plan = plan_results(store, models, self._targets)
        apart = (work.key for work in self._final_plan.work if work.asks and work.key.part == TRIAL)
        if displaced := {key._replace(part="") for key in apart if key not in models.tallies}:
            yield from evaluate(store, models, [each for each in self._targets if each.key in displaced], run_id)

    def finish(self) -> Outcome:
        """Only a call that has finished becomes a standing order, which the sensor then keeps current."""
        store, models = self.store, self.models
        assert self._final_plan is not None
        problems = [*self.input_problems, *self._replacements, *overtaken(self._final_plan)]
        problems += [each if each in store.damage() else replace(each, cause=_REBUILT) for each in self._damage]
        problems += [Problem(model, _RESUMED, warning=True) for model in models.resumed]
        trials = ((key, key._replace(part=TRIAL)) for key in self._final_plan.keys)
        keys = list(dict.fromkeys(trial if trial in models.tallies else key for key, trial in trials))
        problems += stored_apart(keys)
        named = list(dict.fromkeys(model for call in self.calls for model in call.order.models))
        tallies = {model: Counter[str]() for model in named}
        for key in sorted(keys, key=lambda key: key.task_split):
            tallies.setdefault(key.model, Counter()).update(self._tally(key))
            problems += result_problems(store, key)
        for call in self.calls:
            place_order(store.home, call.order)
        task_splits = list(dict.fromkeys(items.key.task_split for data in self._data for items in data.datasets))
        sample = any(data.sample for data in self._data)
        return Outcome(task_splits, list(dict.fromkeys(problems)), sample, keys, tallies, named)

    @cached_property
    def input_problems(self) -> list[Problem]:
        """What is wrong with the files, or does not fit between them and the models."""
        return [
            problem
            for call, data in zip(self.calls, self._data, strict=True)
            for problem in (*data.problems, *model_problems(self.store, self.models, call, data))
        ]

    @cached_property
    def _data(self) -> list[preparation.PreparedData]:
        return [preparation.prepared_data(self.store, call.scope) for call in self.calls]

    @cached_property
    def _targets(self) -> list[Target]:
        pairs = zip(self.calls, self._data, strict=True)
        return baselines_first(
            each for call, data in pairs for each in targets_of(self.store, call.order, data.datasets)
        )

    def _tally(self, key: Key) -> dict[str, Any]:
        if key in self.models.tallies:
            return dict(self.models.tallies[key])
        tally = require(self.store, "outputs", key).asking.tally
        cached = tally["requests"] - tally["failed"]
        return {**tally, "computed": 0, "computed_tokens": 0, "spent_usd": 0, "cached": cached}


def unscored_targets(store: Store, models: ModelPool) -> list[Target]:
    """Imported outputs that have no scores yet, and results that an earlier scorer made. They need no model."""
    keys = imported_results(store)
    for result in store.all("metrics"):
        with suppress(LegalAssetsError):  # Its plug-in may be gone.
            if result.scorer_version != scorecard_of(result).version and not is_sealed(result):
                keys.append(result.key)
    work = plan_results(store, models, list(map(Target, dict.fromkeys(keys)))).work
    return [Target(each.key) for each in work if each.result.imported or each.action is Action.RESCORE]
