"""`evaluate`: data and models in, results in DuckDB."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, overload

from legal_assets.api.arguments import HomeArgument, Location, Names
from legal_assets.api.records import Run
from legal_assets.api.session import Session
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.call_checks import check_models, model_problems, overtaken, replacements, result_problems
from legal_assets.engine.calls import Call, Model, build_call, by_run, study_calls
from legal_assets.engine.dry_run import DryRun, forecast_call
from legal_assets.engine.orders import place_order
from legal_assets.engine.wishes import wishes_of
from legal_assets.store.partitions import Key
from legal_assets.store.store import Store
from legal_assets.tasks.stored import require

_REBUILT = "was missing or cut short, and has been made again"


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
    judge: Model | Iterable[Model] | None = None,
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
        judge: The model that grades open answers, or several for a panel. A graded result keeps its own until
            another is named, or `none`.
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
    arguments |= {} if judge is None else {"judge": judge}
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
        check_models(home, models, calls, max_cost)
        damage = store.damage()
        prepared = [(call, session.prepare(call.scope)) for call in calls]
        problems = [
            each for call, data in prepared for each in (*data.problems, *model_problems(store, models, call, data))
        ]
        runs = by_run([wish for call, data in prepared for wish in wishes_of(store, call.order, data.datasets)])
        for position, wishes in enumerate(runs, 1):
            problems += replacements(session.evaluate(wishes, publish=position < len(runs)))
        session.catch_up()
        after = session.settle([wish for wishes in runs for wish in wishes])
        keys = after.keys
        problems += overtaken(after)
        problems += [replace(each, cause=_REBUILT) if each not in store.damage() else each for each in damage]
        named = list(dict.fromkeys(model for call in calls for model in call.order.models))
        tallies = {model: Counter[str]() for model in named}
        for key in sorted(dict.fromkeys(keys), key=lambda key: key.task_split):
            tallies.setdefault(key.model, Counter()).update(_tally(store, models, key))
            problems += result_problems(store, key)
    # Only a call that finished becomes a standing order, which the sensor then keeps current.
    for call in calls:
        place_order(home, call.order)
    task_splits = list(dict.fromkeys(items.key.task_split for _, data in prepared for items in data.datasets))
    sample = any(data.sample for _, data in prepared)
    return Run(
        home,
        task_splits,
        list(dict.fromkeys(problems)),
        sample,
        list(dict.fromkeys(keys)),
        tallies,
        named,
        models.judge_tallies,
    )


def _tally(store: Store, models: ModelPool, key: Key) -> dict[str, Any]:
    if key in models.tallies:
        return dict(models.tallies[key])
    tally = require(store, "outputs", key).meta["tally"]
    return {**tally, "computed": 0, "computed_tokens": 0, "spent_usd": 0, "cached": tally["requests"] - tally["failed"]}
