"""Outputs that were made elsewhere. They come from the home's copy of a file, and no back end is involved."""

from collections.abc import Iterator
from typing import Any

from legal_assets.core.hashing import file_sha256, fingerprint
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Method, Prompt, Request, Response, Status
from legal_assets.pipeline.stages.items import PINNED_ITEMS, require, task_of
from legal_assets.pipeline.stages.outputs import output_row
from legal_assets.store.partitions import Draft, Key
from legal_assets.store.schema import build_table
from legal_assets.store.store import Store
from legal_assets.tasks.laiw import versions
from legal_assets.tasks.laiw.catalog import DEFINITIONS
from legal_assets.tasks.laiw.imports import copy_path, read_copy

_NOTHING_ASKED = ("computed", "failed", "truncated", "prompt_tokens", "output_tokens", "cost_usd", "spent_usd")


def _fingerprint(store: Store, key: Key) -> str:
    """Of this model's file alone, so that importing another model changes nothing here."""
    return fingerprint(file_sha256(copy_path(store.home, key.model, key.task)), versions.IMPORTS.value)


def imported_outputs_are_current(store: Store, key: Key) -> bool:
    stored = store.get("outputs", key)
    return stored is not None and stored.fingerprint == _fingerprint(store, key)


def build_imported_outputs(store: Store, key: Key) -> Iterator[Draft]:
    path = copy_path(store.home, key.model, key.task)
    if not path.is_file() or imported_outputs_are_current(store, key):
        return
    items, imported = require(store, "items", Key(*key.task_split)), read_copy(path)
    ids, form = [item.item_id for item in imported.items(path)], task_of(items).form
    rows = (
        output_row(
            key,
            Request(item_id, Prompt(context=row.prompt), form, Method.GENERATE),
            Response(row.output, Status.OK if row.output else Status.UNANSWERED),
        )
        for item_id, row in zip(ids, imported.rows, strict=True)
    )
    meta: dict[str, Any] = {
        **items.meta,
        "input_files": [imported.origin | {"revision": None}],
        "dataset_version": fingerprint(ids),
        "prompt_version": None,
        "identity": {"backend": "imported", "revision": None, "settings": {}},
        "options": RunOptions().model_dump(mode="json", exclude={"use_cache"}),
        # A write-out file does not say whether its run had a limit, but its size does.
        "limited": DEFINITIONS[key.task].rows not in (None, len(ids)),
        "first_error": None,
        "tally": dict.fromkeys(_NOTHING_ASKED, 0) | {"requests": len(ids), "cached": len(ids)},
    }
    tables = {"outputs": build_table("outputs", rows)}
    yield Draft("outputs", key, _fingerprint(store, key), tables, meta, pinned={PINNED_ITEMS: items.files["items"]})
