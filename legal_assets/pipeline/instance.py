"""The home's Dagster instance, which the command line and the UI share."""

import shutil

import dagster as dg

from legal_assets.core.atomic import replacing
from legal_assets.core.bundled import DAGSTER_YAML
from legal_assets.core.home import Home


def open_instance(home: Home) -> dg.DagsterInstance:
    """The bundled dagster.yaml is copied once, so that the user's edits to the copy stay."""
    # Two processes that create the instance's SQLite tables at once would collide.
    with home.lock("instance"):
        if not (home.dagster / "dagster.yaml").exists():
            with replacing(home.dagster / "dagster.yaml") as scratch:
                shutil.copyfile(DAGSTER_YAML, scratch)
        instance = dg.DagsterInstance.from_config(str(home.dagster))
        instance.get_runs_count()
        instance.get_dynamic_partitions("model")
    return instance
