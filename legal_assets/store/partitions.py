"""What the store knows of one materialized partition."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

import pyarrow as pa

from legal_assets.core.hashing import fingerprint
from legal_assets.core.options import RunOptions
from legal_assets.core.records import TaskSplit
from legal_assets.store.spool import Spool

# The `part` of a limited run's result that would have replaced a fuller one. It is in no table and has no history.
TRIAL = "trial"
# The fingerprint of a partition with a damaged file, and the key under which its `meta` lists those files.
DAMAGED = "damaged"
# In a result's `meta`: the later scorer that gave the same scores, and when it did.
CONFIRMED_SCORER = "confirmed_scorer"
# In a task's settings: the names of the files in `Home.indexes` that its scorers read.
INDEXES = "indexes"
# In the identity of outputs that were made elsewhere.
IMPORTED_BACKEND = "imported"


class Key(NamedTuple):
    """A partition's name. What an asset is not partitioned by stays empty."""

    task: str = ""
    split: str = ""
    model: str = ""
    part: str = ""

    @property
    def task_split(self) -> TaskSplit:
        return TaskSplit(self.task, self.split)

    @property
    def name(self) -> str:
        """Of a result, as messages give it."""
        return f"{self.model} on {self.task_split}"


@dataclass(frozen=True)
class Draft:
    """A partition that is computed but not yet stored."""

    asset: str
    key: Key
    # A hash of the inputs: while it stays the same, the partition need not be computed again.
    fingerprint: str
    tables: Mapping[str, pa.Table | Spool]
    meta: Mapping[str, Any] = field(default_factory=dict)
    # Upstream files that belong to this result, so that it is always published with the rows it came from.
    pinned: Mapping[str, str] = field(default_factory=dict)
    # A hash of the content, where equal content should leave downstream partitions fresh.
    version: str | None = None


@dataclass(frozen=True)
class Partition:
    asset: str
    key: Key
    fingerprint: str
    version: str
    # Parquet files by table, relative to the home. A file is never overwritten.
    files: Mapping[str, str]
    rows: Mapping[str, int]
    meta: Mapping[str, Any]
    run_id: str
    created_at: str

    @classmethod
    def of(cls, draft: Draft, files: Mapping[str, str], run_id: str) -> "Partition":
        return cls(
            asset=draft.asset,
            key=draft.key,
            fingerprint=draft.fingerprint,
            version=draft.version or fingerprint(draft.fingerprint, files),
            files=files,
            rows={name: table.num_rows for name, table in draft.tables.items()},
            meta=draft.meta,
            run_id=run_id,
            created_at=datetime.now(UTC).isoformat(),
        )

    @property
    def damaged_files(self) -> list[str]:
        return list(self.meta.get(DAMAGED, ())) if self.fingerprint == DAMAGED else []

    @property
    def indexes(self) -> list[str]:
        """Relative to the home."""
        return [f"indexes/{name}" for name in self.meta.get("task_settings", {}).get(INDEXES, ())]

    @property
    def is_imported(self) -> bool:
        return bool(self.meta.get("identity", {}).get("backend") == IMPORTED_BACKEND)

    @property
    def options(self) -> RunOptions:
        """Of a result, or of its outputs or scores."""
        return RunOptions.model_validate(self.meta.get("options", {}))

    @property
    def scorer_version(self) -> str:
        """The latest scorer that is known to give these scores."""
        return str(self.meta.get(CONFIRMED_SCORER, {}).get("version", self.meta.get("scorer_version")))

    @property
    def scored_at(self) -> str:
        return max(self.created_at, str(self.meta.get(CONFIRMED_SCORER, {}).get("at", "")))

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Partition":
        return cls(**{**record, "key": Key(*record["key"])})


@dataclass(frozen=True)
class Selection:
    models: Sequence[str] = ()
    tasks: Sequence[str] = ()
    split: str | None = None

    def includes(self, key: Key) -> bool:
        return (
            (not self.models or not key.model or key.model in self.models)
            and (not self.tasks or any(fnmatchcase(key.task, glob) for glob in self.tasks))
            and self.split in (None, key.split)
        )
