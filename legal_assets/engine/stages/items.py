"""Source files to the items of one task and split."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain
from typing import Any

from legal_assets.core.errors import InputError, LegalAssetsError, Problem, any_failure, namesake_error
from legal_assets.core.hashing import file_sha256, fingerprint
from legal_assets.core.records import Item, TaskSplit
from legal_assets.documents.reading import cached_in, readers_of
from legal_assets.engine.stages.documents import DocumentTable, document_id
from legal_assets.store.facts import Dataset, Facts, InputFile
from legal_assets.store.partitions import INDEXES, Draft, Key
from legal_assets.store.problems import problem_table
from legal_assets.store.schema import build_table
from legal_assets.store.spool import Spool
from legal_assets.store.store import Store
from legal_assets.tasks.base import IMPORTED, Benchmark, ItemSet, Source
from legal_assets.tasks.registry import benchmark_named
from legal_assets.tasks.stored import askable_task_splits, stored_items


def item_row(wanted: TaskSplit, item: Item) -> dict[str, Any]:
    return {
        **wanted._asdict(),
        "item_id": item.item_id,
        "cluster_id": item.cluster_id,
        "question": item.question,
        "options": item.options,
        "answer": item.answer,
        "flags": item.flags,
        "excluded": item.excluded,
        "metadata": json.dumps(item.metadata, ensure_ascii=False),
        "context": json.dumps(item.context, ensure_ascii=False),
        "source": item.source,
        "source_row": item.row,
        "document_ids": list(map(document_id, item.documents)),
    }


def _inputs(sources: Sequence[Source], wanted: TaskSplit) -> tuple[Benchmark, list[Source]]:
    owner = next((source.benchmark for source in sources if wanted in source.feeds), None)
    if owner is None:
        raise LegalAssetsError(f"No source file feeds {wanted}. Give one with 'legal-assets run --data PATH'.")
    inputs = [source for source in sources if source.benchmark == owner and source.feeds]
    if not benchmark_named(owner).tasks_share_files:
        inputs = [source for source in inputs if wanted in source.feeds]
    if wanted in askable_task_splits(inputs):
        # Imported outputs give the items only where there is no data, so an import makes no result stale.
        inputs = [source for source in inputs if source.kind != IMPORTED]
    return benchmark_named(owner), inputs


def _rivals(sources: Sequence[Source], owner: Benchmark, wanted: TaskSplit) -> list[Source]:
    """Files that would give this task name to a task of another kind."""
    return [source for source in sources if wanted in source.feeds and source.benchmark != owner.name]


def items_fingerprint(sources: Sequence[Source], wanted: TaskSplit) -> str:
    benchmark, inputs = _inputs(sources, wanted)
    same_split = [source for source in inputs if any(fed.split == wanted.split for fed in source.feeds)]
    rivals = _rivals(sources, benchmark, wanted)
    return fingerprint(benchmark.reader_version, same_split + rivals, *readers_of(each.path for each in same_split))


@dataclass
class _Written:
    """Items that are being written to disk, with the few facts that are kept about the whole set."""

    table: Spool
    documents: DocumentTable
    ids: Counter[str]
    hashes: list[str]
    askable: int = 0


def _write(store: Store, wanted: TaskSplit, found: ItemSet) -> _Written:
    written = _Written(Spool(store.home, "items"), DocumentTable(store.home, wanted), Counter(), [])
    written.documents.add(found.corpus)
    for item in chain(found.items, found.streamed):
        written.table.append(row := item_row(wanted, item))
        written.documents.add(item.documents)
        written.ids[item.item_id] += 1
        # Where a file lies is no part of the version, so moving it makes no result stale.
        written.hashes.append(fingerprint(replace(item, source="", documents=()), *row["document_ids"]))
        written.askable += not item.excluded
    return written


def _read(
    store: Store, benchmark: Benchmark, wanted: TaskSplit, inputs: Sequence[Source]
) -> tuple[ItemSet, _Written, bool]:
    """The items, and whether every file gave all of its own."""
    readable = [source for source in inputs if source.readable]
    try:
        found = benchmark.read(wanted, readable) if any(wanted in source.feeds for source in readable) else ItemSet()
        _build_indexes(store, found)
        all_read = _keep_lost_items(store, wanted, inputs, found)
        known = len(found.problems)
        written = _write(store, wanted, found)
    except InputError as error:
        found = ItemSet(problems=[error.problem])
        all_read = _keep_lost_items(store, wanted, inputs, found)
        return found, _write(store, wanted, found), all_read
    return found, written, all_read and not any_failure(found.problems[known:])


def _build_indexes(store: Store, found: ItemSet) -> None:
    if found.indexes:
        found.settings[INDEXES] = list(found.indexes)
    # A dry run scores nothing, and writes nothing into the home.
    for name, build in found.indexes.items() if store.home.scratch else ():
        found.problems += build(store.home.indexes / name)


def _keep_lost_items(store: Store, wanted: TaskSplit, inputs: Sequence[Source], found: ItemSet) -> bool:
    """A file that went bad keeps the items it gave before. False if some file's items are still lacking."""
    failed = {problem.path for problem in found.problems if not problem.warning}
    failed |= {str(source.path) for source in inputs if wanted in source.feeds and not source.readable}
    if failed and not found.streamed and (stored := store.get("items", Key(*wanted))):
        fresh_ids, earlier = {item.item_id for item in found.items}, stored_items(store, stored)
        lost = failed - {item.source for item in found.items}
        kept = [item for item in earlier if (item.source in lost or not fresh_ids) and item.item_id not in fresh_ids]
        if kept:
            # The earlier order keeps the dataset's version, and with it the results, as they were.
            place = {item.item_id: index for index, item in enumerate(earlier)}
            found.items = sorted([*found.items, *kept], key=lambda item: place.get(item.item_id, len(place)))
            found.settings = found.settings or dict(stored.dataset.task_settings)
            if stored.dataset.has_corpus and not found.corpus:
                found.corpus = kept[0].corpus.documents
            failed -= {item.source for item in kept}
    return not failed


