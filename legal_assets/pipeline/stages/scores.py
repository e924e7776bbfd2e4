"""Outputs to per-item counts, under both protocols. No model is involved."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.records import Item, Response, Status
from legal_assets.pipeline.stages.items import stored_items, streamed_items, task_of
from legal_assets.pipeline.stages.outputs import ROTATED_OUTPUTS, labels_of, stored_responses
from legal_assets.scoring.counts import PROTOCOLS
from legal_assets.scoring.option_order import order_counts, original_letter, rotated
from legal_assets.store.partitions import Draft, Key, Partition
from legal_assets.store.spool import Spool
from legal_assets.store.store import Store
from legal_assets.tasks.base import Task


def scores_fingerprint(outputs: Partition) -> str:
    return fingerprint(outputs.version, task_of(outputs).scorer_version)


def build_scores(store: Store, key: Key) -> Iterator[Draft]:
    outputs, stored = store.get("outputs", key), store.get("scores", key)
    if outputs is None or (stored and stored.fingerprint == scores_fingerprint(outputs)):
        return
    task = task_of(outputs)
    labels: dict[str, Any] = labels_of(key)
    item_named, rows = _item_finder(store, outputs, task), _Spools(store.home)
    rotated_replies: dict[tuple[str, int | None], list[str]] = defaultdict(list)
    for row in store.rows(outputs, ROTATED_OUTPUTS):
        rotated_replies[row["item_id"], row["mode"]].append(row["output"])
    for item_id, mode, response in stored_responses(store, outputs):
        if response.status is Status.FAILED and not task.scores_failures:
            continue
        item = item_named(item_id)
        replies = [response.output, *rotated_replies.get((item_id, mode), ())]
        order: dict[str, float] = {}
        if len(replies) == len(item.options) > 1:
            picks = [_letter(task, rotated(item, steps), reply) for steps, reply in enumerate(replies)]
            order = order_counts(item, picks)
            for row in _rotation_rows(item, replies, picks):
                rows["rotations"].append(labels | row | {"mode": mode})
        for protocol in PROTOCOLS:
            if score := task.score(item, response, protocol):
                rows["scores"].append(
                    {
                        **labels,
                        "item_id": item_id,
                        "mode": mode,
                        "protocol": protocol,
                        "cluster_id": item.cluster_id,
                        "predicted": score.predicted,
                        "correct": score.counts.get("correct"),
                        "unreadable": score.counts.get("unreadable"),
                        "counts": [*score.counts.items(), *order.items()],
                    }
                )
        for table, row in task.details(item, response):
            rows[table].append({**labels, "item_id": item_id, **row})
    yield Draft(
        "scores",
        key,
        scores_fingerprint(outputs),
        rows,
        {**outputs.meta, "scorer_version": task.scorer_version, "outputs_run_id": outputs.run_id},
        pinned=outputs.files,
    )


class _Spools(dict[str, Spool]):
    def __init__(self, home: Home) -> None:
        self._home = home

    def __missing__(self, table: str) -> Spool:
        return self.setdefault(table, Spool(self._home, table))


def _item_finder(store: Store, outputs: Partition, task: Task) -> Callable[[str], Item]:
    if not task.batch_size:
        return {item.item_id: item for item in stored_items(store, outputs)}.__getitem__
    # Outputs that were asked in batches are in the order of their items, so one item at a time is enough.
    remaining = streamed_items(store, outputs)
    return lru_cache(maxsize=1)(lambda item_id: next(item for item in remaining if item.item_id == item_id))


def _letter(task: Task, item: Item, reply: str) -> str | None:
    score = task.score(item, Response(reply), "official")
    return score.predicted if score else None


def _rotation_rows(item: Item, replies: Sequence[str], picks: Sequence[str | None]) -> Iterator[dict[str, Any]]:
    for steps, (reply, letter) in enumerate(zip(replies, picks, strict=True)):
        chosen = original_letter(item, steps, letter)
        yield {
            "item_id": item.item_id,
            "rotation": steps,
            "output": reply,
            "letter": letter,
            "chosen": chosen,
            "correct": chosen == item.answer,
        }
