"""The jobs with which a person starts in the UI: `add_model`, and `run`, which the command `run` launches too."""

from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from legal_assets.core.errors import Problem, any_failure
from legal_assets.defs import events
from legal_assets.defs.assets.results import GPU_POOL
from legal_assets.defs.evaluating import fail_on, reported
from legal_assets.defs.forms import CallConfig, ModelConfig
from legal_assets.defs.instance import QUIET_RUN
from legal_assets.defs.metadata import table_of
from legal_assets.defs.reconciling import register_partitions
from legal_assets.defs.reporting import may_write_report, new_report
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.calls import Call, build_calls
from legal_assets.engine.dry_run import forecast_call
from legal_assets.engine.evaluation import IncompleteResult
from legal_assets.engine.forecast import Forecast
from legal_assets.engine.orders import Order
from legal_assets.engine.running import Evaluation
from legal_assets.models.adding import add_entry
from legal_assets.store.store import Store

_PROMPTS_SHOWN = 10


@dg.op(pool=GPU_POOL, out=dg.Out(dg.Nothing))
def run_models(
    context: dg.OpExecutionContext,
    config: CallConfig,
    store: dg.ResourceParam[Store],
    models: dg.ResourceParam[ModelPool],
    evaluation: dg.ResourceParam[Any],
) -> Iterator[events.Event | dg.Output[None]]:
    if config.dry_run:
        yield _estimate(context, store, *_calls(store, config))
        return
    its: Evaluation = evaluation or Evaluation(store, models, *_calls(store, config))
    errors = yield from reported(context, its.store, models, its.steps(context.run.run_id))
    _log(context, its.input_problems)
    # The command line finishes its own evaluation, and writes no report unless it is asked to.
    if evaluation is None and all(isinstance(error, IncompleteResult) for error in errors.values()):
        outcome = its.finish()
        _log(context, [each for each in outcome.problems if each not in its.input_problems])
        if not outcome.keys:
            _fail_on(outcome.problems)
        if may_write_report(store):
            yield from new_report(context.instance, store)
        else:
            context.log.info("No report was written: nothing has a score, or the home's report is a limited one.")
    fail_on(context, errors.values())
    yield dg.Output(None)


def _calls(store: Store, config: CallConfig) -> tuple[list[Call], float | None]:
    if config.orders:
        return [Call.of(Order.model_validate(order), store.home) for order in config.orders], config.max_cost
    arguments = config.model_dump(include={"data", "models", "tasks", "split", "variant", "baselines"})
    arguments = {name: value for name, value in arguments.items() if value is not None} | config.given_options()
    return build_calls(store.home, arguments, config.study, config.max_cost)


def _estimate(
    context: dg.OpExecutionContext, store: Store, calls: Sequence[Call], cap: float | None
) -> dg.Output[None]:
    found = forecast_call(store.home, *calls, max_cost=cap)
    _log(context, found.problems)
    for model, its in found.forecasts.items():
        context.log.info(f"{model}: {its.computed} requests to send and {its.cached} cached. Cost: {_cost(its)}.")
    if not found.prompts:
        _fail_on(found.problems)
    rows = (
        {"model": model, "to send": its.computed, "cached": its.cached, "tokens": its.prompt_tokens, "cost": _cost(its)}
        for model, its in found.forecasts.items()
    )
    prompts = [{"task": task, "first prompt": prompt} for task, prompt in found.prompts.items()]
    columns = [
        {"task": task, "column": name, "read as": how}
        for task, its in found.columns.items()
        for name, how in its.items()
    ]
    shown = {"estimate": table_of(rows), "prompts": table_of(prompts[:_PROMPTS_SHOWN])}
    return dg.Output(None, metadata=shown | ({"columns": table_of(columns)} if columns else {}))


def _cost(found: Forecast) -> str:
    if found.prompt_cost_usd is None or found.max_cost_usd is None:
        return "unknown, as the model has no price"
    cost = f"${found.prompt_cost_usd:.4f} to ${found.max_cost_usd:.4f}" if found.max_cost_usd else "none"
    if found.most_is_for_reasoning:
        cost += f", and at most ${found.max_cost_without_reasoning_usd:.4f} if the model does not reason"
    return cost


def _log(context: dg.OpExecutionContext, problems: Sequence[Problem]) -> None:
    for problem in dict.fromkeys(problems):
        (context.log.warning if problem.warning else context.log.error)(str(problem))


def _fail_on(problems: Sequence[Problem]) -> None:
    if any_failure(problems):
        raise dg.Failure(
            "\n".join(str(each) for each in dict.fromkeys(problems) if not each.warning), allow_retries=False
        )


@dg.op
def write_model_entry(context: dg.OpExecutionContext, config: ModelConfig, store: dg.ResourceParam[Store]) -> None:
    settings: dict[str, Any] = config.model_dump(include={"base_url", "api_key_env"}, exclude_none=True)
    if price := {side: usd for side in ("input", "output") if (usd := getattr(config, f"{side}_price")) is not None}:
        settings["price"] = price
    path = add_entry(store.home, config.name, config.model, config.settings | settings, auto_spend=config.auto_spend)
    register_partitions(context.instance, store)
    context.log.info(f"{config.name} is in {path}. Name it under `models` in the job `run`.")


# These two put the fields at the top of the form, without the levels `ops` and `config`.
@dg.config_mapping
def _call_form(config: CallConfig) -> dg.RunConfig:
    return dg.RunConfig(ops={run_models.name: config}, **(QUIET_RUN if config.orders else {}))


@dg.config_mapping
def _model_form(config: ModelConfig) -> dg.RunConfig:
    return dg.RunConfig(ops={write_model_entry.name: config})


@dg.job(config=_call_form, description="Start here. Evaluate models on your data. Left empty, it runs the baselines.")
def run() -> None:
    run_models()


@dg.job(config=_model_form, description="Add a model to the home's models.yaml. No model is asked.")
def add_model() -> None:
    write_model_entry()
