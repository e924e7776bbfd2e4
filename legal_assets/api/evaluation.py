"""`evaluate`: data and models in, results in DuckDB."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, Literal, overload

from legal_assets.api.arguments import HomeArgument, Location, Names
from legal_assets.api.calls import Call, Model, build_call, study_calls
from legal_assets.api.records import DryRun, Run
from legal_assets.api.session import Session
from legal_assets.core.errors import ConfigError, Problem
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.core.records import TaskSplit
from legal_assets.models.base import ModelSpec
from legal_assets.models.registry import open_backend, remember_model
from legal_assets.planning.forecast import first_prompt, forecast
from legal_assets.planning.goals import plan_results
from legal_assets.planning.orders import place_order
from legal_assets.planning.planner import Plan
from legal_assets.planning.preparation import PreparedData, prepared_data, rehearse
from legal_assets.planning.wishes import Wish, is_baseline, wishes_of
from legal_assets.stages.model_pool import ModelPool, with_overrides
from legal_assets.stages.outputs import can_take
from legal_assets.stages.paying import refuse_unpriced
from legal_assets.store.partitions import TRIAL, Key
from legal_assets.store.rehearsal import Rehearsal
from legal_assets.store.store import Store
from legal_assets.tasks.stored import require


@overload
def evaluate(
    data: Location | Iterable[Location] = (),
    models: Model | Iterable[Model] = (),
    *,
    dry_run: Literal[True],
    **more: Any,
) -> DryRun: ...
@overload
def evaluate(
    data: Location | Iterable[Location] = (),
    models: Model | Iterable[Model] = (),
    *,
    dry_run: Literal[False] = False,
    **more: Any,
) -> Run: ...
def evaluate(
    data: Location | Iterable[Location] = (),
    models: Model | Iterable[Model] = (),
    *,
    tasks: Names = (),
    split: str | None = None,
    variant: str | None = None,
    baselines: bool | None = None,
    study: Location | None = None,
    max_cost: float | None = None,
    dry_run: bool = False,
    home: HomeArgument = None,
    **options: Any,
) -> Run | DryRun:
    """Evaluate models on data, and store the results in the home. Only what is not stored yet is computed.

    Args:
        data: Files, folders or `hf://datasets/OWNER/NAME`. The home remembers them. Empty means all that it has.
        models: Names such as `hf:ID`, `openai:NAME` or `baseline:longest`, or functions from a prompt to a reply.
        tasks: Task names or globs. Empty means all.
        split: Only this split.
        variant: Store the results under the name `MODEL+VARIANT`, beside the model's others.
        baselines: False leaves out the model-free baselines that otherwise run beside the models.
        study: A study file. Other arguments that are given take the place of its own.
        max_cost: A cap in US dollars. What was paid for is kept, and the next call goes on from there.
        dry_run: Only count requests, tokens and cost. No model is asked and the home is not changed.
        home: The folder with all state. Default: `$LEGAL_ASSETS_HOME`, else `.legal-assets`.
        **options: Fields of `legal_assets.core.options.RunOptions`, such as `limit`, `fewshot`, `system` or `samples`.
            `prompt` is a file, or a text with placeholders. `dtype` is the number format of local models.

    Returns:
        A `Run` with counts, problems and Polars frames, or a `DryRun`.

    Example:
        run = evaluate(["leases.csv"], ["openai:m"], variant="five", fewshot=5)
    """
    where = Home.locate(home)
    arguments = {"data": data, "models": models, "tasks": tasks, "split": split, "variant": variant, **options}
    arguments |= {} if baselines is None else {"baselines": baselines}
    calls, cap = (
        study_calls(where, Path(study).expanduser(), arguments) if study else ([build_call(where, **arguments)], None)
    )
    if max_cost is not None and not (isinstance(max_cost, int | float) and 0 <= max_cost < math.inf):
        raise ConfigError(f"--max-cost is an amount of US dollars, 0 or more, not {max_cost!r}.")
    cap = cap if max_cost is None else max_cost
    return forecast_call(where, *calls, max_cost=cap) if dry_run else run_call(where, *calls, max_cost=cap)


def run_call(home: Home, *calls: Call, max_cost: float | None = None) -> Run:
    with Session(home) as session:
        store, models = session.store, session.models
        _check_models(home, models, calls, max_cost)
        prepared = [(call, session.prepare(call.scope)) for call in calls]
        problems = [
            each for call, data in prepared for each in (*data.problems, *_model_problems(store, models, call, data))
        ]
        runs = _runs([wish for call, data in prepared for wish in wishes_of(call.order, data.datasets)])
        keys: list[Key] = []
        for position, wishes in enumerate(runs, 1):
            problems += _replacements(session.evaluate(wishes, publish=position < len(runs)))
            keys += session.result_keys(wishes)
        session.catch_up()
        named = list(dict.fromkeys(model for call in calls for model in call.order.models))
        tallies = {model: Counter[str]() for model in named}
        for key in sorted(dict.fromkeys(keys), key=lambda key: key.task_split):
            tallies.setdefault(key.model, Counter()).update(_tally(store, models, key))
            problems += _result_problems(store, key)
    # Only a call that finished becomes a standing order, which the sensor then keeps current.
    for call in calls:
        place_order(home, call.order)
    task_splits = list(dict.fromkeys(items.key.task_split for _, data in prepared for items in data.datasets))
    sample = any(data.sample for _, data in prepared)
    return Run(home, task_splits, list(dict.fromkeys(problems)), sample, list(dict.fromkeys(keys)), tallies, named)


def forecast_call(home: Home, *calls: Call, max_cost: float | None = None) -> DryRun:
    """The forecast for each model of the calls, or for the baselines if they name none."""
    store, found = Rehearsal(home), DryRun()
    counted: set[tuple[str, str]] = set()
    with closing(ModelPool(store.home)) as models:
        _check_models(store.home, models, calls, max_cost)
        for call in calls:
            data = prepared_data(rehearse(store, call.scope, remote=True), call.scope)
            wishes = [wish for wish in wishes_of(call.order, data.datasets) if not (call.models and wish.beside)]
            found.sample |= data.sample
            found.problems += [*data.problems, *_model_problems(store, models, call, data)]
            found.problems += _replacements(plan_results(store, models, wishes))
            for model in dict.fromkeys([*call.order.models, *(wish.key.model for wish in wishes)]):
                its_wishes = [wish for wish in wishes if wish.key.model == model]
                found.forecasts[model] = forecast(store, models, its_wishes, counted)
            # A named model's prompts come last, and so take the place of a baseline's.
            variant = next((f"+{spec.variant}" for spec in call.models if spec.variant), "")
            by_task = {f"{wish.key.task_split}{variant}": wish for run in _runs(wishes) for wish in run}
            found.prompts |= {name: first_prompt(store, models, wish) for name, wish in by_task.items()}
    found.problems = list(dict.fromkeys(found.problems))
    return found


def _check_models(home: Home, models: ModelPool, calls: Sequence[Call], max_cost: float | None) -> None:
    models.budget.cap_usd = max_cost
    for call in calls:
        register_models(home, call.models, call.options)
        for model in call.order.models:
            refuse_unpriced(models.backend(model, call.options))


def register_models(home: Home, specs: Sequence[ModelSpec], options: RunOptions) -> None:
    """Check each model before any work is done, and remember it only if it is sound."""
    for spec in specs:
        open_backend(with_overrides(spec, options), home).identity()
        remember_model(spec, home)


def _runs(wishes: Sequence[Wish]) -> list[list[Wish]]:
    """One Dagster run for each model. The baselines share one, since starting a run takes longer than they do."""
    baselines = [wish for wish in wishes if is_baseline(wish.key.model)]
    others = groupby((wish for wish in wishes if not is_baseline(wish.key.model)), key=lambda wish: wish.key.model)
    return [run for run in (baselines, *(list(its) for _, its in others)) if run]


def _model_problems(store: Store, models: ModelPool, call: Call, data: PreparedData) -> Iterator[Problem]:
    """Tasks that a model cannot answer are a warning, or an error if none is left."""
    for model in call.order.models:
        backend = models.backend(model, RunOptions() if is_baseline(model) else call.options)
        yield from (Problem(model, caveat, warning=True) for caveat in backend.caveats())
        yield from backend.review(partial(_item_ids, store, data))
        if call.options.temperature and backend.counts_tokens and "sampling" not in backend.takes:
            yield Problem(model, "takes no temperature, so it is asked as it always is", warning=True)
        if refused := [items for items in data.datasets if not can_take(backend, items)]:
            cause = f"cannot answer {', '.join(dict.fromkeys(items.key.task for items in refused))}"
            if len(refused) == len(data.datasets):
                raise ConfigError(f"The model {model} {cause}.")
            yield Problem(model, cause, warning=True)


def _item_ids(store: Store, data: PreparedData) -> dict[TaskSplit, dict[str, bool]]:
    return {
        items.key.task_split: {
            row["item_id"]: not row["excluded"] for row in store.rows(items, "items", ["item_id", "excluded"])
        }
        for items in data.datasets
    }


def _replacements(planned: Plan) -> Iterator[Problem]:
    """What the call does to results that are stored under the same name."""
    replaced = [work for work in planned.work if work.replaces]
    for model in dict.fromkeys(work.key.model for work in replaced):
        its = [work for work in replaced if work.key.model == model]
        before = its[0].replaces.model_dump(mode="json", exclude_defaults=True) if its[0].replaces else {}
        options = ", ".join(f"{name}={value}" for name, value in before.items()) or "the defaults"
        tasks = ", ".join(str(work.key.task_split) for work in its)
        cause = (
            f"this run replaces its result on {tasks}, which was made with other options ({options}). "
            "The old result stays in the history. To keep both, add --variant NAME"
        )
        yield Problem(model, cause, warning=True)
    trials = [key for key in planned.keys if key.part == TRIAL]
    for model in dict.fromkeys(key.model for key in trials):
        tasks = ", ".join(str(key.task_split) for key in trials if key.model == model)
        cause = (
            f"its stored result on {tasks} has more items than this limited run, and stays in place. "
            "To store the limited run beside it, add --variant NAME"
        )
        yield Problem(model, cause, warning=True)


def _tally(store: Store, models: ModelPool, key: Key) -> dict[str, Any]:
    if key in models.tallies:
        return dict(models.tallies[key])
    tally = require(store, "outputs", key).meta["tally"]
    return {**tally, "computed": 0, "computed_tokens": 0, "spent_usd": 0, "cached": tally["requests"] - tally["failed"]}


def _result_problems(store: Store, key: Key) -> Iterator[Problem]:
    meta, where = require(store, "outputs", key).meta, f"{key.model} on {key.task_split}"
    if (health := require(store, "metrics", key).meta.get("health")) and health["message"]:
        incomplete = "" if health["sound"] else " The result is not complete."
        yield Problem(where, health["message"] + incomplete, warning=not health["fails"])
    if doubt := meta.get("doubt"):
        yield Problem(where, doubt)
    if failed := meta["tally"]["failed"]:
        cause = f"{failed} of {meta['tally']['requests']} requests failed, and the next run asks them again"
        yield Problem(where, f"{cause}: {meta['first_error']}")
