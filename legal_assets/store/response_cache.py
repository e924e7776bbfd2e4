"""Every response of one model, written as it arrives.

Each writer appends to a file of its own. That needs no lock, works on a shared folder where SQLite does not, and a
kill or a full disk can tear only the last line.
"""

import json
import os
import time
import uuid
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import fields
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from legal_assets.core.home import Home
from legal_assets.core.records import Response, Status

_FIELDS = tuple(field.name for field in fields(Response))
# A killed process loses nothing that it wrote, but a machine that loses power does, unless it was synced.
_SECONDS_BETWEEN_SYNCS = 5


class ResponseLogs:
    """A folder of responses by key."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def lookup(self, keys: Collection[str]) -> dict[str, Response]:
        """The stored responses among `keys`; of several for one key, the latest."""
        wanted = set(keys)
        found = {}
        for path in sorted(self._folder.glob("*.log")):
            offsets = _offsets(path, path.stat().st_size)
            if present := wanted & offsets.keys():
                with path.open("rb") as log:
                    for key in sorted(present, key=offsets.__getitem__):
                        log.seek(offsets[key])
                        with suppress(ValueError):  # A damaged line is a miss.
                            record = json.loads(log.readline().partition(b" ")[2])
                            found[key] = Response(**record | {"status": Status(record["status"])})
        return found

    def size(self) -> int:
        """The bytes written so far, which only ever grow."""
        return sum(path.stat().st_size for path in self._folder.glob("*.log"))

    @contextmanager
    def writer(self) -> Iterator[Callable[[str, Response], None]]:
        with ExitStack() as stack:
            log: BinaryIO | None = None
            synced = time.monotonic()

            def write(key: str, response: Response) -> None:
                nonlocal log, synced
                if log is None:
                    self._folder.mkdir(parents=True, exist_ok=True)
                    # The name gives the order, because a copied home has other modification times.
                    name = f"{time.time_ns():020}-{uuid.uuid4().hex[:12]}.log"
                    log = stack.enter_context((self._folder / name).open("ab"))
                log.write(f"{key} {json.dumps({name: getattr(response, name) for name in _FIELDS})}\n".encode())
                log.flush()
                if time.monotonic() - synced > _SECONDS_BETWEEN_SYNCS:
                    os.fsync(log.fileno())
                    synced = time.monotonic()

            yield write


class ResponseCache(ResponseLogs):
    def __init__(self, home: Home, model_fingerprint: str) -> None:
        super().__init__(home.root / "responses" / model_fingerprint)


@lru_cache(maxsize=1024)
def _offsets(path: Path, size: int) -> dict[str, int]:
    """Where each key's last whole line starts. A log only grows, so its size says whether this still holds."""
    offsets, position = {}, 0
    with path.open("rb") as log:
        for line in log:
            if line.endswith(b"\n"):
                offsets[line[: line.find(b" ")].decode(errors="replace")] = position
            position += len(line)
    return offsets
