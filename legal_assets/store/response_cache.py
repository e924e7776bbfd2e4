"""Every response of one model, written as it arrives.

Each writer appends to a file of its own. That needs no lock, works on a shared folder where SQLite does not, and a
kill or a full disk can tear only the last line.
"""

import json
import os
import time
import uuid
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import fields
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any, BinaryIO, Protocol

from legal_assets.core.atomic import replacing
from legal_assets.core.home import Home
from legal_assets.core.records import Response, Status

_FIELDS = tuple(field.name for field in fields(Response))
# A killed process loses nothing that it wrote, but a machine that loses power does, unless it was synced.
_SECONDS_BETWEEN_SYNCS = 5


class Remember(Protocol):
    def __call__(self, key: str, response: Response, origin: str = "") -> None: ...


class ResponseLogs:
    """A folder of responses by key."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def lookup(self, keys: Collection[str]) -> dict[str, Response]:
        """The stored responses among `keys`; of several for one key, the latest."""
        wanted = set(keys)
        found = {}
        for path in sorted(self.folder.glob("*.log")):
            offsets = _index(path).offsets()
            if present := wanted & offsets.keys():
                with path.open("rb") as log:
                    for key in sorted(present, key=offsets.__getitem__):
                        log.seek(offsets[key])
                        with suppress(ValueError):  # A damaged line is a miss.
                            record = json.loads(log.readline().partition(b" ")[2])
                            record.pop("origin", None)
                            found[key] = Response(**record | {"status": Status(record["status"])})
        return found

    def count(self) -> int:
        return sum(len(_index(path).offsets()) for path in self.folder.glob("*.log"))

    @contextmanager
    def writer(self) -> Iterator[Remember]:
        with ExitStack() as stack:
            log: BinaryIO | None = None
            synced = time.monotonic()

            def write(key: str, response: Response, origin: str = "") -> None:
                nonlocal log, synced
                if log is None:
                    self.folder.mkdir(parents=True, exist_ok=True)
                    # The name gives the order, because a copied home has other modification times.
                    name = f"{time.time_ns():020}-{uuid.uuid4().hex[:12]}.log"
                    log = stack.enter_context((self.folder / name).open("ab"))
                record = {name: getattr(response, name) for name in _FIELDS} | ({"origin": origin} if origin else {})
                log.write(f"{key} {json.dumps(record)}\n".encode())
                log.flush()
                if time.monotonic() - synced > _SECONDS_BETWEEN_SYNCS:
                    os.fsync(log.fileno())
                    synced = time.monotonic()

            yield write


class ResponseCache(ResponseLogs):
    def __init__(self, home: Home, model_fingerprint: str) -> None:
        super().__init__(home.root / "responses" / model_fingerprint)


def prune(home: Home, keeps: Callable[[Path, str, Mapping[str, Any]], bool], *, dry_run: bool = False) -> int:
    """Remove each response but those that `keeps`, given its folder, key and record. Returns how many."""
    removed = 0
    for path in sorted(home.root.glob("responses/*/*.log")):
        lines, kept = path.read_bytes().splitlines(keepends=True), []
        for line in lines:
            key, _, record = line.partition(b" ")
            with suppress(ValueError):  # A damaged line goes too.
                kept += [line] if keeps(path.parent, key.decode(), json.loads(record)) else []
        removed += len(lines) - len(kept)
        if len(kept) < len(lines) and not dry_run:
            # Under a new name in the same place of the order, because readers take a log to only grow.
            if kept:
                with replacing(path.with_name(f"{path.name.partition('-')[0]}-{uuid.uuid4().hex[:12]}.log")) as scratch:
                    scratch.write_bytes(b"".join(kept))
            path.unlink()
    return removed


class _Index:
    """Where each key's last whole line starts in one log. A log only grows, so only its new end is read."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._offsets: dict[str, int] = {}
        self._position = 0

    def offsets(self) -> dict[str, int]:
        if self._path.stat().st_size > self._position:
            with self._path.open("rb") as log:
                log.seek(position := self._position)
                for line in takewhile(lambda line: line.endswith(b"\n"), log):
                    self._offsets[line[: line.find(b" ")].decode(errors="replace")] = position
                    position += len(line)
            self._position = position
        return self._offsets


_index = lru_cache(maxsize=4096)(_Index)
