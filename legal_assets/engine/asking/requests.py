"""Items to the requests that one model is sent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from legal_assets.core.errors import ConfigError, LegalAssetsError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Form, Item, Request
from legal_assets.engine.asking.wording import reworded
from legal_assets.models.base import Backend
from legal_assets.scoring.option_order import can_rotate, rotated
from legal_assets.store.partitions import Partition
from legal_assets.store.store import Store
from legal_assets.tasks.base import Task
from legal_assets.tasks.stored import blocking_failure, stored_items, task_of

# Several samples at temperature 0 would all be the same.
_SAMPLING_TEMPERATURE = 1.0


@dataclass(frozen=True)
class Job:
    """The requests of one task and split."""

    items: Partition
    requests: list[Request]
    limited: bool


def refuse_if_blocked(store: Store, items: Partition) -> None:
    if failure := blocking_failure(store, items):
        raise LegalAssetsError(f"{items.key.task_split} is {failure}")


def prepare(store: Store, backend: Backend, items: Partition, options: RunOptions) -> Job:
    refuse_if_blocked(store, items)
    task, everything = task_of(items), stored_items(store, items)
    selected = task.select(everything, options)
    unlimited = task.select(everything, options.model_copy(update={"limit": None}))
    requests = build_requests(backend, task, selected, options, everything)
    if options.rotations and task.form is Form.CHOICE:
        if len({request.sample for request in requests}) > 1:
            raise ConfigError("--rotations and --samples do not go together. Run each as a variant of its own.")
        for steps in range(1, max((len(item.options) for item in selected), default=0)):
            turned = [
                rotated(item, steps) for item in selected if steps < len(item.options) and can_rotate(item.options)
            ]
            requests += [
                replace(each, rotation=steps) for each in build_requests(backend, task, turned, options, everything)
            ]
    if not backend.reads_prompts:
        requests = [replace(each, task=items.key.task, split=items.key.split) for each in requests]
    return Job(items, requests, len(selected) < len(unlimited))


def build_requests(
    backend: Backend, task: Task, selected: Sequence[Item], options: RunOptions, everything: Sequence[Item]
) -> list[Request]:
    """The task's own requests, in the run's wording, with its system prompt, and once for each sample."""
    options = options.over(backend.spec.options)
    requests = task.requests(selected, options, everything)
    if options.prompt:
        requests = reworded(
            requests, {item.item_id: item for item in selected}, options.prompt, everything, options.fewshot
        )
    if options.system:
        requests = [_with_system(backend, request, options.system) for request in requests]
    return _sampled(backend, requests, options)


def _with_system(backend: Backend, request: Request, system: str) -> Request:
    if "system" in backend.takes:
        return replace(request, system=system)
    return replace(request, prompt=replace(request.prompt, head=f"{system}\n\n{request.prompt.head}"))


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
