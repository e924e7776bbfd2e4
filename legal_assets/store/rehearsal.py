"""A store that keeps its changes in memory, to learn what a run would find without changing the home."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from legal_assets.core.home import Home
from legal_assets.store.format import ensure_format
from legal_assets.store.partitions import TRIAL, Draft, Key, Partition
from legal_assets.store.spool import Spool
from legal_assets.store.store import UNPARTITIONED, Store


@dataclass(frozen=True)
class _UnchangedHome(Home):
    notes: dict[str, dict[str, Any]] = field(default_factory=dict, compare=False)

    @contextmanager
    def lock(self, name: str, waiting: str | None = None) -> Iterator[None]:
        yield

    @property
    def scratch(self) -> None:
        return None

    def recall(self, name: str) -> dict[str, Any]:
        return self.notes[name] if name in self.notes else super().recall(name)

    @contextmanager
    def editing(self, name: str) -> Iterator[dict[str, Any]]:
        yield self.notes.setdefault(name, self.recall(name))


class Rehearsal(Store):
    def __init__(self, home: Home) -> None:
        if (home.root / "ledger").is_dir():
            ensure_format(home)
        self._open(_UnchangedHome(home.root))
        # None stands for a partition that was retired.
        self._partitions: dict[tuple[str, Key], Partition | None] = {}

    @property
    def has_changes(self) -> bool:
        return bool(self._partitions)

    def get(self, asset: str, key: Key = UNPARTITIONED) -> Partition | None:
        return self._partitions[asset, key] if (asset, key) in self._partitions else super().get(asset, key)

    def all(self, asset: str = "*", *, trials: bool = False) -> list[Partition]:
        merged = {(each.asset, each.key): each for each in super().all(asset, trials=True)} | self._partitions
        found = (merged[name] for name in sorted(merged) if asset in ("*", name[0]))
        return [each for each in found if each and (trials or each.key.part != TRIAL)]

    def commit(self, draft: Draft, run_id: str = "") -> Partition:
        files = dict(draft.pinned)
        for name, table in draft.tables.items():
            if table.num_rows:
                files[name] = f"{name}-{len(self._in_memory)}"
                self._in_memory[files[name]] = table.read() if isinstance(table, Spool) else table
        self.confirm(partition := Partition.of(draft, files, run_id))
        return partition

    def confirm(self, partition: Partition) -> None:
        self._partitions[partition.asset, partition.key] = partition

    def retire(self, partitions: Sequence[Partition]) -> None:
        self._partitions |= {(each.asset, each.key): None for each in partitions}
