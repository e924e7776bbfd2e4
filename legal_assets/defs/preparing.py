"""Telling Dagster what a step's preparation has made."""

from collections.abc import Iterator, Sequence

import dagster as dg

from legal_assets.defs import checks, events
from legal_assets.defs.metadata import documents_result, raw_files_result
from legal_assets.defs.reconciling import register_partitions
from legal_assets.defs.states import why_unusable
from legal_assets.engine import preparation
from legal_assets.engine.planner import Work
from legal_assets.store.partitions import Key
from legal_assets.store.store import Store
from legal_assets.tasks.stored import available_task_splits


def prepared(context: dg.OpExecutionContext, store: Store, done: Sequence[Work]) -> Iterator[events.Event]:
    register_partitions(context.instance, store)
    assets = {"items" if work.key.task else work.goal.asset for work in done}
    if "source_files" in assets:
        yield from events.stored(context, store, "source_files")
        yield from events.materializations(context.instance, "raw_pdfs", [events.Entry.whole(*raw_files_result(store))])
    if "dialogues" in assets:
        yield from events.stored(context, store, "dialogues")
    keys = dict.fromkeys(work.key for work in done if work.key.task)
    yield from events.stored(context, store, "items", (key for key in keys if not why_unusable(store, key)))
    if keys:
        documents = [events.Entry.whole(*documents_result(store))]
        yield from events.materializations(context.instance, "documents", documents, only_new=True)
    yield from checks.evaluations(store, *sorted(assets))


def read_again(store: Store, keys: Sequence[Key], run_id: str) -> list[Work]:
    """Bring the items of these partitions up to date with the local files. With no key, those of every task."""
    done = preparation.update_sources(store, run_id, remote=False) + preparation.update(store, "dialogues", run_id)
    named = {key.task_split for key in keys}
    task_splits = [each for each in available_task_splits(store) if each in named or not keys]
    return done + preparation.update_items(store, task_splits, run_id)
