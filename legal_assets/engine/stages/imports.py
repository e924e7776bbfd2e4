"""Outputs that were made elsewhere. They come from the home's copy of a file, and no back end is involved."""

from collections import Counter
from dataclasses import replace

from legal_assets.core.hashing import fingerprint
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Method, Prompt, Request, Response, Status
from legal_assets.engine.stages.items import item_row
from legal_assets.engine.stages.outputs import output_row
from legal_assets.store.facts import IMPORTED_BACKEND, Asking, Facts, InputFile
from legal_assets.store.partitions import Draft, Key
from legal_assets.store.schema import build_table
from legal_assets.store.store import Store
from legal_assets.tasks.registry import importer_of
from legal_assets.tasks.stored import PINNED_ITEMS, require, task_of


def build_imported_outputs(store: Store, key: Key) -> Draft:
    items = require(store, "items", Key(*key.task_split))
    importer, form = importer_of(items.dataset.benchmark), task_of(items).form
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
    origin = InputFile(path=imported.origin["path"], sha256=imported.origin["sha256"], revision=None)
    asking = Asking(
        fingerprint(ids),
        identity={"backend": IMPORTED_BACKEND, "revision": None, "settings": {}},
        options=RunOptions().model_dump(mode="json", exclude={"use_cache"}),
        limited=imported.limited,
        tally=Counter(requests=len(ids), cached=len(ids)),
    )
    facts = Facts(dataset=replace(items.dataset, input_files=[origin]), asking=asking)
    tables = {"outputs": build_table("outputs", rows)}
    if imported.items is None:
        return Draft("outputs", key, state, tables, facts, pinned={PINNED_ITEMS: items.files["items"]})
    tables[PINNED_ITEMS] = build_table("items", (item_row(key.task_split, item) for item in imported.items))
    return Draft("outputs", key, state, tables, facts)
