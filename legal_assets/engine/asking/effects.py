"""Which of a run's options change what a model is sent. Each is tried with other values, so no task need say."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from legal_assets.core.errors import ConfigError, Problem
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Form, Request
from legal_assets.engine.asking.answering import cache_keys
from legal_assets.engine.asking.requests import build_attempts
from legal_assets.models.base import Backend
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.store import Store
from legal_assets.tasks.stored import stored_items, streamed_items, task_of

# The other options concern only some kinds of task. These are meant for each one.
_FOR_EVERY_TASK = ("fewshot", "system", "prompt")


def option_problems(store: Store, asked: Sequence[tuple[Backend, Partition]], options: RunOptions) -> Iterator[Problem]:
    """Refuses an option that no model would follow, and names the results on which one has no effect."""
    unused = {(backend, items.key.task): unused_options(store, backend, items, options) for backend, items in asked}
    # Results that were made beside others that did follow an option must stay repeatable, as by the gate.
    stored = [store.get("outputs", Key(*items.key.task_split, backend.spec.name)) for backend, items in asked]
    for name in options.model_dump(exclude_defaults=True):
        # A budget holds for a language model even where it only rates the options.
        is_kept = {
            where: name not in its or (name == "max_tokens" and where[0].counts_tokens) for where, its in unused.items()
        }
        tasks = dict.fromkeys(task for _, task in unused)
        ignoring = [task for task in tasks if not any(kept for (_, its), kept in is_kept.items() if its == task)]
        flag = f"--{name.replace('_', '-')}"
        is_repeat = all(each and getattr(each.options, name) == getattr(options, name) for each in stored)
        if ignoring and not is_repeat and (name in _FOR_EVERY_TASK or len(ignoring) == len(tasks)):
            models = ", ".join(dict.fromkeys(backend.spec.name for backend, _ in unused))
            advice = "It draws samples and examples" if name == "seed" else "Leave it out, or choose with --task"
            raise ConfigError(f"{flag} has no effect for {models} on {', '.join(ignoring)}. {advice}.")
        by_model = defaultdict(list)
        for backend, task in (where for where, kept in is_kept.items() if not kept):
            by_model[backend.spec.name].append(task)
        for model, its in by_model.items():
            yield Problem(model, f"{flag} has no effect on {', '.join(its)}, and is no part of its Methods", True)


def unused_options(store: Store, backend: Backend, items: Partition, options: RunOptions) -> list[str]:
    """The names of those that are set and have no effect. Once another is set, `seed` is tried too."""
    options, task = options.over(backend.spec.options), task_of(items)
    unused = ["rotations"] if options.rotations and task.form is not Form.CHOICE else []
    if not options.shaping():
        return unused
    askable = (item for item in streamed_items(store, items) if not item.excluded)
    everything = list(islice(askable, 1)) if task.batch_size else stored_items(store, items)
    first = task.select(everything, options.model_copy(update={"limit": 1}))

    def requests(**changed: Any) -> list[Request]:
        attempts = build_attempts(backend, task, first, options.model_copy(update=changed), everything)
        return [each.request for each in attempts]

    def sent(**changed: Any) -> Sequence[object]:
        # A baseline stands in for any model, since it follows no option.
        return requests(**changed) if backend.spec.backend == "baseline" else cache_keys(backend, requests(**changed))

    if options.method and any(each.method is not options.method for each in requests()):
        unused.append("method")
    as_given, tried = sent(), _other_values(options)
    return unused + [name for name, values in tried if all(sent(**{name: value}) == as_given for value in values)]


def _other_values(options: RunOptions) -> Iterator[tuple[str, Sequence[Any]]]:
    others: dict[str, Sequence[Any]] = {
        "fewshot": [options.fewshot - 1],
        "max_tokens": [(options.max_tokens or 0) + 1],
        "system": [f"{options.system}."],
        "prompt": [f"{options.prompt}."],
        "samples": [options.samples + 1],
        "temperature": [0.25, 0.5],
    }
    yield from ((name, others[name]) for name in options.shaping() if name in others)
    # With few rows to draw from, another seed can draw the same examples by chance.
    yield "seed", range(options.seed + 1, options.seed + 9)
