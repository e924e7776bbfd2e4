"""From dialogues to new questions."""

import dagster as dg
from pydantic import Field

from legal_assets.core.options import RunOptions
from legal_assets.pipeline.assets.ingestion import dialogues
from legal_assets.pipeline.model_pool import ModelPool
from legal_assets.pipeline.partitions import adopt_sources
from legal_assets.pipeline.stages.generation import Recipe, build_generated_questions, seed_and_limit
from legal_assets.pipeline.stages.sources import observe_sources
from legal_assets.store.partitions import Draft
from legal_assets.store.store import Store


class GenerationConfig(dg.Config):
    tasks: list[str] = Field([], description="Task names. Empty means all four.")
    cases: list[str] = Field([], description="Case ids. Empty means all.")
    seed: int | None = Field(None, description="Unset, the home's last seed, at first 0.")
    limit: int | None = Field(None, ge=1, description="Questions for each case and task. Unset, the last, at first 60.")
    generator: str | None = Field(None, description="The model that writes intention questions.")
    write_distractors: bool = Field(False, description="The generator also writes the other tasks' wrong options.")
    max_tokens: int | None = Field(None, ge=1, description="The generator's output budget for each request.")


@dg.asset(group_name="questions", deps=[dialogues])
def generated_questions(
    context: dg.AssetExecutionContext,
    config: GenerationConfig,
    store: dg.ResourceParam[Store],
    models: dg.ResourceParam[ModelPool],
) -> list[Draft]:
    """New questions from each transcript, which become the split `generated`. Only changed cases are made anew."""
    recipe = Recipe(
        *seed_and_limit(store.home, config.seed, config.limit),
        tasks=config.tasks,
        cases=config.cases,
        backend=models.backend(config.generator, RunOptions()) if config.generator else None,
        write_distractors=config.write_distractors,
        max_tokens=config.max_tokens,
    )
    summary = build_generated_questions(store, recipe)
    # The new files are sources, and `items` must find them and their partitions.
    adopt_sources(context.instance, store, observe_sources(store, refresh_remote=False), context.run.run_id)
    return [summary]


generate = dg.define_asset_job("generate", [generated_questions], description="Make questions from the transcripts.")
