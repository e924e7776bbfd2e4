"""What is being worked on just now."""

import dagster as dg
from dagster._core.storage.dagster_run import NOT_FINISHED_STATUSES

from legal_assets.pipeline.partitions import store_key

_PARTITION_TAGS = ("dagster/partition", "dagster/asset_partition_range_start")


def unfinished_runs(instance: dg.DagsterInstance) -> list[dg.DagsterRun]:
    return list(instance.get_runs(dg.RunsFilter(statuses=NOT_FINISHED_STATUSES)))


def busy_models(instance: dg.DagsterInstance) -> set[str]:
    """Those whose partitions an unfinished run covers."""
    keys = (run.tags[tag] for run in unfinished_runs(instance) for tag in _PARTITION_TAGS if tag in run.tags)
    return {store_key(key).model for key in keys} - {""}
