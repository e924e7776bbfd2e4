"""From source files to dialogues and new questions."""

from collections.abc import Iterator

import dagster as dg
from pydantic import Field

from legal_assets.defs import checks, events
from legal_assets.defs.graph import SPECS
from legal_assets.defs.metadata import Describer, raw_files_result
from legal_assets.defs.preparing import prepared
from legal_assets.defs.reconciling import register_partitions
from legal_assets.engine import preparation
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.evaluation import publish
from legal_assets.engine.generation_orders import place_generation_order
from legal_assets.engine.selection import given_filter
from legal_assets.engine.stages.generation import build_questions, chosen_tasks, register_generator
from legal_assets.store import locations
from legal_assets.store.partitions import Key
from legal_assets.store.problems import stored_problems
from legal_assets.store.store import Store
from legal_assets.tasks.base import GENERATED_SPLIT
from legal_assets.tasks.registry import question_maker
from legal_assets.tasks.stored import available_task_splits, require, stored_sources

Result = dg.MaterializeResult[None]
Events = Iterator[Result | events.Event]


class SourcesConfig(dg.Config):
    refresh_remote: bool = Field(True, description="Also look for new revisions of Hub datasets.")


class GenerationConfig(dg.Config):
    data: list[str] = Field([], description="Transcripts, review tables or folders. Empty means all known ones.")
    tasks: list[str] = Field([], description="Task names. Empty means all.")
    cases: list[str] = Field([], description="Case ids. Empty means all.")
    seed: int | None = Field(None, description="Unset, the home's last seed, at first 0.")
    limit: int | None = Field(None, ge=1, description="For each case or contract. Unset, the last, at first 60.")
    generator: str | None = Field(None, description="The model that writes intention questions.")
    write_distractors: bool = Field(False, description="The generator also writes the other tasks' wrong options.")
    max_tokens: int | None = Field(None, ge=1, description="The generator's output budget for each request.")


def _finish(context: dg.AssetExecutionContext, store: Store, asset: str) -> Events:
    register_partitions(context.instance, store)
    publish(store)
    partition = require(store, asset, Key())
    for problem in stored_problems(store, partition):
        context.log.warning(str(problem))
    metadata, version = Describer(store, context.run.run_id)(partition), events.data_version(partition)
    if context.selected_asset_keys:  # A run may select only the check.
        yield dg.MaterializeResult(asset_key=asset, metadata=metadata, data_version=dg.DataVersion(version))
    yield from checks.evaluations(store, asset)


@dg.multi_asset(specs=[SPECS["source_files"]], check_specs=checks.check_specs("source_files"), can_subset=True)
def source_files(context: dg.AssetExecutionContext, config: SourcesConfig, store: dg.ResourceParam[Store]) -> Events:
    preparation.update_sources(store, context.run.run_id, remote=config.refresh_remote)
    yield from _finish(context, store, "source_files")


@dg.multi_asset(specs=[SPECS["raw_pdfs"]])
def raw_pdfs(store: dg.ResourceParam[Store]) -> Result:
    version, metadata = raw_files_result(store)
    return dg.MaterializeResult(metadata=metadata, data_version=dg.DataVersion(version))


@dg.multi_asset(specs=[SPECS["dialogues"]], check_specs=checks.check_specs("dialogues"), can_subset=True)
def dialogues(context: dg.AssetExecutionContext, store: dg.ResourceParam[Store]) -> Events:
    preparation.update(store, "dialogues", context.run.run_id)
    preparation.drop_orphaned_questions(store, context.run.run_id)
    yield from _finish(context, store, "dialogues")


@dg.multi_asset(
    specs=[SPECS["generated_questions"]], check_specs=checks.check_specs("generated_questions"), can_subset=True
)
def generated_questions(
    context: dg.AssetExecutionContext,
    config: GenerationConfig,
    store: dg.ResourceParam[Store],
    models: dg.ResourceParam[ModelPool],
) -> Events:
    if not context.selected_asset_keys:
        yield from checks.evaluations(store, "generated_questions")
        return
    run_id, data = context.run.run_id, [locations.normalized(each) for each in config.data]
    register_generator(store.home, config.generator, config.write_distractors)
    locations.remember(store.home, data)
    done = preparation.update_sources(store, run_id, remote=False) + preparation.update(store, "dialogues", run_id)
    yield from prepared(context.op_execution_context, store, done)
    recipe = config.model_dump(exclude={"data"})
    tasks = chosen_tasks(store, config.tasks, given_filter(data, stored_sources(store)))
    store.commit(build_questions(store, models, data=data, **recipe), run_id)
    if not config.cases:
        parsed = question_maker().parsed_tasks(store)
        place_generation_order(store, data, recipe | {"tasks": [task for task in tasks if task in parsed]})
    # The new files are sources, and their items are made at once, so that they can be run.
    done = preparation.update_sources(store, run_id, remote=False)
    generated = [each for each in available_task_splits(store) if each.split == GENERATED_SPLIT]
    done += preparation.update_items(store, generated, run_id)
    yield from _finish(context, store, "generated_questions")
    yield from prepared(context.op_execution_context, store, done)
