"""Sensors that launch nothing. They keep Dagster's view in step with the home, also while automation is off."""

import dagster as dg

from legal_assets.pipeline.dead_runs import bury_dead_runs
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


@dg.sensor(default_status=dg.DefaultSensorStatus.RUNNING, minimum_interval_seconds=15)
def after_crashes(context: dg.SensorEvaluationContext, store: dg.ResourceParam[Store]) -> dg.SkipReason:
    """Frees the slots of runs that were killed, and publishes what they had stored."""
    bury_dead_runs(context.instance, store.home)
    store.publish()
    return dg.SkipReason("No dead run is left.")
