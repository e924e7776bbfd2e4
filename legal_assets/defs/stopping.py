"""The jobs that ask models and store no result: early stopping, and checks such as the audit of a judge."""

import json
import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, Literal

import dagster as dg
from pydantic import Field

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.progress import reporting_progress
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.evaluation import publish
from legal_assets.engine.stages.outputs import sealed_use
from legal_assets.engine.stopping import Question, ask_until_known
from legal_assets.store.partitions import Key
from legal_assets.store.store import Store
from legal_assets.tasks.stored import is_sealed, require


class QuestionConfig(dg.Config):
    model: str
    task_splits: list[str] = Field(description="Each as TASK/SPLIT. Their items must be prepared.")
    against: str | None = Field(None, description="The model to set it against.")
    floor: float | None = Field(None, ge=0, le=100, description="The score to reach.")
    is_gate: bool = Field(False, description="End at the first failed condition.")
    protocol: Literal["official", "corrected"] = "official"
    seed: int = Field(0, description="The seed of the items' order.")
    judges: list[str] | None = Field(None, description="They grade open answers. Unset, those of the stored results.")
    max_cost: float | None = Field(None, ge=0, description="Spend at most this many US dollars.")


@dg.op
def ask_in_random_order(
    context: dg.OpExecutionContext,
    config: QuestionConfig,
    store: dg.ResourceParam[Store],
    models: dg.ResourceParam[ModelPool],
) -> Any:
    if config.against is None and config.floor is None:
        raise LegalAssetsError("Give `against`, `floor` or both.")
    question = Question(**config.model_dump(exclude={"task_splits", "max_cost"}))
    datasets = [require(store, "items", Key(*name.rsplit("/", 1))) for name in config.task_splits]
    models.budget.cap_usd, models.resumes = config.max_cost, not question.is_gate
    for items in filter(is_sealed, datasets):
        for model in question.models:
            store.commit(sealed_use(model, items), context.run.run_id)
    with _asking(store, models):
        outcomes = list(ask_until_known(store, models, question, datasets))
    for outcome in outcomes:
        context.log.info(str(asdict(outcome)))
    return outcomes


class FunctionConfig(dg.Config):
    function: str = Field(description="A function of this package, as MODULE:NAME.")
    arguments: str = Field("{}", description="Its further arguments, as a JSON object.")


@dg.op
def call_function(
    context: dg.OpExecutionContext,
    config: FunctionConfig,
    store: dg.ResourceParam[Store],
    models: dg.ResourceParam[ModelPool],
) -> Any:
    if not config.function.startswith("legal_assets."):
        raise LegalAssetsError(f"{config.function} is not a function of legal-assets.")
    with _asking(store, models), reporting_progress(context.log.info):
        return pkgutil.resolve_name(config.function)(store, models, **json.loads(config.arguments))


@contextmanager
def _asking(store: Store, models: ModelPool) -> Iterator[None]:
    try:
        with models.for_one_run():
            yield
    finally:
        models.close()
        publish(store, models)


@dg.job(description="Ask items in random order until a comparison or a gate is settled. No score is stored.")
def stop_early() -> None:
    ask_in_random_order()


@dg.job(description="Launched by commands that ask a model and store no result.")
def ask_outside_a_result() -> None:
    call_function()
