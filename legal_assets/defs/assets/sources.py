"""From source files to dialogues and new questions."""

import dagster as dg
from pydantic import Field

from legal_assets.defs import events
from legal_assets.defs.graph import SPECS
from legal_assets.defs.partitions import register_partitions
from legal_assets.planning import preparation
from legal_assets.stages.generation import build_questions
from legal_assets.stages.model_pool import ModelPool
from legal_assets.store.partitions import Key
from legal_assets.store.store import Store
from legal_assets.tasks.stored import require

Result = dg.MaterializeResult[None]


class SourcesConfig(dg.Config):
    refresh_remote: bool = Field(True, description="Also look for new revisions of Hub datasets.")


class GenerationConfig(dg.Config):
    tasks: list[str] = Field([], description="Task names. Empty means all four.")
    cases: list[str] = Field([], description="Case ids. Empty means all.")
    seed: int | None = Field(None, description="Unset, the home's last seed, at first 0.")
    limit: int | None = Field(None, ge=1, description="Questions for each case and task. Unset, the last, at first 60.")
    generator: str | None = Field(None, description="The model that writes intention questions.")
    write_distractors: bool = Field(False, description="The generator also writes the other tasks' wrong options.")
    max_tokens: int | None = Field(None, ge=1, description="The generator's output budget for each request.")


def _finish(context: dg.AssetExecutionContext, store: Store) -> Result:
    register_partitions(context.instance, store)
    events.publish(context.op_execution_context, store)
    partition = require(store, context.asset_key.path[0], Key())
    metadata = events.describe(store, partition, context.run.run_id)
    return dg.MaterializeResult(metadata=metadata, data_version=dg.DataVersion(partition.version))


@dg.multi_asset(specs=[SPECS["source_files"]])
def source_files(context: dg.AssetExecutionContext, config: SourcesConfig, store: dg.ResourceParam[Store]) -> Result:
    preparation.update_sources(store, context.run.run_id, remote=config.refresh_remote)
    return _finish(context, store)


@dg.multi_asset(specs=[SPECS["raw_pdfs"]])
def raw_pdfs(store: dg.ResourceParam[Store]) -> Result:
    version, metadata = events.raw_files_result(store)
    return dg.MaterializeResult(metadata=metadata, data_version=dg.DataVersion(version))


@dg.multi_asset(specs=[SPECS["dialogues"]])
def dialogues(context: dg.AssetExecutionContext, store: dg.ResourceParam[Store]) -> Result:
    preparation.update_dialogues(store, context.run.run_id)
    preparation.drop_orphaned_questions(store, context.run.run_id)
    return _finish(context, store)


@dg.multi_asset(specs=[SPECS["generated_questions"]])
def generated_questions(
    context: dg.AssetExecutionContext,
    config: GenerationConfig,
    store: dg.ResourceParam[Store],
    models: dg.ResourceParam[ModelPool],
) -> Result:
    store.commit(build_questions(store, models, **config.model_dump()), context.run.run_id)
    # The new files are sources, and `items` must find them and their partitions.
    preparation.update_sources(store, context.run.run_id, remote=False)
    return _finish(context, store)
