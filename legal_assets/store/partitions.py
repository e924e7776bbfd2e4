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
from legal_assets.store.facts import IMPORTED_BACKEND, Asking, Dataset, Facts, Grading, Health
from legal_assets.store.spool import Spool

# The `part` of a limited run's result that would have replaced a fuller one. It is in no table and has no history.
TRIAL = "trial"
# The fingerprint of a partition with a damaged file.
DAMAGED = "damaged"
# In a task's settings: the names of the files in `Home.indexes` that its scorers read.
INDEXES = "indexes"
# Under this name a result keeps the documents that it was computed from. No catalog table has it.
PINNED_DOCUMENTS = "asked_documents"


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
    facts: Facts = field(default_factory=Facts)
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
    facts: Facts
    run_id: str
    created_at: str
    # Those that the record names and that are lost. They are not in `files`.
    damaged_files: Sequence[str] = ()

    @classmethod
    def of(cls, draft: Draft, files: Mapping[str, str], run_id: str) -> "Partition":
        return cls(
            asset=draft.asset,
            key=draft.key,
            fingerprint=draft.fingerprint,
            version=draft.version or fingerprint(draft.fingerprint, files),
            files=files,
            rows={name: table.num_rows for name, table in draft.tables.items()},
            facts=draft.facts,
            run_id=run_id,
            created_at=datetime.now(UTC).isoformat(),
        )

    @property
    def dataset(self) -> Dataset:
        return self.facts.dataset

    @property
    def asking(self) -> Asking:
        return self.facts.asking

    @property
    def grading(self) -> Grading | None:
        return self.facts.grading

    @property
    def health(self) -> Health | None:
        return self.facts.health

    @property
    def judges(self) -> Sequence[str]:
        return self.grading.judges if self.grading else ()

    @property
    def indexes(self) -> list[str]:
        """Relative to the home."""
        return [f"indexes/{name}" for name in self.dataset.task_settings.get(INDEXES, ())]

    @property
    def is_imported(self) -> bool:
        return self.asking.identity.get("backend") == IMPORTED_BACKEND

    @property
    def options(self) -> RunOptions:
        """Of a result, or of its outputs or scores."""
        return RunOptions.model_validate(self.asking.options)

    @property
    def scorer_version(self) -> str:
        """The latest scorer that is known to give these scores."""
        return str(self.facts.scoring.confirmed_scorer.get("version", self.facts.scoring.scorer_version))

    def as_record(self) -> dict[str, Any]:
        record = {name: value for name, value in vars(self).items() if name not in ("facts", "damaged_files")}
        return record | {"meta": self.facts.as_json() | ({DAMAGED: self.damaged_files} if self.damaged_files else {})}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Partition":
        fields = {**record, "key": Key(*record["key"])}
        stored = fields.pop("meta")
        return cls(facts=Facts.from_json(stored), damaged_files=stored.get(DAMAGED, ()), **fields)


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
