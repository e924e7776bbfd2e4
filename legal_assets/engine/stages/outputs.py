"""Items to one model's outputs."""

import json
import uuid
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from legal_assets.core.hashing import fingerprint
from legal_assets.core.options import RunOptions
from legal_assets.core.progress import progress
from legal_assets.core.records import Form, Item, Request, Response, Status
from legal_assets.engine.asking.driver import tally_of
from legal_assets.engine.asking.effects import unused_options
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.asking.requests import attempts_on, build_attempts, refuse_if_blocked
from legal_assets.engine.asking.solving import Output, solve
from legal_assets.engine.stages.documents import document_id
from legal_assets.models.base import Backend
from legal_assets.scoring.option_order import can_rotate
from legal_assets.store.facts import Asking
from legal_assets.store.partitions import Draft, Key, Partition
from legal_assets.store.prompts import with_ids
from legal_assets.store.schema import build_table
from legal_assets.store.spool import Spool
from legal_assets.store.store import Store
from legal_assets.tasks.base import Task
from legal_assets.tasks.stored import pinned_items, require, stored_documents, streamed_items, task_of

# Replies to rotated options wait here for the scorer. No catalog table has this name.
ROTATED_OUTPUTS = "rotated_outputs"


def can_take(backend: Backend, items: Partition) -> bool:
    return items.dataset.askable > 0 and task_of(items).form in backend.forms


def outputs_fingerprint(backend: Backend, items: Partition, options: RunOptions) -> str:
    return fingerprint(
        items.version, task_of(items).prompt_version, backend.identity(), options.over(backend.spec.options).shaping()
    )


def build_outputs(store: Store, models: ModelPool, keys: Sequence[Key], options: RunOptions) -> Iterator[Draft]:
    """`keys` name results of one model."""
    backend = models.backend(keys[0].model, options)
    datasets = {key: require(store, "items", Key(*key.task_split)) for key in keys}
    ask = models.asker(backend, use_cache=options.use_cache)
    whole = {
        key: attempts_on(store, backend, items, options)
        for key, items in datasets.items()
        if not task_of(items).batch_size
    }
    # All tasks go to the model together, because they share prefixes.
    solved = iter(solve(backend, [each for attempts, _ in whole.values() for each in attempts], ask))
    for key, (attempts, limited) in whole.items():
        yield _draft(store, key, backend, datasets[key], islice(solved, len(attempts)), limited, options)
    for key, items in datasets.items():
        if key not in whole:
            refuse_if_blocked(store, items)
            total = min(items.dataset.askable, options.limit or items.dataset.askable)
            selected = islice((item for item in streamed_items(store, items) if not item.excluded), total)
            batches = solve_in_batches(models, backend, task_of(items), selected, total, options)
            yield _draft(store, key, backend, items, batches, total < items.dataset.askable, options)


def solve_in_batches(
    models: ModelPool, backend: Backend, task: Task, items: Iterator[Item], total: int | None, options: RunOptions
) -> Iterator[Output]:
    ask = models.asker(backend, use_cache=options.use_cache)
    with progress(f"{backend.spec.name} on {task.name}", total, "items") as advance:
        while batch := list(islice(items, task.batch_size)):
            yield from solve(backend, build_attempts(backend, task, batch, options, batch), ask)
            advance(len(batch))


def sealed_use(model: str, items: Partition) -> Draft:
    key = Key(*items.key.task_split, model, uuid.uuid4().hex)
    row = {**labels_of(key), "dataset_version": items.version, "used_at": datetime.now(UTC)}
    return Draft("sealed_uses", key, key.part, {"sealed_uses": build_table("sealed_uses", [row])})


def labels_of(key: Key) -> dict[str, str]:
    return {"model": key.model, "task": key.task, "split": key.split}


def _draft(
    store: Store,
    key: Key,
    backend: Backend,
    items: Partition,
    solved: Iterable[Output],
    limited: bool,
    options: RunOptions,
) -> Draft:
    rows, rotated_rows = Spool(backend.home, "outputs"), []
    # Worked examples bring the documents of other items into a prompt.
    has_examples = options.over(backend.spec.options).fewshot
    examples = {name: each.text for name, each in stored_documents(store, items).items()} if has_examples else {}
    first_error = doubt = None
    tally = tally_of(())
    unrotated: dict[str, None] = {}
    for item, request, response, answers in solved:
        # A solver may recover from a prompt that was too long, so these three go by what it returned.
        faults = {name: int(getattr(response, name)) for name in ("truncated", "cut_off", "refused")}
        its = tally_of(answers)
        tally.update({**its, **faults, "failed": max(its["failed"], int(response.status is Status.FAILED))})
        if not request.rotation:
            texts = examples or {document_id(each): each.text for each in item.documents}
            rows.append(output_row(key, request, response) | {"prompt": with_ids(request.prompt.text, texts)})
        if response.status is Status.FAILED:
            first_error = first_error or response.error
        elif response.status is Status.OK and response.error and not doubt:
            doubt = f"{request.item_id}: {response.error}"
        if options.rotations and request.form is Form.CHOICE and not can_rotate(request.options):
            unrotated[request.item_id] = None
        if request.rotation and response.status is not Status.FAILED:
            asked = {"item_id": request.item_id, "mode": request.mode, "rotation": request.rotation}
            rotated_rows.append(asked | {"output": response.output, "cut_off": response.cut_off})
    asking = Asking(
        dataset_version=items.version,
        prompt_version=task_of(items).prompt_version,
        identity=asdict(backend.identity()),
        options=options.model_dump(mode="json", exclude={"use_cache", "judges"}),
        entry_options=backend.spec.options,
        unused_options=unused_options(store, backend, items, options),
        sent_to=backend.destination(),
        paid=backend.paid,
        versioned=backend.is_versioned,
        most_replies=backend.most_replies,
        base_model=backend.spec.base_name,
        variant=backend.spec.variant,
        limited=limited,
        first_error=first_error,
        doubt=doubt,
        unrotated=list(unrotated),
        tally=tally,
    )
    return Draft(
        "outputs",
        key,
        outputs_fingerprint(backend, items, options),
        {"outputs": rows, ROTATED_OUTPUTS: build_table("rotations", rotated_rows)},
        replace(items.facts, asking=asking),
        pinned=pinned_items(items),
    )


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
        "reasoning": response.reasoning or None,
        "cut_off": response.cut_off,
        "refused": response.refused,
        "sample": request.sample,
        "system": request.system or None,
        "messages": [asdict(each) for each in request.messages] or None,
        "sources": None if response.sources is None else json.dumps(response.sources, ensure_ascii=False),
        "detail": json.dumps(response.detail, ensure_ascii=False) if response.detail else None,
    }


def stored_responses(store: Store, partition: Partition) -> Iterator[tuple[str, int | None, int | None, Response]]:
    """Each item id, mode, sample and response of an outputs partition, or of one downstream of it."""
    names = ["item_id", "mode", "sample"]
    fields = ["output", "status", "truncated", "seconds", "error", "detail", "cut_off", "refused", "sources"]
    for row in store.rows(partition, "outputs", [*names, *fields]):
        item_id, mode, sample = map(row.pop, names)
        row.update(status=Status(row["status"]), detail=json.loads(row["detail"] or "{}"))
        row.update(cut_off=bool(row["cut_off"]), refused=bool(row["refused"]))
        row.update(sources=row["sources"] and json.loads(row["sources"]))
        yield item_id, mode, sample, Response(**row)
