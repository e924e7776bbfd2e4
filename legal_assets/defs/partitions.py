"""Dagster's partitions, and their keys."""

from urllib.parse import quote, unquote

import dagster as dg

from legal_assets.core.records import TaskSplit
from legal_assets.core.regexes import lazy_regex
from legal_assets.store.partitions import Key

MODEL_DIMENSION = "model"
# A multi-partition has two dimensions at most, so task and split share one.
TASK_DIMENSION = "task_split"

TASK_SPLITS = dg.DynamicPartitionsDefinition(name=TASK_DIMENSION)
MODELS = dg.DynamicPartitionsDefinition(name=MODEL_DIMENSION)
RESULTS = dg.MultiPartitionsDefinition({MODEL_DIMENSION: MODELS, TASK_DIMENSION: TASK_SPLITS})
# Held while keys or colours are changed.
PARTITIONS_LOCK = "partitions"

_UNSAFE_IN_KEYS = lazy_regex(r"[%|,\[\]\x00-\x1f]")
_PARTITION = "dagster/partition"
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


def selected_keys(context: dg.OpExecutionContext) -> list[Key]:
    """The partitions in the run's tags. A backfill's run has both a range and a key, and means the range."""
    tags = context.run.tags
    if _RANGE_START in tags:
        first, last = store_key(tags[_RANGE_START]), store_key(tags[_RANGE_END])
        task_keys = _between(
            context.instance, TASK_DIMENSION, *(task_split_key(key.task_split) for key in (first, last))
        )
        if not first.model:
            return list(map(store_key, task_keys))
        models = _between(context.instance, MODEL_DIMENSION, model_key(first.model), model_key(last.model))
        return [store_key(f"{model}|{task}") for model in models for task in task_keys]
    return [store_key(tags[_PARTITION])] if _PARTITION in tags else []


def _between(instance: dg.DagsterInstance, dimension: str, first: str, last: str) -> list[str]:
    keys = list(instance.get_dynamic_partitions(dimension))
    return keys[keys.index(first) : keys.index(last) + 1]
