"""Partition files and the ledger that says which are current."""

import json
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from legal_assets.core.atomic import replacing, write_json
from legal_assets.core.errors import ConfigError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.store import catalog
from legal_assets.store.format import ensure_format
from legal_assets.store.partitions import Draft, Key, Partition

# These reach the catalog only through the metrics partition that pins them, so nobody sees half a result.
STAGED_ASSETS = ("outputs", "scores")
_ASSETS_WITH_HISTORY = ("metrics",)
_UNPARTITIONED = Key()


class Store:
    def __init__(self, home: Home) -> None:
        try:
            ensure_format(home)
        except OSError as error:
            raise ConfigError(f"The home {home.root} cannot be used: {error.strerror}.") from error
        self.home = home

    def get(self, asset: str, key: Key = _UNPARTITIONED) -> Partition | None:
        return _load(self._record_path(asset, key))

    def all(self, asset: str = "*") -> list[Partition]:
        records = map(_load, (self.home.root / "ledger").glob(f"{asset}/*.json"))
        return sorted(filter(None, records), key=lambda partition: (partition.asset, partition.key))

    def rows(self, partition: Partition, table: str, columns: Sequence[str] | None = None) -> Iterator[dict[str, Any]]:
        if table in partition.files:
            with pq.ParquetFile(self.home.root / partition.files[table]) as file:
                for batch in file.iter_batches(batch_size=1000, columns=columns):
                    yield from batch.to_pylist()

    def commit(self, draft: Draft, run_id: str = "") -> Partition:
        """Write new files, then make them current with one rename. `publish` shows them to analysts."""
        files = dict(draft.pinned)
        for name, table in draft.tables.items():
            if table.num_rows:
                files[name] = f"data/{name}/{uuid.uuid4().hex}.parquet"
                with replacing(self.home.root / files[name]) as scratch:
                    pq.write_table(table, scratch, compression="zstd")
        partition = Partition(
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
        with self.home.lock("ledger"):
            self._archive(draft.asset, draft.key)
            write_json(self._record_path(draft.asset, draft.key), asdict(partition))
        return partition

    def retire(self, partitions: Sequence[Partition]) -> None:
        """Take partitions out of the current tables. Results stay in the history."""
        with self.home.lock("ledger"):
            for partition in partitions:
                self._archive(partition.asset, partition.key)
                self._record_path(partition.asset, partition.key).unlink(missing_ok=True)

    def publish(self) -> None:
        """Bring `results.duckdb` up to date. It costs little when it is, so it also mends a killed or moved home."""
        with self.home.lock("publish"):
            with self.home.lock("ledger"):
                current = [partition for partition in self.all() if partition.asset not in STAGED_ASSETS]
            files: dict[str, list[Path]] = {}
            for partition in current:
                for table, file in partition.files.items():
                    files.setdefault(table, []).append(self.home.root / file)
            catalog.publish(self.home, files)

    def _archive(self, asset: str, key: Key) -> None:
        if asset in _ASSETS_WITH_HISTORY and (old := self.get(asset, key)):
            write_json(self.home.root / "history" / asset / f"{old.version}.json", asdict(old))

    def _record_path(self, asset: str, key: Key) -> Path:
        # Hashed, so that no name of a model or task can lead outside the home.
        return self.home.root / "ledger" / asset / f"{fingerprint(key)}.json"


def _load(path: Path) -> Partition | None:
    try:
        record = json.loads(path.read_text(encoding="utf-8"))
    except FileNotFoundError:
        return None
    return Partition(**record | {"key": Key(*record["key"])})
