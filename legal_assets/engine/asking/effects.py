"""Which of a run's options change what a model is sent. Each is tried with other values, so no task need say."""

from collections.abc import Iterator, Sequence
from typing import Any

from legal_assets.core.options import RunOptions
from legal_assets.core.records import Form, Item, Method
from legal_assets.engine.asking.answering import cache_keys
from legal_assets.engine.asking.requests import build_attempts
from legal_assets.models.base import Backend
from legal_assets.tasks.base import Task


def has_options(backend: Backend, options: RunOptions) -> bool:
    return bool(options.over(backend.spec.options).shaping() or options.rotations)


def unused_options(backend: Backend, task: Task, everything: Sequence[Item], options: RunOptions) -> list[str]:
    """The names of those that are set and have no effect, and `seed` where it has none."""
    options = options.over(backend.spec.options)
    first = task.select(everything, options.model_copy(update={"limit": 1}))

    def sent(**changed: Any) -> Sequence[object]:
        attempts = build_attempts(backend, task, first, options.model_copy(update=changed), everything)
        requests = [each.request for each in attempts]
        # A baseline stands in for any model, as in a dry run that names none.
        return requests if backend.spec.backend == "baseline" else cache_keys(backend, requests)

    as_given = sent()
    tried = _other_values(options)
    unused = [name for name, values in tried if all(sent(**{name: value}) == as_given for value in values)]
    return unused + ["rotations"] * (options.rotations and task.form is not Form.CHOICE)


def _other_values(options: RunOptions) -> Iterator[tuple[str, Sequence[Any]]]:
    others: dict[str, Sequence[Any]] = {
        "method": list(Method),
        "fewshot": [options.fewshot - 1],
        "max_tokens": [(options.max_tokens or 0) + 1],
        "system": [f"{options.system} "],
        "prompt": [f"{options.prompt}."],
        "samples": [options.samples + 1],
        "temperature": [0.25, 0.5],
    }
    yield from ((name, others[name]) for name in options.shaping() if name in others)
    # With few rows to draw from, another seed can draw the same examples by chance.
    yield "seed", range(options.seed + 1, options.seed + 9)
