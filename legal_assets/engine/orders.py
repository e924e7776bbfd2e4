"""Standing orders: each finished `run` is remembered, and automation extends it to tasks that appear in its data."""

from collections.abc import Sequence

from pydantic import BaseModel

from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.core.records import TaskSplit
from legal_assets.engine.selection import fed_task_splits, named_by
from legal_assets.store import locations
from legal_assets.tasks.base import Source

_NOTE = "orders"


class Order(BaseModel):
    models: list[str]
    # None stands for all of the home's data.
    data: list[str] | None = None
    tasks: list[str] = []
    split: str | None = None
    options: RunOptions = RunOptions()
    baselines: bool = False

    def covered(self, sources: Sequence[Source]) -> set[TaskSplit]:
        if self.data == []:
            return set()
        named = named_by(self.tasks, fed_task_splits(sources, self.data or ()))
        return {each for each in named if self.split in (None, each.split)}


def place_order(home: Home, order: Order) -> None:
    """A call without data is tied to the data of today, so that a run on the sample is not extended to real data."""
    data = [locations.normalized(each) for each in order.data or locations.remembered(home)]
    order = order.model_copy(update={"data": data, "options": order.options.model_copy(update={"use_cache": True})})
    with home.editing(_NOTE) as note:
        key = fingerprint(order.models, order.data, order.tasks, order.split)
        if key in note and order.options.asks_less_than(Order.model_validate(note[key]).options):
            return
        note.pop(key, None)
        note[key] = order.model_dump(mode="json", exclude_defaults=True)


def standing_orders(home: Home) -> list[Order]:
    """Oldest first."""
    return [Order.model_validate(order) for order in home.recall(_NOTE).values()]
