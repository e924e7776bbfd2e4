"""The Dagster definitions of one home."""

import dagster as dg

from legal_assets.core.home import Home
from legal_assets.pipeline import assets
from legal_assets.pipeline.automation.triggers import build_triggers
from legal_assets.pipeline.dead_runs import watched_executor
from legal_assets.pipeline.model_pool import ModelPool
from legal_assets.pipeline.resources import build_resources
from legal_assets.store.store import Store


def build_definitions(
    home: Home, shared_models: ModelPool | None = None, shared_store: Store | None = None
) -> dg.Definitions:
    # A step costs 0.05 s in process and 2.9 s in a process of its own.
    found = dg.load_definitions_from_package_module(
        assets, resources=build_resources(home, shared_models, shared_store), executor=watched_executor(home)
    )
    return dg.Definitions.merge(found, build_triggers(home))
