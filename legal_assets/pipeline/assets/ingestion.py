"""From source files to dialogues and items."""

import dagster as dg

from legal_assets.pipeline.io_manager import preview
from legal_assets.pipeline.partitions import TASK_SPLITS, adopt_sources, store_key
from legal_assets.pipeline.stages.dialogues import build_dialogues, transcript_sources
from legal_assets.pipeline.stages.items import build_items
from legal_assets.pipeline.stages.sources import observe_sources
from legal_assets.store.partitions import Draft
from legal_assets.store.store import Store


class SourcesConfig(dg.Config):
    refresh_remote: bool = True


@dg.asset(group_name="sources")
def source_files(
    context: dg.AssetExecutionContext, config: SourcesConfig, store: dg.ResourceParam[Store]
) -> list[Draft]:
    """Every input file that the home remembers, recognised and hashed by content. With none, the bundled sample."""
    # Committed here, because the partitions that the files feed must follow in the same step.
    observed = observe_sources(store, refresh_remote=config.refresh_remote)
    adopt_sources(context.instance, store, observed, context.run.run_id)
    return []


@dg.asset(group_name="sources", deps=[source_files], kinds={"pdf"})
def raw_pdfs(store: dg.ResourceParam[Store]) -> dg.MaterializeResult[None]:
    """The transcript files among the sources."""
    files = [{"path": source.path.name, "sha256": source.sha256} for source in transcript_sources(store)]
    return dg.MaterializeResult(metadata={"dagster/row_count": len(files), "preview": preview(files[:20])})


@dg.asset(group_name="sources", deps=[raw_pdfs], kinds={"duckdb"})
def dialogues(store: dg.ResourceParam[Store]) -> list[Draft]:
    """Each transcript as turns with speaker, role and conversation: the tables `turns` and `cases`."""
    return list(build_dialogues(store))


@dg.asset(
    group_name="questions",
    # By name, because the module of that asset imports this one.
    deps=[source_files, "generated_questions"],
    partitions_def=TASK_SPLITS,
    backfill_policy=dg.BackfillPolicy.single_run(),
    kinds={"duckdb"},
)
def items(context: dg.AssetExecutionContext, store: dg.ResourceParam[Store]) -> list[Draft]:
    """The questions of one task and split, with their context. Those that cannot be asked stay, flagged."""
    return [draft for key in context.partition_keys for draft in build_items(store, store_key(key).task_split)]


observe = dg.define_asset_job("observe", [source_files, raw_pdfs, dialogues], description="Read the source files.")
prepare_items = dg.define_asset_job("prepare_items", [items], description="Build and check a task's items.")
