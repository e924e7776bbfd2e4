"""Outputs to per-item counts, under both protocols. No model is involved."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import Item, Response, Status
from legal_assets.pipeline.stages.items import stored_items, task_of
from legal_assets.pipeline.stages.outputs import ROTATED_OUTPUTS, labels_of, stored_responses
from legal_assets.scoring.counts import PROTOCOLS
from legal_assets.scoring.option_order import order_counts, original_letter, rotated
from legal_assets.store.partitions import Draft, Key, Partition
from legal_assets.store.schema import build_table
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
    items = {item.item_id: item for item in stored_items(store, outputs)}
    rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
    rotated_replies: dict[tuple[str, int | None], list[str]] = defaultdict(list)
    for row in store.rows(outputs, ROTATED_OUTPUTS):
        rotated_replies[row["item_id"], row["mode"]].append(row["output"])
    for item_id, mode, response in stored_responses(store, outputs):
        if response.status is Status.FAILED and not task.scores_failures:
            continue
        item = items[item_id]
        replies = [response.output, *rotated_replies[item_id, mode]]
        order: dict[str, float] = {}
        if len(replies) == len(item.options) > 1:
            picks = [_letter(task, rotated(item, steps), reply) for steps, reply in enumerate(replies)]
            order = order_counts(item, picks)
            rows["rotations"] += (labels | row | {"mode": mode} for row in _rotation_rows(item, replies, picks))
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
        {table: build_table(table, table_rows) for table, table_rows in rows.items()},
        {**outputs.meta, "scorer_version": task.scorer_version, "outputs_run_id": outputs.run_id},
        pinned=outputs.files,
    )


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
