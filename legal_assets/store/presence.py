"""Who is at work in a home: one locked file for each run or worker.

The system frees a lock however its process dies, so a file that is not locked shows a dead process. Unlike a process
id, that also holds across machines and restarts.
"""

import fcntl
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from legal_assets.core.home import Home


class Presence:
    def __init__(self, home: Home, kind: str) -> None:
        self._folder = home.root / "locks" / kind

    def enter(self, name: str) -> int:
        """Be present until this process ends, or the returned descriptor is closed."""
        self._folder.mkdir(parents=True, exist_ok=True)
        # Locked under another name first, so that nobody finds it free in between.
        scratch = self._folder / f".{uuid.uuid4().hex}.tmp"
        descriptor = os.open(scratch, os.O_RDWR | os.O_CREAT, 0o666)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        scratch.replace(self._folder / name)
        return descriptor

    @contextmanager
    def holding(self, name: str) -> Iterator[None]:
        """After an exception the file stays, so that the clean-up of dead runs finds it."""
        descriptor = self.enter(name)
        try:
            yield
            self.remove(name)
        finally:
            os.close(descriptor)

    def remove(self, name: str) -> None:
        (self._folder / name).unlink(missing_ok=True)

    def is_alive(self, name: str) -> bool:
        return _is_locked(self._folder / name) is True

    def alive(self) -> dict[str, float]:
        """Each name, with the time at which it entered."""
        entered = {}
        for path in self._files():
            with suppress(FileNotFoundError):
                if _is_locked(path):
                    entered[path.name] = path.stat().st_mtime
        return entered

    def dead(self) -> list[str]:
        return [path.name for path in self._files() if _is_locked(path) is False]

    def _files(self) -> list[Path]:
        return sorted(self._folder.glob("[!.]*"))


def _is_locked(path: Path) -> bool | None:
    """None if there is no such file."""
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        return None
    except BlockingIOError:
        return True
    return False
