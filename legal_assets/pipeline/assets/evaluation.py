"""From items to outputs, scores, metrics and the leaderboard."""

from collections.abc import Callable
from typing import Any

import dagster as dg
import polars as pl
from pydantic import Field

from legal_assets.core.options import RunOptions
from legal_assets.pipeline.assets.ingestion import items
from legal_assets.pipeline.io_manager import preview
from legal_assets.pipeline.model_pool import ModelPool
from legal_assets.pipeline.partitions import RESULTS, store_key
from legal_assets.pipeline.resources import ResultsDatabase
from legal_assets.pipeline.stages.imports import build_imported_outputs
from legal_assets.pipeline.stages.metrics import build_metrics
from legal_assets.pipeline.stages.outputs import build_outputs
from legal_assets.pipeline.stages.scores import build_scores
from legal_assets.store.partitions import Draft
from legal_assets.store.store import Store
from legal_assets.tasks.base import IMPORTED_SPLIT


def _per_result(upstream: dg.AssetsDefinition) -> Callable[[Callable[..., list[Draft]]], dg.AssetsDefinition]:
    return dg.asset(
        group_name="results",
        deps=[upstream],
        partitions_def=RESULTS,
        backfill_policy=dg.BackfillPolicy.single_run(),
        kinds={"duckdb"},
    )


class OutputsConfig(dg.Config):
    options: dict[str, Any] = Field({}, description=f"Any of: {', '.join(RunOptions.model_fields)}.")


@_per_result(items)
def outputs(
    context: dg.AssetExecutionContext,
    config: OutputsConfig,
    store: dg.ResourceParam[Store],
    models: dg.ResourceParam[ModelPool],
) -> list[Draft]:
    """One model's reply to each item and mode. Only what the response cache lacks is asked."""
    keys, options = [store_key(key) for key in context.partition_keys], RunOptions.model_validate(config.options)
    drafts = [draft for key in keys if key.split == IMPORTED_SPLIT for draft in build_imported_outputs(store, key)]
    keys = [key for key in keys if key.split != IMPORTED_SPLIT]
    for position, model in enumerate(dict.fromkeys(key.model for key in keys)):
        if position:
            models.close()  # Two large models may not fit at once.
        wanted = [key.task_split for key in keys if key.model == model]
        drafts += build_outputs(store, models.backend(model, options), wanted, options)
    return drafts


@_per_result(outputs)
def scores(context: dg.AssetExecutionContext, store: dg.ResourceParam[Store]) -> list[Draft]:
    """Each output's verdict and counts, under the official and the corrected protocol."""
    return [draft for key in context.partition_keys for draft in build_scores(store, store_key(key))]


@_per_result(scores)
def metrics(context: dg.AssetExecutionContext, store: dg.ResourceParam[Store]) -> list[Draft]:
    """Metrics with clustered 95% intervals. Storing them publishes the whole result to DuckDB at once."""
    return [draft for key in context.partition_keys for draft in build_metrics(store, store_key(key))]


@dg.asset(group_name="results", deps=[metrics], kinds={"duckdb"})
def leaderboard(store: dg.ResourceParam[Store], duckdb: ResultsDatabase) -> dg.MaterializeResult[None]:
    """Every model's total and level scores."""
    store.publish()
    with duckdb.get_connection() as connection:
        board = pl.DataFrame(connection.table("leaderboard").to_arrow_table())
    totals = board.filter(level="total").head(40).to_dicts()
    return dg.MaterializeResult(metadata={"dagster/row_count": board.height, "preview": preview(totals)})


evaluate = dg.define_asset_job("evaluate", [outputs, scores, metrics], description="Run and score a model.")
rank = dg.define_asset_job("rank", [leaderboard], description="Show the current leaderboard.")
