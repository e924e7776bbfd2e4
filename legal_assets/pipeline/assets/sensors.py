"""Keeps the UI's partitions in step with the home."""

import dagster as dg

from legal_assets.pipeline.partitions import register_partitions
from legal_assets.pipeline.stages.sources import observe_sources
from legal_assets.store.store import Store


@dg.sensor(default_status=dg.DefaultSensorStatus.RUNNING, minimum_interval_seconds=30)
def partitions_in_step(context: dg.SensorEvaluationContext, store: dg.ResourceParam[Store]) -> dg.SkipReason:
    """Offers the home's tasks and models as partitions, also on an instance that starts empty."""
    with store.home.lock("sources"):
        if store.get("source_files") is None:
            for draft in observe_sources(store):
                store.commit(draft)
        register_partitions(context.instance, store)
    return dg.SkipReason("The partitions are up to date.")
