"""Outputs that were made elsewhere. They come from the home's copy of a file, and no back end is involved."""

from typing import Any

from legal_assets.core.hashing import fingerprint
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Method, Prompt, Request, Response, Status
from legal_assets.engine.stages.items import item_row
from legal_assets.engine.stages.outputs import output_row
from legal_assets.store.partitions import IMPORTED_BACKEND, Draft, Key
from legal_assets.store.schema import build_table
from legal_assets.store.store import Store
from legal_assets.tasks.registry import importer_of
from legal_assets.tasks.stored import PINNED_ITEMS, require, task_of

_NOTHING_ASKED = ("computed", "failed", "truncated", "prompt_tokens", "output_tokens", "cost_usd", "spent_usd")


def build_imported_outputs(store: Store, key: Key) -> Draft:
    items = require(store, "items", Key(*key.task_split))
    importer, form = importer_of(items.meta["benchmark"]), task_of(items).form
    state, imported = str(importer.fingerprint(store.home, key)), importer.read(store.home, key)
    ids = [item_id for item_id, _, _ in imported.replies]
    rows = (
        output_row(
            key,
            Request(item_id, Prompt(context=prompt), form, Method.GENERATE),
            Response(output, Status.OK if output else Status.UNANSWERED),
        )
        for item_id, prompt, output in imported.replies
    )
    meta: dict[str, Any] = {
        **items.meta,
        "input_files": [{**imported.origin, "revision": None}],
        "dataset_version": fingerprint(ids),
        "prompt_version": None,
        "identity": {"backend": IMPORTED_BACKEND, "revision": None, "settings": {}},
        "options": RunOptions().model_dump(mode="json", exclude={"use_cache"}),
        "limited": imported.limited,
        "first_error": None,
        "tally": dict.fromkeys(_NOTHING_ASKED, 0) | {"requests": len(ids), "cached": len(ids)},
    }
    tables = {"outputs": build_table("outputs", rows)}
    if imported.items is None:
        return Draft("outputs", key, state, tables, meta, pinned={PINNED_ITEMS: items.files["items"]})
    tables[PINNED_ITEMS] = build_table("items", (item_row(key.task_split, item) for item in imported.items))
    return Draft("outputs", key, state, tables, meta)
