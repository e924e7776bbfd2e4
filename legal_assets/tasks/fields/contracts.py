"""The files that a review table's rows name."""

from collections import defaultdict
from functools import cached_property
from pathlib import Path

from legal_assets.core.errors import InputError
from legal_assets.documents import DOCUMENT_SUFFIXES, Attachments, file_names
from legal_assets.documents.review_tables import contract_key


class ContractFiles:
    """The contracts in a folder, and in the folders down to `depth` below it."""

    def __init__(self, folder: Path, depth: int = 1) -> None:
        self._attachments, self._depth = Attachments(folder), depth

    def find(self, cell: str) -> dict[str, Path]:
        """By name, the cell's file, or its several files, such as a contract and its amendment. Raises InputError."""
        try:
            return {cell: self._find(cell)}
        except InputError:
            if len(names := file_names(cell)) < 2:
                raise
        return {name: self._find(name) for name in names}

    def _find(self, name: str) -> Path:
        try:
            return self._attachments.find(name)
        except InputError:
            # A table often leaves out the suffix, or has other punctuation than the file's name.
            if "/" in name or "\\" in name or not (alike := self._by_key.get(contract_key(name))):
                raise
        if len(alike) > 1:
            raise InputError(name, f"could be {' or '.join(alike)}")
        return self._attachments.find(alike[0])

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        folder, found = self._attachments.folder, defaultdict(list)
        for depth in range(self._depth + 1):
            for path in sorted(folder.glob("[!.]*/" * depth + "[!.~]*")):
                if path.suffix.lower() in DOCUMENT_SUFFIXES:
                    found[contract_key(path.name)].append(str(path.relative_to(folder)))
        return found
