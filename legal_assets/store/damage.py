"""Stored files that were deleted, cut short or overwritten. What they held is made again from the response log.

A file's name ends with a hash of its content. It is compared once, and again whenever the system says that the file
has changed.
"""

import time
import uuid
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from legal_assets.core.hashing import file_sha256
from legal_assets.core.home import Home
from legal_assets.store.partitions import DAMAGED, Partition

# For each file that was found whole, when it had last changed.
_NOTE = "whole_files"
_HASH_DIGITS = 16
# Files are not synced. Until the system has written one out, a power cut can leave it full of zeros.
_SECONDS_TO_REACH_THE_DISK = 60


def name_for(content: Path, start: str) -> str:
    """A new name for a stored file with this content."""
    return f"{start}-{uuid.uuid4().hex[:16]}-{file_sha256(content)[:_HASH_DIGITS]}.parquet"


@lru_cache(maxsize=65536)
def _is_whole(path: Path, _changed_at: int) -> bool:
    if path.stem.count("-") == 2:
        return file_sha256(path).startswith(path.stem.rpartition("-")[2])
    # Release 0.1 put no hash in the name, so such a file is whole if it can be read.
    try:
        with pq.ParquetFile(path) as file:
            rows = sum(batch.num_rows for batch in file.iter_batches(250, use_threads=False))
            return bool(rows == file.metadata.num_rows)
    except PermissionError:
        raise
    except (OSError, ValueError, pa.ArrowException):
        return False


class DamageFinder:
    """Looks at each file once."""

    def __init__(self, home: Home) -> None:
        self._home, self._root = home, home.root
        self._is_whole: dict[str, bool] = {}
        self._noted: dict[str, int] = home.recall(_NOTE)
        self._to_note: dict[str, int] = {}

    def checked(self, partition: Partition) -> Partition:
        """Without its damaged files, and then with a fingerprint that no goal has."""
        whole = {name: file for name, file in partition.files.items() if self._look_at(file)}
        lost = [file for name, file in partition.files.items() if name not in whole]
        if partition.asset == "items":
            lost += [file for file in partition.indexes if not (self._root / file).exists()]
        if not lost:
            return partition
        return replace(partition, fingerprint=DAMAGED, files=whole, damaged_files=lost)

    def _look_at(self, file: str) -> bool:
        if file not in self._is_whole:
            try:
                changed_at = (path := self._root / file).stat().st_ctime_ns
                is_new = self._noted.get(file) != changed_at
                self._is_whole[file] = not is_new or _is_whole(path, changed_at)
                if is_new and self._is_whole[file] and time.time() - changed_at / 1e9 > _SECONDS_TO_REACH_THE_DISK:
                    self._to_note[file] = changed_at
            except FileNotFoundError:
                self._is_whole[file] = False
        return self._is_whole[file]

    def note_whole_files(self) -> None:
        """So that later commands need not read them."""
        if self._to_note:
            with suppress(OSError), self._home.editing(_NOTE) as note:  # The home may be read-only.
                for gone in [file for file in note if file not in self._is_whole and not (self._root / file).exists()]:
                    del note[gone]
                note |= self._to_note
            self._to_note = {}
