"""The documents that a system searches: a folder of files, or a corpus.jsonl."""

import codecs
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError
from legal_assets.core.records import Document
from legal_assets.documents import DOCUMENT_SUFFIXES, read_documents
from legal_assets.documents.formats import UNREAD_SUFFIXES
from legal_assets.files import limits
from legal_assets.files.cells import cell_text
from legal_assets.files.json_files import read_records
from legal_assets.files.keys import lookup
from legal_assets.files.tables import TABLE_SUFFIXES
from legal_assets.files.text import opened, read_bytes, read_text

# A document that no reader takes is refused by name. A table may be the task's own sheet, and is passed over.
_SUFFIXES = {*DOCUMENT_SUFFIXES, *(each for each in UNREAD_SUFFIXES if each not in TABLE_SUFFIXES)}


def beside(folder: Path, name: str) -> Path | None:
    """The entry of that name, in any letter case."""
    found = (path for path in folder.glob("*") if path.name.lower() == name)
    return folder / name if (folder / name).exists() else next(found, None)


def corpus_files(place: Path) -> list[Path]:
    """No link is followed out of the folder, since a corpus from elsewhere must not bring in this machine's files."""
    if not place.is_dir():
        return [place]
    # The files of a Hub dataset are links into the folder of its repository.
    root = next((each for each in place.parents if each.name.startswith("datasets--")), place).resolve()
    paths = [
        path
        for path in sorted(place.rglob("*"))
        if path.suffix.lower() in _SUFFIXES
        and not any(part.startswith((".", "~$", "__")) for part in path.relative_to(place).parts)
        and path.is_file()
    ]
    if outside := next((path for path in paths if not path.resolve().is_relative_to(root)), None):
        raise InputError(outside, f"is a link to a file outside the corpus {place}; copy the file there")
    return paths


def read_corpus(place: Path) -> list[Document]:
    """A file that cannot be read fails the whole corpus, because scores on the rest would not compare."""
    if not place.is_dir():
        records = keyed_records(place)
        return [Document(name, _titled(record)) for name, record in records.items()]
    paths = {path.relative_to(place).as_posix(): path for path in corpus_files(place)}
    if not paths:
        raise InputError(place, "is the corpus, but holds no document")
    return [_in_corpus(name, paths[name], read) for name, read in read_documents(paths).items()]


def _in_corpus(name: str, path: Path, read: Document | InputError) -> Document:
    if path.suffix.lower() != ".txt":
        if isinstance(read, InputError):
            raise read
        return read
    # Spans count a text file's characters as Python reads them, with its blanks and its byte order mark.
    text = ("\ufeff" if read_bytes(path, 3) == codecs.BOM_UTF8 else "") + read_text(path)
    if isinstance(read, InputError) or (shift := text.find(read.text)) < 0:
        return Document(name, text)
    return Document(name, text, tuple((start + shift, label) for start, label in read.places))


def keyed_records(path: Path) -> dict[str, dict[str, Any]]:
    """BEIR's records, each with a `text`, by their `_id`."""
    records: dict[str, dict[str, Any]] = {}
    with opened(path, limits.MAX_WHOLE_BYTES):
        for line, record in read_records(path):
            name = cell_text(lookup(record, "_id", "id")) if isinstance(record, dict) else ""
            if not name or not isinstance(lookup(record, "text"), str):
                raise InputError(path, "needs an object with `_id` and `text`", line)
            if records.setdefault(name, record) != record:
                raise InputError(path, f"gives the id {name!r} a second time", line)
    if not records:
        raise InputError(path, "is empty")
    return records


def _titled(record: dict[str, Any]) -> str:
    text: str = lookup(record, "text")
    return f"{title}\n{text}" if (title := cell_text(lookup(record, "title"))) else text
