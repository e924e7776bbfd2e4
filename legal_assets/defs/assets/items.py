"""From sources to checked items, their documents, and Hugging Face datasets."""

from collections.abc import Iterator

import dagster as dg

from legal_assets.analysis.exports.hf_format import write_dataset
from legal_assets.core.file_names import safe_file_name
from legal_assets.defs import checks, events
from legal_assets.defs.graph import SPECS
from legal_assets.defs.metadata import documents_result
from legal_assets.defs.partitions import selected_keys
from legal_assets.defs.preparing import prepared, read_again
from legal_assets.defs.states import why_unusable
from legal_assets.engine.evaluation import publish
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.store import Store
from legal_assets.tasks.stored import available_task_splits, require


@dg.multi_asset(
    specs=[SPECS["items"], SPECS["hf_datasets"]],
    check_specs=checks.check_specs("items"),
    can_subset=True,
    backfill_policy=dg.BackfillPolicy.single_run(),
)
def items(context: dg.AssetExecutionContext, store: dg.ResourceParam[Store]) -> Iterator[events.Event]:
    step, assets = context.op_execution_context, {key.path[0] for key in context.selected_asset_keys}
    selected = selected_keys(step)
    done = read_again(store, selected, context.run.run_id)
    yield from prepared(step, store, [work for work in done if not work.key.task])
    available = [Key(*each) for each in available_task_splits(store)]
    unusable = {key: why_unusable(store, key) for key in available if key in selected or not selected}
    usable = [key for key, why in unusable.items() if not why]
    if "items" in assets:
        yield from events.stored(step, store, "items", usable)
    if "hf_datasets" in assets:
        written = [_write_dataset(store, require(store, "items", key)) for key in usable]
        yield from events.materializations(context.instance, "hf_datasets", written)
    yield from checks.evaluations(store, "items")
    publish(store)
    if faults := [f"{key.task_split} is {why}" for key, why in unusable.items() if why]:
        raise dg.Failure("\n".join(faults), allow_retries=False)


@dg.multi_asset(specs=[SPECS["documents"]])
def documents(store: dg.ResourceParam[Store]) -> dg.MaterializeResult[None]:
    version, metadata = documents_result(store)
    return dg.MaterializeResult(metadata=metadata, data_version=dg.DataVersion(version))


def _write_dataset(store: Store, items: Partition) -> events.Entry:
    folder = store.home.root.joinpath("datasets", *map(safe_file_name, items.key.task_split))
    card = (write_dataset(store, [items], folder) / "README.md").read_text(encoding="utf-8").split("---\n", 2)[2]
    metadata = {"dagster/row_count": items.rows["items"], "path": str(folder), "card": dg.MetadataValue.md(card)}
    return events.Entry(items.key, items.version, lambda: metadata)
