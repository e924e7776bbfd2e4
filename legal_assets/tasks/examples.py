"""Worked examples for `--fewshot`, drawn from a task's other items."""

from collections.abc import Callable, Iterable
from itertools import islice

from legal_assets.core.errors import ConfigError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Item


class ExamplePool:
    """One order for each seed, so that nearly all items get the same examples and share that prefix."""

    def __init__(
        self, items: Iterable[Item], options: RunOptions, are_alike: Callable[[Item, Item], bool] | None = None
    ) -> None:
        self._count = options.fewshot
        self._are_alike = are_alike or (lambda one, other: one.question == other.question)
        seed = [options.seed] if options.seed else []
        usable = (item for item in items if self._count and item.answer and not item.flags and not item.excluded)
        self._items = sorted(usable, key=lambda item: fingerprint(item.item_id, *seed))

    def examples_for(self, item: Item) -> list[Item]:
        """From other clusters, since an example on the same document can give the answer away."""
        apart = (each for each in self._items if each.cluster_id != item.cluster_id and not self._are_alike(item, each))
        found = list(islice(apart, self._count))
        if len(found) < self._count:
            raise ConfigError(
                f"--fewshot asks for {self._count} worked examples, but {item.source or 'the task'} has {len(found)} "
                f"that can serve for the item {item.item_id}: answered rows of other clusters."
            )
        return found
