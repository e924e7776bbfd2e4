"""Items to one model's outputs."""

import json
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.options import RunOptions
from legal_assets.core.progress import progress
from legal_assets.core.records import Form, Item, Request, Response, Status, TaskSplit
from legal_assets.models.base import Backend
from legal_assets.pipeline.stages.answering import Answer, answer_requests
from legal_assets.pipeline.stages.checks import blocking_failure
from legal_assets.pipeline.stages.items import PINNED_ITEMS, require, stored_items, streamed_items, task_of
from legal_assets.scoring.option_order import rotated
from legal_assets.store.partitions import Draft, Key, Partition
from legal_assets.store.schema import build_table
from legal_assets.store.spool import Spool
from legal_assets.store.store import Store
from legal_assets.tasks.base import Task

# Replies to rotated options wait here for the scorer. No catalog table has this name.
ROTATED_OUTPUTS = "rotated_outputs"


@dataclass(frozen=True)
class Job:
    """The requests of one task and split."""

    items: Partition
    requests: list[Request]
    limited: bool


def can_take(backend: Backend, items: Partition) -> bool:
    return items.meta["askable"] > 0 and task_of(items).form in backend.forms


def outputs_fingerprint(backend: Backend, items: Partition, options: RunOptions) -> str:
    asking = options.model_dump(exclude={"limit", "rotations", "use_cache", "model_settings"}, exclude_defaults=True)
    return fingerprint(items.version, task_of(items).prompt_version, backend.identity(), asking)


def outputs_are_current(store: Store, backend: Backend, items: Partition, options: RunOptions) -> bool:
    """True also where a larger run is stored, so that a quick limited run never replaces a full result."""
    stored = store.get("outputs", Key(*items.key.task_split, backend.spec.name))
    if stored is None or stored.meta["tally"]["failed"] or not options.use_cache:
        return False
    if options.rotations and not stored.meta["options"]["rotations"] and task_of(items).form is Form.CHOICE:
        return False
    enough = not stored.meta["limited"] or (options.limit or float("inf")) <= stored.meta["options"]["limit"]
    return enough and stored.fingerprint == outputs_fingerprint(backend, items, options)


def _refuse_if_blocked(store: Store, items: Partition) -> None:
    if failure := blocking_failure(store, items):
        raise LegalAssetsError(f"{items.key.task_split} is {failure}")


def prepare(store: Store, items: Partition, options: RunOptions) -> Job:
    _refuse_if_blocked(store, items)
    task, everything = task_of(items), stored_items(store, items)
    selected = task.select(everything, options)
    unlimited = task.select(everything, options.model_copy(update={"limit": None}))
    requests = task.requests(selected, options, everything)
    if options.rotations and task.form is Form.CHOICE:
        for steps in range(1, max((len(item.options) for item in selected), default=0)):
            turned = [rotated(item, steps) for item in selected if steps < len(item.options)]
            requests += [replace(each, rotation=steps) for each in task.requests(turned, options, everything)]
    return Job(items, requests, len(selected) < len(unlimited))


def build_outputs(store: Store, backend: Backend, wanted: Sequence[TaskSplit], options: RunOptions) -> Iterator[Draft]:
    takeable = [items for each in wanted if can_take(backend, items := require(store, "items", Key(*each)))]
    stale = [items for items in takeable if not outputs_are_current(store, backend, items, options)]
    jobs = [prepare(store, items, options) for items in stale if not task_of(items).batch_size]
    # All tasks go to the model together, because they share prefixes.
    requests = [request for job in jobs for request in job.requests]
    answers = iter(answer_requests(backend, requests, use_cache=options.use_cache) if requests else ())
    for job in jobs:
        answered = zip(job.requests, islice(answers, len(job.requests)), strict=True)
        draft = _draft(backend, job.items, answered, job.limited, options)
        # A full run may have finished while this limited one waited for the model.
        if not (job.limited and outputs_are_current(store, backend, job.items, options)):
            yield draft
    yield from (_batched_draft(store, backend, items, options) for items in stale if task_of(items).batch_size)
    yield from (_sealed_use(backend, items) for items in takeable if is_sealed(items))


def _batched_draft(store: Store, backend: Backend, items: Partition, options: RunOptions) -> Draft:
    _refuse_if_blocked(store, items)
    total = min(items.meta["askable"], options.limit or items.meta["askable"])
    selected = islice((item for item in streamed_items(store, items) if not item.excluded), total)
    answered = answer_in_batches(backend, task_of(items), selected, total, options)
    pairs = ((request, answer) for _, request, answer in answered)
    return _draft(backend, items, pairs, total < items.meta["askable"], options)


