"""Outputs to per-item counts, under both protocols. No model is involved."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import Status
from legal_assets.pipeline.stages.items import stored_items, task_of
from legal_assets.pipeline.stages.outputs import labels_of, stored_responses
from legal_assets.scoring.counts import PROTOCOLS
from legal_assets.store.partitions import Draft, Key, Partition
from legal_assets.store.schema import build_table
from legal_assets.store.store import Store


def scores_fingerprint(outputs: Partition) -> str:
    return fingerprint(outputs.version, task_of(outputs).scorer_version)


def build_scores(store: Store, key: Key) -> Iterator[Draft]:
    outputs, stored = store.get("outputs", key), store.get("scores", key)
    if outputs is None or (stored and stored.fingerprint == scores_fingerprint(outputs)):
        return
    task, labels = task_of(outputs), labels_of(key)
    items = {item.item_id: item for item in stored_items(store, outputs)}
    rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for item_id, mode, response in stored_responses(store, outputs):
        if response.status is Status.FAILED and not task.scores_failures:
            continue
        item = items[item_id]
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
                        "counts": list(score.counts.items()),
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
