"""The home: the one folder that holds all state."""

import fcntl
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Timer
from typing import Any

from legal_assets.core.atomic import write_json
from legal_assets.core.errors import ConfigError
from legal_assets.core.hashing import fingerprint

HOME_VARIABLE = "LEGAL_ASSETS_HOME"
DEFAULT_HOME = ".legal-assets"
_MISREAD_IN_ADDRESSES = frozenset("?%*[")
_SECONDS_BEFORE_SAYING = 3


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def locate(cls, given: Path | str | None = None) -> "Home":
        root = Path(given or os.environ.get(HOME_VARIABLE) or DEFAULT_HOME).expanduser().resolve()
        if root.exists() and not root.is_dir():
            raise ConfigError(f"The home {root} is a file. It must be a folder.")
        return cls(root)

    @property
    def database(self) -> Path:
        return self.root / "results.duckdb"

    @property
    def dagster(self) -> Path:
        """Dagster puts this path into SQLite addresses unquoted, so an odd one is reached through a link."""
        folder = self.root / "dagster"
        if not _MISREAD_IN_ADDRESSES & set(str(folder)):
            return folder
        link = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "legal-assets", fingerprint(folder))
        for each in (folder, link.parent):
            each.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            link.symlink_to(folder)
        return link

    @property
    def imported(self) -> Path:
        """Copies of outputs made elsewhere. Always read as input."""
        return self.root / "imported"

    @property
    def indexes(self) -> Path:
        """Files that are made once from a large input, such as a list of authorities."""
        return self.root / "indexes"

    def generated(self, *, sample: bool) -> Path:
        """Generated question files, read as input. Those from the sample are kept apart from real ones."""
        return self.root / ("generated-sample" if sample else "generated")

    @contextmanager
    def lock(self, name: str, waiting: str | None = None) -> Iterator[None]:
        """An OS lock, released even if its process is killed. `waiting` is shown if it takes long to get."""
        (folder := self.root / "locks").mkdir(parents=True, exist_ok=True)
        with (folder / f"{name}.lock").open("ab", buffering=0) as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                notice = Timer(_SECONDS_BEFORE_SAYING, print, [waiting], {"file": sys.stderr})
                if waiting:
                    notice.start()
                try:
                    fcntl.flock(file, fcntl.LOCK_EX)
                finally:
                    notice.cancel()
            try:
                yield
            finally:
                # Closing would not free it while a forked process holds the same descriptor.
                fcntl.flock(file, fcntl.LOCK_UN)

    @property
    def scratch(self) -> Path | None:
        """Where large temporary files go. None is the system's folder for them."""
        return self.root

    def recall(self, name: str) -> dict[str, Any]:
        """One of the small JSON objects that the home remembers, such as `locations`."""
        path = self._note_path(name)
        try:
            note: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
        except FileNotFoundError:
            return {}
        except ValueError as error:
            raise ConfigError(f"{path} is damaged ({error}). Mend or delete it.") from error
        return note

    @contextmanager
    def editing(self, name: str) -> Iterator[dict[str, Any]]:
        with self.lock(f"note-{name}"):
            note = self.recall(name)
            before = json.dumps(note)
            yield note
            if json.dumps(note) != before:
                write_json(self._note_path(name), note)

    def _note_path(self, name: str) -> Path:
        return self.root / "notes" / f"{name}.json"
