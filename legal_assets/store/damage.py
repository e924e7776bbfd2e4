"""Stored files that were deleted or cut short. What they held is made again from the response log."""

import os
from dataclasses import replace
from pathlib import Path

from legal_assets.store.partitions import DAMAGED, Partition

# Every Parquet file ends with this.
_END = b"PAR1"


class DamageFinder:
    """Looks at each file once."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._is_whole: dict[str, bool] = {}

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
                with (self._root / file).open("rb", buffering=0) as content:
                    content.seek(max(0, content.seek(0, os.SEEK_END) - len(_END)))
                    self._is_whole[file] = content.read() == _END
            except FileNotFoundError:
                self._is_whole[file] = False
        return self._is_whole[file]
