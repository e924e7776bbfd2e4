"""Records by key, for joining files that are too large to hold in memory."""

import pickle
import tempfile
from collections.abc import Iterator
from typing import Any


class KeyedRecords:
    """Keeps the keys in memory and the records in a nameless temporary file."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - see `close`
        self._size = 0
        self._places: dict[str, tuple[int, int]] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def __contains__(self, key: str) -> bool:
        return key in self._places

    def add(self, key: str, line: int, record: Any) -> None:
        self._places[key] = line, self._size
        self._file.seek(self._size)
        self._size += self._file.write(pickle.dumps(record))

    def line(self, key: str) -> int:
        return self._places[key][0]

    def get(self, key: str) -> Any:
        """The record, or None."""
        if key not in self._places:
            return None
        self._file.seek(self._places[key][1])
        return pickle.load(self._file)

    def close(self) -> None:
        self._file.close()
