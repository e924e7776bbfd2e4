"""From sources to checked items, and to Hugging Face datasets."""

from collections.abc import Iterator

import dagster as dg

from legal_assets.analysis.exports.hf_format import write_dataset
from legal_assets.core.file_names import safe_file_name
from legal_assets.defs import events
from legal_assets.defs.graph import SPECS
from legal_assets.defs.partitions import selected_keys
from legal_assets.planning.preparation import update_items
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.store import Store
from legal_assets.tasks.base import BLOCKING_CHECKS
from legal_assets.tasks.registry import all_checks
from legal_assets.tasks.stored import available_task_splits, blocking_failure, require


@dg.multi_asset(
    specs=[SPECS["items"], SPECS["hf_datasets"]],
    check_specs=[
        dg.AssetCheckSpec(name, asset="items", description=description, blocking=name in BLOCKING_CHECKS)
        for name, description in all_checks().items()
    ],
    can_subset=True,
    backfill_policy=dg.BackfillPolicy.single_run(),
)
def items(context: dg.AssetExecutionContext, store: dg.ResourceParam[Store]) -> Iterator[events.Event]:
    step, assets = context.op_execution_context, {key.path[0] for key in context.selected_asset_keys}
    task_splits = [key.task_split for key in selected_keys(step)] or available_task_splits(store)
    update_items(store, task_splits, context.run.run_id)
    datasets = [require(store, "items", Key(*each)) for each in task_splits]
    for partition in datasets:
        if "items" in assets:
            yield events.stored(step, store, partition)
        if "hf_datasets" in assets and "items" in partition.files:
            yield _write_dataset(context, store, partition)
    yield from events.check_results(store, datasets)
    events.publish(step, store)
    if blocked := [f"{each.key.task_split} is {why}" for each in datasets if (why := blocking_failure(store, each))]:
        raise dg.Failure("\n".join(blocked), allow_retries=False)


def _write_dataset(context: dg.AssetExecutionContext, store: Store, items: Partition) -> dg.AssetMaterialization:
    folder = store.home.root.joinpath("datasets", *map(safe_file_name, items.key.task_split))
    card = (write_dataset(store, [items], folder) / "README.md").read_text(encoding="utf-8").split("---\n", 2)[2]
    metadata = {"dagster/row_count": items.rows["items"], "path": str(folder), "card": dg.MetadataValue.md(card)}
    return events.materialization(context.instance, "hf_datasets", items.key, items.version, metadata)
