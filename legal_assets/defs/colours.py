"""The colours of partitions.

Dagster derives them from a partition's events: green from a materialization, and red from a failed run that had planned
it. A result that is no longer current must therefore lose those events.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import dagster as dg

from legal_assets.defs.events import DATA_VERSION
from legal_assets.defs.graph import SPECS
from legal_assets.defs.internals import latest_events, unlink_events
from legal_assets.defs.partitions import MODEL_DIMENSION, RESULTS, TASK_DIMENSION, dagster_key
from legal_assets.defs.states import Kind, State
from legal_assets.engine.graph import RESULT_STAGES
from legal_assets.store.partitions import Key


class Colours(NamedTuple):
    """The partition keys of one asset. All others are grey."""

    green: set[str]
    failed: set[str]
    running: set[str]


def shown_colours(instance: dg.DagsterInstance, asset: str) -> Colours:
    spec, keys = SPECS[asset], instance.get_dynamic_partitions(TASK_DIMENSION)
    assert spec.partitions_def
    if spec.partitions_def is RESULTS:
        keys = [f"{model}|{task}" for model in instance.get_dynamic_partitions(MODEL_DIMENSION) for task in keys]
    found = instance.get_status_by_partition(spec.key, keys, spec.partitions_def) or {}
    status = dg.AssetPartitionStatus
    wanted = (status.MATERIALIZED, status.FAILED, status.IN_PROGRESS)
    return Colours(*({key for key, its in found.items() if its is each} for each in wanted))


def correct_colours(instance: dg.DagsterInstance, asset: str, green: Collection[str], failed: Collection[str]) -> None:
    """No other partition of the asset stays green or red."""
    shown = shown_colours(instance, asset)
    materialized = shown.green.union(filter(None, latest_events(instance, SPECS[asset], [DATA_VERSION])))
    outdated = materialized.difference(green)
    # Without its materialization, a partition would turn red if the run that made it failed on another one.
    unlink_events(instance, SPECS[asset].key, outdated, (outdated | shown.failed).difference(failed, shown.running))


def colour_results(instance: dg.DagsterInstance, states: Mapping[Key, State]) -> None:
    """For results that the calling run has finished with."""
    outdated = {dagster_key(key) for key, state in states.items() if state.kind is not Kind.CURRENT}
    not_failed = {dagster_key(key) for key, state in states.items() if state.kind is not Kind.FAILED}
    for asset in RESULT_STAGES:
        unlink_events(instance, SPECS[asset].key, outdated, not_failed)


def keys_in(states: Mapping[Key, State], kind: Kind) -> set[str]:
    return {dagster_key(key) for key, state in states.items() if state.kind is kind}
