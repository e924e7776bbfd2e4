"""The documents that a system searches: a folder of files, or a corpus.jsonl."""

import codecs
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError
from legal_assets.core.records import Document
from legal_assets.documents import DOCUMENT_SUFFIXES, read_documents
from legal_assets.files import limits
from legal_assets.files.cells import cell_text
from legal_assets.files.json_files import read_records
from legal_assets.files.keys import lookup
from legal_assets.files.text import opened, read_bytes, read_text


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
        if path.suffix.lower() in DOCUMENT_SUFFIXES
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
    documents = read_documents({name: path for name, path in paths.items() if path.suffix.lower() != ".txt"})
    if error := next((each for each in documents.values() if isinstance(each, InputError)), None):
        raise error
    read = {name: each for name, each in documents.items() if isinstance(each, Document)}
    return [read.get(name) or Document(name, _as_python_reads(path)) for name, path in paths.items()]


def _as_python_reads(path: Path) -> str:
    """Spans count a text file's blanks and byte order mark too."""
    return ("\ufeff" if read_bytes(path, 3) == codecs.BOM_UTF8 else "") + read_text(path)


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
