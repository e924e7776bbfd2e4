"""Results that were stored before a model got room to reason."""

import json
from collections.abc import Iterator

from legal_assets.core.home import Home
from legal_assets.models.openai.completion import CUT_ENDINGS
from legal_assets.scoring.reasoning import without_reasoning
from legal_assets.store.partitions import Partition
from legal_assets.store.store import Store


def replies_without_room(store: Store, outputs: Partition) -> int:
    """How many of a server's replies ran out of tokens while reasoning, where the result does not say so itself."""
    if "cut_off" in outputs.meta["tally"] or outputs.damaged_files:
        return 0
    return sum(
        json.loads(row["detail"] or "{}").get("finish_reason") in CUT_ENDINGS
        and not without_reasoning(row["output"]).strip()
        for row in store.rows(outputs, "outputs", ["output", "detail"])
    )


def results_without_room(home: Home, model: str) -> Iterator[str]:
    if not home.database.is_symlink():
        return
    store = Store(home)
    for outputs in store.all("outputs"):
        if outputs.key.model == model and (count := replies_without_room(store, outputs)):
            yield (
                f"in its result on {outputs.key.task_split}, which an earlier release stored, {count} replies ran out "
                "of tokens while reasoning and count as wrong. They are asked again when the result is next made."
            )
