"""The documents that a row names, found beside its table."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError
from legal_assets.core.records import Document
from legal_assets.core.regexes import lazy_regex
from legal_assets.documents.formats import DOCUMENT_SUFFIXES, UNREAD_SUFFIXES
from legal_assets.documents.reading import read_documents
from legal_assets.files.cells import cell_text

_SUFFIX = "|".join(suffix[1:] for suffix in (*DOCUMENT_SUFFIXES, *UNREAD_SUFFIXES))
_FILE_NAME = lazy_regex(rf"(?!https?:).{{1,250}}\.(?:{_SUFFIX})", re.IGNORECASE)
# A comma or a space can be part of a name, so it parts two names only after a suffix.
_COMMA = lazy_regex(rf"""(\.(?:{_SUFFIX})["']?)(?:\s*,\s*|\s+and\s+)""", re.IGNORECASE)
_NONE = {"", "n/a", "na", "none", "-", "–"}


def file_names(cell: Any) -> list[str]:
    text = "\n".join(map(str, cell)) if isinstance(cell, list) else re.sub(r"""^\[(["'].*|)\]$""", r"\1", str(cell))
    names = (name.strip(" \t\"'") for name in re.split(r"[\n;|]", _COMMA.sub("\\1\n", text)))
    return list(dict.fromkeys(name for name in names if name.lower() not in _NONE))


def names_files(cells: Sequence[Any]) -> bool:
    """Whether a column holds the names of files, not text."""
    named = [names for cell in cells if (names := file_names(cell))]
    return 2 * sum(all(map(_FILE_NAME.fullmatch, names)) for names in named) > len(named)


def base_name(name: str) -> str:
    return Path(name.replace("\\", "/")).name


def with_documents(documents: Iterable[Document], context: str = "") -> str:
    """The documents as a prompt shows them, and then the context."""
    framed = (f"Document: {base_name(each.name)}\n{each.text}\nEnd of {base_name(each.name)}" for each in documents)
    return "\n\n".join(filter(None, (*framed, context)))


@dataclass
class Attachments:
    """Only files under `folder` are read: a table from elsewhere must not send this machine's files to a model."""

    folder: Path
    _read: dict[str, Document | InputError] = field(default_factory=dict)

    def find(self, name: str) -> Path:
        """By its path from the folder, else by its name in any letter case, there or one folder below."""
        path = Path(os.path.abspath(self.folder / name.replace("\\", "/")))  # noqa: PTH100 (links are kept)
        if path.is_relative_to(self.folder) and not os.path.isfile(path):  # noqa: PTH113 (a name may be too long)
            ending = _folded(f"/{path.relative_to(self.folder)}")
            found = [each for folded, each in self._listing if folded.endswith(ending)]
            if len(found) != 1:
                cause = f"could be {' or '.join(map(str, found))}" if found else f"is not in {self.folder}"
                raise InputError(name, cause)
            path = found[0]
        if not (path.is_relative_to(self.folder) and path.resolve().is_relative_to(self._real_folder)):
            cause = f"lies outside {self.folder}; move it there, or name its folder as `documents:` in a task file"
            raise InputError(name, cause)
        return path

    def read(self, names: Iterable[str]) -> None:
        """Read these files together, which is faster than leaving each to `document`."""
        paths = {}
        for name in dict.fromkeys(name for name in names if name not in self._read):
            try:
                paths[name] = self.find(name)
            except InputError as error:
                self._read[name] = error
        self._read |= read_documents(paths)

    def document(self, name: str) -> Document:
        """Raises InputError if it cannot be found or read."""
        if name not in self._read:
            self.read([name])
        if isinstance(found := self._read[name], InputError):
            raise found.with_traceback(None)
        return found

    @cached_property
    def _real_folder(self) -> Path:
        # The files of a Hub dataset are links into the folder of its repository.
        repository = next((each for each in self.folder.parents if each.name.startswith("datasets--")), None)
        return (repository or self.folder).resolve()

    @cached_property
    def _listing(self) -> list[tuple[str, Path]]:
        paths = (path for pattern in ("[!.]*", "[!.]*/[!.]*") for path in sorted(self.folder.glob(pattern)))
        return [(_folded(f"/{path.relative_to(self.folder)}"), path) for path in paths if os.path.isfile(path)]  # noqa: PTH113


def _folded(name: str) -> str:
    return cell_text(name).casefold()
