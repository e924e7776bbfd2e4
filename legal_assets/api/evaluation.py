"""`evaluate`: data and models in, results in DuckDB."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Literal, overload

from legal_assets.api.arguments import HomeArgument, Location, Names, several, texts
from legal_assets.api.records import DryRun, Run
from legal_assets.api.session import Session
from legal_assets.core.errors import ConfigError, Problem
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions, parse_options
from legal_assets.models.base import ModelSpec
from legal_assets.models.registry import open_backend, remember_model, resolve_model
from legal_assets.planning.forecast import forecast
from legal_assets.planning.goals import plan_results
from legal_assets.planning.orders import Order, place_order
from legal_assets.planning.planner import Plan
from legal_assets.planning.preparation import PreparedData, prepared_data, rehearse
from legal_assets.planning.selection import Scope
from legal_assets.planning.wishes import Wish, is_baseline, wishes_of
from legal_assets.stages.model_pool import ModelPool, with_overrides
from legal_assets.stages.outputs import can_take
from legal_assets.store import locations
from legal_assets.store.partitions import TRIAL, Key
from legal_assets.store.rehearsal import Rehearsal
from legal_assets.store.store import Store
from legal_assets.tasks.stored import require

Model = str | Callable[[str], str]


@dataclass(frozen=True)
class Call:
    data: Sequence[Location] = ()
    models: Sequence[ModelSpec] = ()
    tasks: Sequence[str] = ()
    split: str | None = None
    options: RunOptions = field(default_factory=RunOptions)
    baselines: bool = True

    def __post_init__(self) -> None:
        if not self.models and not self.baselines:
            raise ConfigError("There is nothing to run: name a model with --model, or leave the baselines on.")

    @property
    def scope(self) -> Scope:
        return Scope([locations.normalized(each) for each in self.data], self.tasks, self.split)

    @property
    def order(self) -> Order:
        return Order(
            models=list(dict.fromkeys(spec.name for spec in self.models)),
            data=list(self.scope.data),
            tasks=list(self.tasks),
            split=self.split,
            options=self.options,
            baselines=self.baselines,
        )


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
    baselines: bool = True,
    dtype: str | None = None,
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
        baselines: Run the model-free baselines beside the models.
        dtype: The number format of local models.
        dry_run: Only count requests, tokens and cost. No model is asked and the home is not changed.
        home: The folder with all state. Default: `$LEGAL_ASSETS_HOME`, else `.legal-assets`.
        **options: Fields of `legal_assets.core.options.RunOptions`, such as `limit`, `fewshot` or `max_tokens`.

    Returns:
        A `Run` with counts, problems and Polars frames, or a `DryRun`.

    Example:
        run = evaluate(["leases.csv"], ["openai:m"], variant="five", fewshot=5)
    """
    where = Home.locate(home)
    if variant is not None and not (isinstance(variant, str) and re.fullmatch(r"[\w.-]+", variant)):
        raise ConfigError(f"A variant's name holds only letters, digits and the signs _ . -, unlike {variant!r}.")
    given = {name: value for name, value in options.items() if value is not None}
    parsed = parse_options(given | ({"model_settings": {"dtype": dtype}} if dtype else {}))
    named: list[Model] = several(models)
    specs = [resolve_model(model, where) for model in named]
    if not variant and not parsed.shaping() and any(spec.variant for spec in specs):
        parsed = _as_stored(where, specs, parsed)
    if variant:
        if not specs:
            raise ConfigError("--variant names a way of running a model. Give the model with --model.")
        specs = [spec.as_variant(variant) for spec in specs]
    call = Call(texts("data", data), specs, texts("tasks", tasks), split, parsed, baselines)
    return forecast_call(where, call) if dry_run else run_call(where, call)


def _as_stored(home: Home, specs: Sequence[ModelSpec], options: RunOptions) -> RunOptions:
    """A variant that is named as MODEL+NAME, with no option given, runs as it did before."""
    stored = {each.key.model: each.options for each in Rehearsal(home).all("outputs")}
    first, *others = (
        options.shaped_like(stored.get(spec.name, options) if spec.variant else options) for spec in specs
    )
    if any(other != first for other in others):
        raise ConfigError("These variants were made with different options. Run each in a call of its own.")
    return first


def run_call(home: Home, call: Call) -> Run:
    with Session(home) as session:
        store, models = session.store, session.models
        register_models(home, call.models, call.options)
        data = session.prepare(call.scope)
        problems, keys = [*data.problems, *_model_problems(models, call, data)], list[Key]()
        runs = _runs(wishes_of(call.order, data.datasets))
        for position, wishes in enumerate(runs, 1):
            planned = session.evaluate(wishes, publish=position < len(runs))
            problems += _replacements(planned)
            keys += session.result_keys(wishes)
        session.catch_up()
        tallies = {model: Counter[str]() for model in call.order.models}
        for key in sorted(keys, key=lambda key: key.task_split):
            tallies.setdefault(key.model, Counter()).update(_tally(store, models, key))
            problems += _result_problems(store, key)
    # Only a call that finished becomes a standing order, which the sensor then keeps current.
    place_order(home, call.order)
    task_splits = [items.key.task_split for items in data.datasets]
    return Run(home, task_splits, problems, data.sample, keys, tallies, call.order.models)


def forecast_call(home: Home, call: Call) -> DryRun:
    """The forecast for each model of the call, or for the baselines if it names none."""
    for spec in call.models:
        open_backend(with_overrides(spec, call.options), home).identity()  # Before the data is read.
    store = rehearse(home, call.scope, remote=True)
    register_models(store.home, call.models, call.options)
    data = prepared_data(store, call.scope)
    with closing(ModelPool(store.home)) as models:
        found = DryRun(problems=[*data.problems, *_model_problems(models, call, data)], sample=data.sample)
        wishes = [wish for wish in wishes_of(call.order, data.datasets) if not (call.models and wish.beside)]
        found.problems += _replacements(plan_results(store, models, wishes))
        for model in dict.fromkeys([*call.order.models, *(wish.key.model for wish in wishes)]):
            found.forecasts[model] = forecast(store, models, [wish for wish in wishes if wish.key.model == model])
    return found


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


def _model_problems(models: ModelPool, call: Call, data: PreparedData) -> Iterator[Problem]:
    """Tasks that a model cannot answer are a warning, or an error if none is left."""
    for model in call.order.models:
        backend = models.backend(model, RunOptions() if is_baseline(model) else call.options)
        yield from (Problem(model, caveat, warning=True) for caveat in backend.caveats())
        if refused := [items for items in data.datasets if not can_take(backend, items)]:
            cause = f"cannot answer {', '.join(dict.fromkeys(items.key.task for items in refused))}"
            if len(refused) == len(data.datasets):
                raise ConfigError(f"The model {model} {cause}.")
            yield Problem(model, cause, warning=True)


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
    if doubt := meta.get("doubt"):
        yield Problem(where, doubt)
    if failed := meta["tally"]["failed"]:
        cause = f"{failed} of {meta['tally']['requests']} requests failed, and the next run asks them again"
        yield Problem(where, f"{cause}: {meta['first_error']}")
