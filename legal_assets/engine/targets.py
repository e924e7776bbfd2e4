"""Which results are wanted: by one call, or by a home as a whole."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from legal_assets.core.bundled import SAMPLE_SYSTEMS
from legal_assets.core.options import RunOptions
from legal_assets.core.records import TaskSplit
from legal_assets.engine.orders import Order, standing_orders
from legal_assets.engine.stages.sources import imported_results
from legal_assets.models.base import ModelSpec
from legal_assets.models.registry import known_models
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.store import Store
from legal_assets.tasks.base import GENERATED_SPLIT, SAMPLE_SPLIT
from legal_assets.tasks.stored import available_task_splits, is_sealed, shows_sample, stored_sources, task_of


@dataclass(frozen=True)
class Target:
    key: Key
    # None takes those of the stored result, or else the defaults.
    options: RunOptions | None = None
    # A baseline that only runs beside the named models, whatever options shape their prompts.
    beside: bool = False


def is_baseline(model: str) -> bool:
    return model.startswith("baseline:")


def baselines_first(targets: Iterable[Target]) -> list[Target]:
    """They take seconds, and are then there to look at while a model runs."""
    return sorted(targets, key=lambda target: not is_baseline(target.key.model))


def targets_of(store: Store, order: Order, datasets: Sequence[Partition]) -> list[Target]:
    options = order.options
    plain = RunOptions(limit=options.limit, rotations=options.rotations, use_cache=options.use_cache)
    if not order.models:  # The baselines are then what the call asks for.
        plain = plain.model_copy(update={"judges": options.judges})
    targets = [
        Target(Key(*items.key.task_split, baseline), plain, beside=True)
        for items in datasets
        # A baseline that merely runs beside a model must not add a use of a sealed split.
        if order.baselines and not (order.models and is_sealed(items)) and not _is_judged(store, order, items)
        for baseline in task_of(items).baselines
        if baseline not in order.models
    ]
    if not order.models and shows_sample(store):
        targets += [
            Target(Key(*items.key.task_split, system), plain, beside=True)
            for items in datasets
            if items.key.split == SAMPLE_SPLIT
            for system in SAMPLE_SYSTEMS.get(items.key.task, ())
        ]
    for model in order.models:
        its_options = options.model_copy(update={"model_settings": {}}) if is_baseline(model) else options
        targets += [Target(Key(*items.key.task_split, model), its_options) for items in datasets]
    return targets


def _is_judged(store: Store, order: Order, items: Partition) -> bool:
    """A judge would be sent every document again for a baseline, and word overlap cannot stand beside its grades."""
    if not task_of(items).takes_judge or not order.models:
        return False
    if order.options.judges is not None:
        return bool(order.options.judges)
    return any(store.get("grades", items.key._replace(model=model)) for model in order.models)


def wanted_task_splits(store: Store) -> list[TaskSplit]:
    sources = stored_sources(store)
    ordered = {each for order in _orders(store) for each in order.covered(sources)}
    ordered |= {key.task_split for key in imported_results(store)}
    return [
        each
        for each in available_task_splits(store)
        if each in ordered or each.split == GENERATED_SPLIT or store.get("items", Key(*each))
    ]


def standing_targets(store: Store) -> list[Target]:
    """Every stored result with the options it ran with, and whatever else the orders cover."""
    sources, wanted = stored_sources(store), dict[Key, Target]()
    for order in _orders(store):
        stored = (store.get("items", Key(*each)) for each in order.covered(sources))
        for target in targets_of(store, order, [items for items in stored if items and not is_sealed(items)]):
            earlier = wanted[target.key].options if target.key in wanted else None
            if not (earlier and order.options.asks_less_than(earlier)):
                wanted[target.key] = target
    available = set(available_task_splits(store))
    stored_keys = (outputs.key for outputs in store.all("outputs") if outputs.key.task_split in available)
    wanted |= {key: Target(key) for key in (*stored_keys, *imported_results(store))}
    return sorted(wanted.values(), key=lambda target: (target.key.model, target.key))


def _orders(store: Store) -> list[Order]:
    """An entry of the user's models.yaml that was never named in a call is an order for all of the data."""
    specs = [ModelSpec(**fields) for fields in store.home.recall("models").values()]
    named = {name for spec in specs for name in (spec.name, spec.base_name)}
    entries = [name for name in known_models(store.home) if name not in named]
    return [*([Order(models=entries)] if entries else []), *standing_orders(store.home)]
