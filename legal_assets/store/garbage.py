"""Files that no result, no earlier result and no recent catalog refers to."""

import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

from legal_assets.store import catalog, history
from legal_assets.store.presence import Presence
from legal_assets.store.store import Store

DEFAULT_GRACE = timedelta(hours=24)
# The kind of presence that a Dagster run holds.
RUNS = "runs"
# Requests on their way to workers: one folder, and one presence, for each hand-over.
HANDOVERS = "handovers"

_HOLD_SCRATCH_FILES = ("ledger", "history", "notes", "locks")


@dataclass
class Collected:
    files: int = 0
    bytes: int = 0
    # Old catalogs that stay, because somebody has written to them.
    kept_catalogs: list[Path] = field(default_factory=list)


def collect(store: Store, grace: timedelta = DEFAULT_GRACE, *, dry_run: bool = False) -> Collected:
    """Remove what has been unreferenced for longer than `grace`. Responses and history are never removed."""
    home, collected = store.home, Collected()
    with home.lock("publish"), home.lock("ledger"):
        # A run at work may rely on anything that was current when it began, or that it has written since.
        cutoff = min([time.time() - grace.total_seconds(), *Presence(home, RUNS).alive().values()])
        partitions = [*store.all(trials=True), *(history.load(record)[0] for record in history.records(home))]
        referenced = {file for partition in partitions for file in (*partition.files.values(), *partition.indexes)}
        garbage, published = [], catalog.published_folder(home)
        for folder in (home.root / catalog.FOLDER).glob("*"):
            database, manifest = folder / home.database.name, catalog.Manifest.read(folder)
            if _is_older(folder, cutoff) and not (published and folder.samefile(published)):
                if not catalog.was_written_to(database):
                    garbage.append(folder)
                    continue
                collected.kept_catalogs.append(database)
            referenced.update(manifest.files if manifest else ())
        garbage += [path for path in _candidates(store, referenced) if _is_older(path, cutoff)]
    for path in garbage:
        with suppress(FileNotFoundError):  # Another collection was quicker.
            _remove(path, collected, dry_run)
    return collected


def _candidates(store: Store, referenced: set[str]) -> Iterator[Path]:
    root = store.home.root
    stored = (*root.glob("data/*/*"), *store.home.indexes.glob("*"))
    yield from (path for path in stored if path.relative_to(root).as_posix() not in referenced)
    for folder in _HOLD_SCRATCH_FILES:
        yield from (root / folder).rglob(".*.tmp")
    yield from (path for path in root.glob(f"{HANDOVERS}/*") if not Presence(store.home, HANDOVERS).is_alive(path.name))


def _is_older(path: Path, cutoff: float) -> bool:
    try:
        return path.stat().st_mtime < cutoff
    except FileNotFoundError:
        return False


def _remove(path: Path, collected: Collected, dry_run: bool) -> None:
    files = [each for each in path.rglob("*") if each.is_file()] if path.is_dir() else [path]
    collected.bytes += sum(file.stat().st_size for file in files)
    collected.files += len(files)
    if dry_run:
        return
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()
