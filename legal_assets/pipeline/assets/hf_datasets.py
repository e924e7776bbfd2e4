"""Items as Hugging Face datasets."""

import dagster as dg

from legal_assets.core.file_names import safe_file_name
from legal_assets.pipeline.assets.ingestion import items
from legal_assets.pipeline.exports.hf_format import write_dataset
from legal_assets.pipeline.partitions import TASK_SPLITS, store_key
from legal_assets.pipeline.stages.items import require
from legal_assets.store.store import Store


@dg.asset(group_name="questions", deps=[items], partitions_def=TASK_SPLITS, kinds={"huggingface"})
def hf_datasets(context: dg.AssetExecutionContext, store: dg.ResourceParam[Store]) -> dg.MaterializeResult[None]:
    """One task and split as a folder with a dataset card, in the home's `datasets/`, for `datasets.load_dataset`."""
    partition = require(store, "items", store_key(context.partition_key))
    if "items" not in partition.files:
        raise dg.Failure(f"{partition.key.task_split} has no items.")
    folder = store.home.root.joinpath("datasets", *map(safe_file_name, partition.key.task_split))
    card = write_dataset(store, [partition], folder) / "README.md"
    body = card.read_text(encoding="utf-8").split("---\n", 2)[2]
    return dg.MaterializeResult(
        metadata={"dagster/row_count": partition.rows["items"], "path": str(folder), "card": dg.MetadataValue.md(body)}
    )


write_hf_datasets = dg.define_asset_job("write_hf_datasets", [hf_datasets], description="Write a task as a dataset.")
