"""A line as each paid request is sent, and a final one as its reply arrives. The table `spend` reads these logs."""

import json
import threading
import uuid
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from legal_assets.core.atomic import replacing
from legal_assets.core.home import Home

_FOLDER = "spend"


class SpendLog:
    """Each writer has a file of its own, so that needs no lock between processes."""

    def __init__(self, home: Home) -> None:
        self._path = home.root / _FOLDER / f"{uuid.uuid4().hex}.jsonl"
        self._lock = threading.Lock()

    def add(self, request_id: str, row: Mapping[str, Any], *, is_final: bool) -> None:
        now = datetime.now(UTC).replace(tzinfo=None).isoformat()
        line = json.dumps({**row, "sent_at": now, "request_id": request_id, "is_final": is_final}) + "\n"
        with self._lock:
            self._path.parent.mkdir(exist_ok=True)
            with self._path.open("a", encoding="ascii") as log:
                log.write(line)


def remove_error_messages(home: Home) -> None:
    """A server's error may quote the prompt. The request stays, as a failed one."""
    for path in spend_logs(home):
        rows = []
        for line in path.read_bytes().splitlines():
            with suppress(ValueError):  # A kill cut it short.
                rows.append(json.loads(line))
        with replacing(path) as scratch:
            lines = (json.dumps(row | {"error": row.get("error") and "erased"}) + "\n" for row in rows)
            scratch.write_text("".join(lines), encoding="ascii")


def spend_logs(home: Home) -> dict[Path, int]:
    """Each log with its size."""
    return {path: path.stat().st_size for path in sorted((home.root / _FOLDER).glob("*.jsonl"))}