def answer_in_batches(
    backend: Backend, task: Task, items: Iterator[Item], total: int | None, options: RunOptions
) -> Iterator[tuple[Item, Request, Answer]]:
    with progress(f"{backend.spec.name} on {task.name}", total, "items") as advance:
        while batch := list(islice(items, task.batch_size)):
            by_id, requests = {item.item_id: item for item in batch}, task.requests(batch, options, batch)
            answers = answer_requests(backend, requests, use_cache=options.use_cache)
            yield from zip((by_id[request.item_id] for request in requests), requests, answers, strict=True)
            advance(len(batch))


def is_sealed(items: Partition) -> bool:
    return items.key.split in task_of(items).sealed_splits


def _sealed_use(backend: Backend, items: Partition) -> Draft:
    key = Key(*items.key.task_split, backend.spec.name, uuid.uuid4().hex)
    row = {**labels_of(key), "dataset_version": items.version, "used_at": datetime.now(UTC)}
    return Draft("sealed_uses", key, key.part, {"sealed_uses": build_table("sealed_uses", [row])})


def labels_of(key: Key) -> dict[str, str]:
    return {"model": key.model, "task": key.task, "split": key.split}


def _draft(
    backend: Backend, items: Partition, answered: Iterable[tuple[Request, Answer]], limited: bool, options: RunOptions
) -> Draft:
    key = Key(*items.key.task_split, backend.spec.name)
    rows, rotated_rows = Spool(backend.home, "outputs"), []
    first_error = doubt = None
    tally: Counter[str] = Counter()
    for request, answer in answered:
        response = answer.response
        tally.update(_tally(answer))
        if not request.rotation:
            rows.append(output_row(key, request, response))
        if response.status is Status.FAILED:
            first_error = first_error or response.error
        elif response.status is Status.OK and response.error and not doubt:
            doubt = f"{request.item_id}: {response.error}"
        if request.rotation and response.status is not Status.FAILED:
            asked = {"item_id": request.item_id, "mode": request.mode, "rotation": request.rotation}
            rotated_rows.append(asked | {"output": response.output})
    meta = {
        **items.meta,
        "dataset_version": items.version,
        "prompt_version": task_of(items).prompt_version,
        "identity": asdict(backend.identity()),
        "options": options.model_dump(mode="json", exclude={"use_cache"}),
        "limited": limited,
        "first_error": first_error,
        # A reply that is scored but evidently faulty, such as offsets in the wrong unit.
        "doubt": doubt,
        "tally": {name: tally[name] for name in _tally(Answer(Response(""), computed=False))},
    }
    return Draft(
        "outputs",
        key,
        outputs_fingerprint(backend, items, options),
        {"outputs": rows, ROTATED_OUTPUTS: build_table("rotations", rotated_rows)},
        meta,
        pinned={PINNED_ITEMS: items.files["items"]},
    )


def _tally(answer: Answer) -> dict[str, float]:
    response = answer.response
    failed = response.status is Status.FAILED
    fresh = answer.computed and not failed
    return {
        "requests": 1,
        "computed": int(fresh),
        "cached": int(not fresh and not failed),
        "failed": int(failed),
        "truncated": int(response.truncated),
        "prompt_tokens": response.prompt_tokens,
        "output_tokens": response.output_tokens,
        "computed_tokens": response.computed_tokens * fresh,
        "cost_usd": response.cost_usd,
        "spent_usd": response.cost_usd * fresh,
    }


def output_row(key: Key, request: Request, response: Response) -> dict[str, Any]:
    return {
        **labels_of(key),
        "item_id": request.item_id,
        "mode": request.mode,
        "prompt": request.prompt.text,
        "output": response.output,
        "status": response.status.value,
        "truncated": response.truncated,
        "prompt_tokens": response.prompt_tokens,
        "output_tokens": response.output_tokens,
        "seconds": response.seconds,
        "cost_usd": response.cost_usd,
        "error": response.error,
        "detail": json.dumps(response.detail, ensure_ascii=False) if response.detail else None,
    }


def stored_responses(store: Store, partition: Partition) -> Iterator[tuple[str, int | None, Response]]:
    """Each item id, mode and response of an outputs partition, or of one downstream of it."""
    columns = ["item_id", "mode", "output", "status", "truncated", "seconds", "error", "detail"]
    for row in store.rows(partition, "outputs", columns):
        item_id, mode = row.pop("item_id"), row.pop("mode")
        row.update(status=Status(row["status"]), detail=json.loads(row["detail"] or "{}"))
        yield item_id, mode, Response(**row)
