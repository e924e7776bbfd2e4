"""Oral-argument questions in the published JSON layout, which `run` reads back as the same items."""

import json
from pathlib import Path

from legal_assets.core.atomic import replacing
from legal_assets.core.errors import ConfigError, LegalAssetsError
from legal_assets.core.hashing import file_sha256
from legal_assets.store.partitions import Selection
from legal_assets.store.store import Store
from legal_assets.tasks.scotus.kinds import KINDS, PUBLISHED_SPLIT
from legal_assets.tasks.scotus.question_export import standalone_documents
from legal_assets.tasks.stored import stored_sources


def export(store: Store, selection: Selection, output: Path | None) -> Path:
    chosen = [items for items in store.all("items") if items.key.task in KINDS and selection.includes(items.key)]
    if not chosen:
        raise ConfigError("There are no oral-argument questions to export. 'legal-assets generate' makes some.")
    root, sources = output or Path("questions"), stored_sources(store)
    if root.exists() and not root.is_dir():
        raise ConfigError(f"{root} is a file. Give a folder with --output.")
    splits, documents = {items.key.split for items in chosen}, {}
    for items in chosen:
        kind, split = KINDS[items.key.task], items.key.split
        same_split = [each for each in sources if any(fed.task in KINDS and fed.split == split for fed in each.feeds)]
        own = {Path(row["source"]) for row in store.rows(items, "items", ["source"])}
        unchanged = [each.path for each in same_split if each.path.is_file() and file_sha256(each.path) == each.sha256]
        read = {(each["path"], each["sha256"]) for each in items.dataset.input_files}
        feeding = {(str(each.path), each.sha256) for each in sources if items.key.task_split in each.feeds}
        if read != feeding or not own <= set(unchanged):
            raise LegalAssetsError(
                f"The files of {items.key.task_split} have changed since they were read. "
                "Read them again with 'legal-assets audit' or 'run', then export."
            )
        # The published layout has no place for a split, so with several the others get folders of their own.
        folder = root if len(splits) == 1 or split == PUBLISHED_SPLIT else root / split
        for case, document in standalone_documents(kind, own, unchanged):
            documents[folder / kind.file_path(case)] = document
    for path, document in documents.items():
        with replacing(path) as scratch:
            scratch.write_text(json.dumps(document, indent=2, ensure_ascii=False), encoding="utf-8")
    return root
