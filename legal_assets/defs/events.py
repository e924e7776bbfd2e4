"""The events by which Dagster learns what the store holds.

Steps report each partition themselves. Left to Dagster, a run would mark its whole range as materialized, with one data
version.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import dagster as dg

from legal_assets.defs.graph import SPECS
from legal_assets.defs.internals import latest_events
from legal_assets.defs.metadata import Describer, Metadata
from legal_assets.defs.partitions import TASK_SPLITS, dagster_key
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.store import Store

Event = dg.AssetMaterialization | dg.AssetObservation | dg.AssetCheckEvaluation
DATA_VERSION = "dagster/data_version"


class Entry(NamedTuple):
    """A partition to report."""

    key: Key
    version: str
    metadata: Callable[[], Metadata]

    @classmethod
    def of(cls, partition: Partition, describe: Describer) -> "Entry":
        return cls(partition.key, data_version(partition), partial(describe, partition))

    @classmethod
    def whole(cls, version: str, metadata: Metadata) -> "Entry":
        """Of an asset without partitions."""
        return cls(Key(), version, lambda: metadata)


def data_version(partition: Partition) -> str:
    # The fingerprint of the source files is the same before and after they are stored.
    return partition.fingerprint if partition.asset == "source_files" else partition.version


def materializations(
    instance: dg.DagsterInstance, asset: str, entries: Sequence[Entry], *, only_new: bool = False
) -> Iterator[dg.AssetMaterialization]:
    """With the tags from which Dagster tells whether a partition is in step with its inputs, so report those first."""
    if not entries:
        return
    spec = SPECS[asset]
    parents = [SPECS[dep.asset_key.path[0]] for dep in spec.deps]
    needed = ({name for each in entries if (name := _partition_in(parent, each.key))} for parent in parents)
    inputs = [
        latest_events(instance, each, [DATA_VERSION], needed=its) for each, its in zip(parents, needed, strict=True)
    ]
    version_tags = [f"dagster/input_data_version/{parent.key.path[0]}" for parent in parents]
    compared = [DATA_VERSION, "dagster/code_version", *version_tags]
    reported = latest_events(instance, spec, compared) if only_new else {}
    for key, version, metadata in entries:
        tags = {DATA_VERSION: version, "dagster/data_version_is_user_provided": "true"}
        tags["dagster/code_version"] = str(spec.code_version)
        for parent, latest, version_tag in zip(parents, inputs, version_tags, strict=True):
            # With a null pointer, Dagster never takes the asset for older than this parent.
            pointer, its_tags = latest.get(_partition_in(parent, key), ("NULL", {}))
            tags[version_tag] = its_tags.get(DATA_VERSION, "NULL")
            tags[f"dagster/input_event_pointer/{parent.key.path[0]}"] = str(pointer)
        _, before = reported.get(_partition(key), (0, {}))
        if any(before.get(name) != tags[name] for name in compared):
            yield dg.AssetMaterialization(asset, None, metadata(), _partition(key), tags)


def stored(
    context: dg.OpExecutionContext, store: Store, asset: str, keys: Iterable[Key] = (Key(),)
) -> Iterator[dg.AssetMaterialization]:
    """For those of the keys that the store holds."""
    keys, describe = list(keys), Describer(store, context.run.run_id)
    found = [Entry.of(each, describe) for key in keys if (each := store.get(asset, key))]
    return materializations(context.instance, asset, found + unjudged(store, asset, keys))


def unjudged(store: Store, asset: str, keys: Iterable[Key]) -> list[Entry]:
    """A result without a judge stores no grades. Dagster would show them as missing, and a backfill wait for them."""
    lacking = (key for key in keys if asset == "grades" and store.get("outputs", key) and not store.get(asset, key))
    return [Entry(key, "none", lambda: {"dagster/row_count": 0, "state": "It has no judge."}) for key in lacking]


def _partition_in(parent: dg.AssetSpec, key: Key) -> str | None:
    if parent.partitions_def is None:
        return None
    return _partition(key._replace(model="") if parent.partitions_def is TASK_SPLITS else key)


def _partition(key: Key) -> str | None:
    return dagster_key(key) if key.task else None
