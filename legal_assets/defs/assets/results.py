"""From items to outputs, scores and metrics."""

from collections.abc import Iterator
from enum import Enum
from typing import TYPE_CHECKING, Any

import dagster as dg
from pydantic import Field, create_model

from legal_assets.core.options import RunOptions, parse_options
from legal_assets.core.records import Method
from legal_assets.defs import events
from legal_assets.defs.evaluating import evaluate
from legal_assets.defs.graph import SPECS
from legal_assets.defs.partitions import selected_keys, store_key
from legal_assets.defs.resources import ResultsDatabase
from legal_assets.planning.execution import RESULT_ASSETS
from legal_assets.planning.preparation import update_items
from legal_assets.planning.wishes import Wish
from legal_assets.stages.model_pool import ModelPool
from legal_assets.store.store import Store

# It limits how many evaluation steps run at once. Each local model also takes an OS lock on the devices that it uses.
GPU_POOL = "gpu"

if TYPE_CHECKING:
    OptionsConfig = dg.Config
else:
    # Dagster's form takes an enum's names, so they are spelled as the values are.
    _TYPES = {"method": Enum("Method", {method.value: method.value for method in Method})}
    # Every field of RunOptions, but each may stay unset.
    OptionsConfig = create_model(
        "OptionsConfig",
        __base__=dg.Config,
        **{
            name: (_TYPES.get(name, field.annotation) | None, Field(None, description=field.description))
            for name, field in RunOptions.model_fields.items()
        },
    )


class GroupConfig(dg.Config):
    partitions: list[str] = Field(description="Keys such as MODEL|TASK/SPLIT.")
    options: dict[str, Any] = Field({}, description="As `options` above.")
    beside: bool = Field(False, description="These are baselines that only run beside other models.")


class OutputsConfig(dg.Config):
    options: OptionsConfig = Field(OptionsConfig(), description="With none set, a stored result keeps its options.")
    groups: list[GroupConfig] = Field([], description="If given, the results to make in place of the selected ones.")


def _given(options: dict[str, Any]) -> RunOptions | None:
    return parse_options(options) if options else None


@dg.multi_asset(
    specs=[SPECS[name] for name in RESULT_ASSETS],
    can_subset=True,
    backfill_policy=dg.BackfillPolicy.single_run(),
    pool=GPU_POOL,
)
def outputs(
    context: dg.AssetExecutionContext,
    config: OutputsConfig,
    store: dg.ResourceParam[Store],
    models: dg.ResourceParam[ModelPool],
    duckdb: ResultsDatabase,
) -> Iterator[events.Event]:
    step, options = context.op_execution_context, _given(config.options.model_dump(mode="json", exclude_none=True))
    wishes = [
        Wish(store_key(key), _given(group.options), group.beside) for group in config.groups for key in group.partitions
    ]
    if not wishes:
        wishes = [Wish(key, options) for key in selected_keys(step)]
        update_items(store, list(dict.fromkeys(wish.key.task_split for wish in wishes)), context.run.run_id)
    yield from evaluate(step, store, models, duckdb, wishes, {key.path[0] for key in context.selected_asset_keys})
