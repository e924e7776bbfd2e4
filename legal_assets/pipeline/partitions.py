"""Dagster's partitions, and their keys."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from urllib.parse import quote, unquote

import dagster as dg

from legal_assets.core.records import TaskSplit
from legal_assets.models.registry import known_models
from legal_assets.pipeline.stages.sources import available_task_splits, retire_orphans
from legal_assets.store.partitions import Draft, Key
from legal_assets.store.store import Store
from legal_assets.tasks.choice import CHOICE_BASELINES

MODEL_DIMENSION = "model"
# A multi-partition has two dimensions at most, so task and split share one.
TASK_DIMENSION = "task_split"

TASK_SPLITS = dg.DynamicPartitionsDefinition(name=TASK_DIMENSION)
MODELS = dg.DynamicPartitionsDefinition(name=MODEL_DIMENSION)
RESULTS = dg.MultiPartitionsDefinition({MODEL_DIMENSION: MODELS, TASK_DIMENSION: TASK_SPLITS})

_UNSAFE_IN_KEYS = re.compile(r"[%|,\[\]\x00-\x1f]")
_RANGE_START, _RANGE_END = "dagster/asset_partition_range_start", "dagster/asset_partition_range_end"


def model_key(model: str) -> str:
    """Dagster accepts `|`, `,` and brackets in a dynamic key and then loses it, so they are encoded."""
    return _UNSAFE_IN_KEYS.sub(lambda unsafe: quote(unsafe.group()), model)


def task_split_key(task_split: TaskSplit) -> str:
    return "/".join(quote(part, safe="") for part in task_split)


def dagster_key(key: Key) -> str:
    return f"{model_key(key.model)}|{task_split_key(key.task_split)}" if key.model else task_split_key(key.task_split)


def store_key(partition_key: str) -> Key:
    model, _, task_split = partition_key.rpartition("|")
    task, _, split = task_split.partition("/")
    return Key(unquote(task), unquote(split), unquote(model))


def register_partitions(instance: dg.DagsterInstance, store: Store, models: Iterable[str] = ()) -> None:
    """Make Dagster's keys match what the home holds."""
    task_keys = [task_split_key(each) for each in available_task_splits(store)]
    model_keys = [model_key(name) for name in dict.fromkeys([*CHOICE_BASELINES, *known_models(store.home), *models])]
    with store.home.lock("partitions"):
        instance.add_dynamic_partitions(MODEL_DIMENSION, model_keys)
        instance.add_dynamic_partitions(TASK_DIMENSION, task_keys)
        for gone in set(instance.get_dynamic_partitions(TASK_DIMENSION)) - set(task_keys):
            instance.delete_dynamic_partition(TASK_DIMENSION, gone)


def adopt_sources(instance: dg.DagsterInstance, store: Store, observed: Iterable[Draft], run_id: str = "") -> None:
    """Store the sources, and under the same lock retire and register the partitions that they feed."""
    with store.home.lock("sources"):
        for draft in observed:
            store.commit(draft, run_id)
        retire_orphans(store)
        register_partitions(instance, store)


def range_tags(
    instance: dg.DagsterInstance, task_splits: Sequence[TaskSplit], model: str = ""
) -> Iterator[dict[str, str]]:
    """Run tags that cover exactly these partitions in as few runs as Dagster's key order allows."""
    registered = (store_key(key).task_split for key in instance.get_dynamic_partitions(TASK_DIMENSION))
    for wanted, neighbours in groupby(registered, key=set(task_splits).__contains__):
        keys = [dagster_key(Key(*each, model)) for each in neighbours]
        if wanted:
            yield {"dagster/partition": keys[0]} if len(keys) == 1 else {_RANGE_START: keys[0], _RANGE_END: keys[-1]}
