"""Items to the requests that their solvers start from: one for each mode, sample and rotation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from legal_assets.core.errors import ConfigError, LegalAssetsError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Form, Item, Request
from legal_assets.engine.asking.answering import with_system_as_taken
from legal_assets.engine.asking.solving import Attempt
from legal_assets.engine.asking.wording import reworded
from legal_assets.files.keys import find_key
from legal_assets.models.base import Backend
from legal_assets.scoring.judging.rubrics import RUBRIC_COLUMNS
from legal_assets.scoring.option_order import can_rotate, rotated
from legal_assets.store.partitions import Partition
from legal_assets.store.store import Store
from legal_assets.tasks.base import Task
from legal_assets.tasks.stored import blocking_failure, stored_items, task_of

# Several samples at temperature 0 would all be the same.
_SAMPLING_TEMPERATURE = 1.0
_GIVE_THE_ANSWER_AWAY = (*RUBRIC_COLUMNS, "solution", "explanation", "rationale", "lösung", "musterlösung", "解析")


def refuse_if_blocked(store: Store, items: Partition) -> None:
    if failure := blocking_failure(store, items):
        raise LegalAssetsError(f"{items.key.task_split} is {failure}")


def attempts_on(store: Store, backend: Backend, items: Partition, options: RunOptions) -> tuple[list[Attempt], bool]:
    """All that a run tries on one task and split, and whether a limit left items out."""
    refuse_if_blocked(store, items)
    task, everything = task_of(items), stored_items(store, items)
    selected = task.select(everything, options)
    unlimited = task.select(everything, options.model_copy(update={"limit": None}))
    attempts = build_attempts(backend, task, selected, options, everything)
    if options.rotations and task.form is Form.CHOICE:
        if len({each.request.sample for each in attempts}) > 1:
            raise ConfigError("--rotations and --samples do not go together. Run each as a variant of its own.")
        for steps in range(1, max((len(item.options) for item in selected), default=0)):
            turned = [
                rotated(item, steps) for item in selected if steps < len(item.options) and can_rotate(item.options)
            ]
            attempts += _with(build_attempts(backend, task, turned, options, everything), rotation=steps)
    if not backend.reads_prompts:
        attempts = _with(attempts, task=items.key.task, split=items.key.split)
    return attempts, len(selected) < len(unlimited)


def _with(attempts: Sequence[Attempt], **fields: Any) -> list[Attempt]:
    return [each._replace(request=replace(each.request, **fields)) for each in attempts]


def build_attempts(
    backend: Backend, task: Task, selected: Sequence[Item], options: RunOptions, everything: Sequence[Item]
) -> list[Attempt]:
    """The task's own requests, in the run's wording, with its system prompt, and once for each sample."""
    options = options.over(backend.spec.options)
    requests = task.requests(selected, options, everything)
    by_id = {item.item_id: item for item in selected}
    if options.prompt:
        requests = reworded(requests, by_id, options, everything)
    if "item" in backend.takes:
        requests = [_with_item(request, by_id[request.item_id]) for request in requests]
    requests = [_with_system(backend, request, options.system) for request in requests]
    return [Attempt(task, by_id[each.item_id], each) for each in _sampled(backend, requests, options)]


def _with_item(request: Request, item: Item) -> Request:
    """The task's own values come first."""
    passages = {name: item.context[name] for name in ("context", "instruction") if item.context.get(name)}
    columns = {name: cell for name, cell in item.metadata.items() if not find_key([name], *_GIVE_THE_ANSWER_AWAY)}
    return replace(
        request,
        question=request.question or item.question,
        documents=request.documents or item.documents,
        columns=request.columns or columns | passages,
    )


def _with_system(backend: Backend, request: Request, of_run: str | None) -> Request:
    """The run's system prompt comes before that of the item's own conversation."""
    system = "\n\n".join(filter(None, (of_run, request.system)))
    return with_system_as_taken(backend, replace(request, system=system)) if system else request


def _sampled(backend: Backend, requests: list[Request], options: RunOptions) -> list[Request]:
    if not backend.reads_prompts or backend.spec.backend == "baseline":
        return requests
    own, temperature = backend.identity().settings.get("temperature"), options.temperature
    if "sampling" not in backend.takes:
        temperature = None
    elif temperature is None and options.samples > 1:
        temperature = own or _SAMPLING_TEMPERATURE
    if options.samples == 1 and not temperature:
        return [replace(request, temperature=0.0) for request in requests] if own and temperature == 0 else requests
    return [
        # The seed depends on the prompt too, so that the draws of different items are independent.
        replace(request, temperature=temperature, sample=sample, seed=_seed(options.seed, sample, request.prompt.text))
        for request in requests
        for sample in range(options.samples)
    ]


def _seed(*parts: object) -> int:
    """Every provider takes a seed below 2 to the 31."""
    return int(fingerprint(*parts), 16) % 2**31
