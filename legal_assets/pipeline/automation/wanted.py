"""Which results a home should hold."""

from legal_assets.core.options import RunOptions
from legal_assets.core.records import TaskSplit
from legal_assets.models.registry import known_models
from legal_assets.pipeline.automation.orders import Order, standing_orders
from legal_assets.pipeline.stages.items import task_of
from legal_assets.pipeline.stages.outputs import is_sealed
from legal_assets.pipeline.stages.sources import available_task_splits, stored_sources
from legal_assets.store.partitions import Key
from legal_assets.store.store import Store
from legal_assets.tasks.base import IMPORTED_SPLIT
from legal_assets.tasks.scotus.kinds import GENERATED_SPLIT


def wanted_task_splits(store: Store) -> list[TaskSplit]:
    sources = stored_sources(store)
    ordered = {each for order in _orders(store) for each in order.covered(sources)}
    return [
        each
        for each in available_task_splits(store)
        if each in ordered or each.split == GENERATED_SPLIT or store.get("items", Key(*each))
    ]


def wanted_results(store: Store) -> dict[Key, RunOptions]:
    """Every stored result with the options it ran with, and whatever else the orders cover."""
    sources, wanted = stored_sources(store), {}
    for order in _orders(store):
        for task_split in order.covered(sources):
            items = store.get("items", Key(*task_split))
            if items is None or is_sealed(items) or task_split.split == IMPORTED_SPLIT:
                continue
            for model in (*order.models, *(task_of(items).baselines if order.baselines else ())):
                cleared: dict[str, object] = {"model_settings": {}} if model.startswith("baseline:") else {}
                wanted[Key(*task_split, model)] = order.options.model_copy(update=cleared)
    available = set(available_task_splits(store))
    for outputs in store.all("outputs"):
        if outputs.key.task_split in available:
            wanted[outputs.key] = RunOptions.model_validate(outputs.meta["options"])
    return wanted


def _orders(store: Store) -> list[Order]:
    """An entry of the user's models.yaml that was never named in a call is an order for all of the data."""
    named = store.home.recall("models")
    entries = [name for name in known_models(store.home) if name not in named]
    return [*([Order(models=entries)] if entries else []), *standing_orders(store.home)]