def build_items(store: Store, sources: Sequence[Source], wanted: TaskSplit) -> Draft:
    state = items_fingerprint(sources, wanted)
    benchmark, inputs = _inputs(sources, wanted)
    with cached_in(store.home):
        found, written, all_read = _read(store, benchmark, wanted, inputs)
    feeding = [source for source in inputs if wanted in source.feeds]
    for rival in _rivals(sources, benchmark, wanted)[:1]:
        found.problems.append(namesake_error(wanted.task, feeding[0].path, rival.path).problem)
        all_read = False
    if any(each.readable and not (each.path.is_file() and file_sha256(each.path) == each.sha256) for each in feeding):
        # Otherwise, if the edit were undone, the matching hashes would keep these items current for ever.
        state = "changed while it was read"
    if repeated := [name for name, count in written.ids.items() if count > 1]:
        raise LegalAssetsError(f"The benchmark {benchmark.name} gave {wanted} the item id {repeated[0]!r} twice.")
    size, askable = written.table.num_rows, written.askable
    if not askable and all_read:
        found.problems.append(Problem(str(feeding[0].path), f"gives {wanted} no item that can be asked"))

    version = fingerprint(found.settings, written.hashes, *([written.documents.version] if found.corpus else []))
    levels = benchmark.levels if wanted.task in benchmark.task_names else {"total": (wanted.task,)}
    board = benchmark.name if wanted.task in benchmark.task_names else wanted.task
    dataset = {
        "benchmark": board,
        **wanted._asdict(),
        "dataset_version": version,
        "items": size,
        "excluded": size - askable,
        "published_size": found.published_size,
        "official_note": found.official_note,
        "complete": all_read and not found.in_doubt and found.published_size in (None, size),
        "benchmark_levels": [{"level": level, "task": task} for level, tasks in levels.items() for task in tasks],
    }
    tables = {
        "items": written.table,
        "datasets": build_table("datasets", [dataset]),
        "published_scores": build_table(
            "published_scores", ({"benchmark": board, **row} for row in benchmark.published_scores())
        ),
        "problems": problem_table(found.problems),
    }
    has_documents = written.documents.rows.num_rows > 0
    facts = Dataset(
        benchmark.name,
        board,
        found.settings,
        askable,
        [InputFile(path=str(each.path), sha256=each.sha256, revision=each.revision) for each in feeding],
        [asdict(check) for check in found.checks],
        bool(found.corpus),
        written.documents.version if has_documents else None,
    )
    pinned = {}
    if has_documents:
        earlier = store.get("items", Key(*wanted))
        # An edit to the questions does not store their documents again.
        if earlier and not earlier.damaged_files and earlier.dataset.documents_version == facts.documents_version:
            pinned["documents"] = earlier.files["documents"]
        else:
            tables["documents"] = written.documents.rows
    return Draft("items", Key(*wanted), state, tables, Facts(dataset=facts), pinned, version)
