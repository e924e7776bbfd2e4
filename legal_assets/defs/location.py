"""The Dagster definitions of one home."""

import dagster as dg

from legal_assets.core.home import Home
from legal_assets.defs import assets
from legal_assets.defs.dead_runs import watched_executor
from legal_assets.defs.jobs import JOBS
from legal_assets.defs.resources import build_resources
from legal_assets.defs.triggers import build_triggers


def build_definitions(home: Home) -> dg.Definitions:
    found = dg.Definitions(
        assets=dg.load_assets_from_package_module(assets),
        jobs=JOBS,
        resources=build_resources(home),
        # A step costs 0.05 s in process and 2.9 s in a process of its own.
        executor=watched_executor(home),
    )
    return dg.Definitions.merge(found, build_triggers(home))
