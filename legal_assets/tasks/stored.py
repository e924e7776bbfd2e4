"""Sources, items and tasks, read back from the store."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.records import Corpus, Document, Item, TaskSplit
from legal_assets.models.registry import backends
from legal_assets.store.partitions import PINNED_DOCUMENTS, Key, Partition
from legal_assets.store.store import Store
from legal_assets.tasks.base import BLOCKING_CHECKS, IMPORTED, Check, Source, Task
from legal_assets.tasks.registry import benchmark_named, benchmarks
from legal_assets.tasks.scorecard import Scorecard

# Under this name a result keeps the items it was computed from. No catalog table has it.
PINNED_ITEMS = "asked_items"

# The sources are asked for once for each task, so each store's are read only when they have changed.
_last_sources: WeakKeyDictionary[Store, tuple[Partition, list[Source]]] = WeakKeyDictionary()


def require(store: Store, asset: str, key: Key) -> Partition:
    if partition := store.get(asset, key):
        return partition
    raise LegalAssetsError(f"Materialize {asset} for {' '.join(filter(None, (key.model, str(key.task_split))))} first.")


def task_of(partition: Partition) -> Task:
    """The task of an items partition, or of any partition downstream of one."""
    return benchmark_named(partition.dataset.benchmark).task(partition.key.task, partition.dataset.task_settings)


def scorecard_of(partition: Partition) -> Scorecard:
    return Scorecard(task_of(partition), judged=partition.grading is not None)


def stored_items(store: Store, partition: Partition) -> list[Item]:
    """The items of an items partition, or those from which a downstream partition was computed."""
    return list(streamed_items(store, partition))


def pinned_items(items: Partition) -> dict[str, str]:
    """The files of an items partition that a result keeps, under the names that it gives them."""
    names = {"items": PINNED_ITEMS, "documents": PINNED_DOCUMENTS}
    return {pinned: items.files[name] for name, pinned in names.items() if name in items.files}


def stored_documents(store: Store, partition: Partition) -> dict[str, Document]:
    """The documents of `stored_items`, by their ids."""
    return {
        row["document_id"]: Document(
            row["name"], row["text"], tuple((place["start"], place["label"]) for place in row["places"]), row["ocr"]
        )
        for row in store.rows(partition, "documents" if partition.asset == "items" else PINNED_DOCUMENTS)
    }


def streamed_items(store: Store, partition: Partition) -> Iterator[Item]:
    documents = stored_documents(store, partition)
    corpus = Corpus(tuple(documents.values()))
    return (
        Item(
            item_id=row["item_id"],
            cluster_id=row["cluster_id"],
            question=row["question"],
            answer=row["answer"],
            options=tuple(row["options"]),
            flags=tuple(row["flags"]),
            excluded=row["excluded"],
            source=row["source"],
            metadata=json.loads(row["metadata"]),
            context=json.loads(row["context"]),
            row=row.get("source_row"),
            documents=tuple(documents[each] for each in row.get("document_ids") or ()),
            corpus=corpus,
        )
        for row in store.rows(partition, "items" if partition.asset == "items" else PINNED_ITEMS)
    )


def is_sealed(items: Partition) -> bool:
    return items.key.split in task_of(items).sealed_splits


def stored_sources(store: Store) -> list[Source]:
    """Without those of a plug-in that is no longer installed."""
    if (partition := store.get("source_files")) is None:
        return []
    known = _last_sources.get(store)
    if known is None or known[0] is not partition:
        rows = (row for row in store.rows(partition, "source_files") if row["benchmark"] in benchmarks())
        known = _last_sources[store] = partition, list(map(_source, rows))
    return list(known[1])


def _source(row: dict[str, Any]) -> Source:
    row.update(path=Path(row["path"]), feeds=tuple(TaskSplit(**fed) for fed in row["feeds"]))
    return Source(**row)


def missing_plug_in(store: Store, key: Key) -> str | None:
    """The benchmark or back end that made this partition, if it is no longer installed."""
    items, spec = store.get("items", Key(*key.task_split)), store.home.recall("models").get(key.model)
    if items and items.dataset.benchmark not in benchmarks():
        return f"the benchmark {items.dataset.benchmark}"
    return f"the back end {spec['backend']}" if spec and spec["backend"] not in backends() else None


def shows_sample(store: Store) -> bool:
    partition = store.get("source_files")
    return partition is not None and partition.facts.survey.sample


def available_task_splits(store: Store) -> list[TaskSplit]:
    return sorted({fed for source in stored_sources(store) for fed in source.feeds})


def askable_task_splits(sources: Iterable[Source]) -> set[TaskSplit]:
    return {fed for source in sources if source.kind != IMPORTED for fed in source.feeds}


def imported_copy(store: Store, benchmark: str, key: Key) -> str | None:
    """The fingerprint of the home's copy of this result's outputs. None unless they were imported."""
    importer = benchmark_named(benchmark).importer()
    return importer.fingerprint(store.home, key) if importer else None


def verdicts(store: Store, items: Partition) -> list[Check]:
    rows = store.rows(require(store, "checks", items.key), "checks")
    return [Check(row["name"], tuple(row["offenders"]), row["summary"]) for row in rows]


def blocking_failure(store: Store, items: Partition) -> str | None:
    """Why no model may be asked these items, if so."""
    for check in verdicts(store, items):
        if check.offenders and check.name in BLOCKING_CHECKS:
            return f"blocked by the check {check.name}: {check.summary} (first: {check.offenders[0]})"
    return None
