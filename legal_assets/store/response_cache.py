"""Every response of one model, written as it arrives.

Each writer appends to a file of its own. That needs no lock, works on a shared folder where SQLite does not, and a
kill or a full disk can tear only the last line.
"""

import json
import uuid
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import fields
from typing import BinaryIO

from legal_assets.core.home import Home
from legal_assets.core.records import Response, Status

_FIELDS = tuple(field.name for field in fields(Response))


class ResponseCache:
    def __init__(self, home: Home, model_fingerprint: str) -> None:
        self._folder = home.root / "responses" / model_fingerprint

    def lookup(self, keys: Collection[str]) -> dict[str, Response]:
        """The stored responses among `keys`; of several for one key, the latest."""
        wanted = {key.encode() for key in keys}
        found = {}
        for path in sorted(self._folder.glob("*.log"), key=lambda log: log.stat().st_mtime_ns):
            with path.open("rb") as log:
                for line in log:
                    key, _, payload = line.partition(b" ")
                    if key in wanted:
                        with suppress(ValueError):  # A torn line is a miss.
                            record = json.loads(payload)
                            found[key.decode()] = Response(**record | {"status": Status(record["status"])})
        return found

    @contextmanager
    def writer(self) -> Iterator[Callable[[str, Response], None]]:
        with ExitStack() as stack:
            log: BinaryIO | None = None

            def write(key: str, response: Response) -> None:
                nonlocal log
                if log is None:
                    self._folder.mkdir(parents=True, exist_ok=True)
                    log = stack.enter_context((self._folder / f"{uuid.uuid4().hex}.log").open("ab"))
                log.write(f"{key} {json.dumps({name: getattr(response, name) for name in _FIELDS})}\n".encode())
                log.flush()

            yield write
