"""The documents of a task's items, each stored once."""

from collections.abc import Iterable
from functools import lru_cache

from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.records import Document, TaskSplit
from legal_assets.store.spool import Spool


# Many items share a document, and hashing it again for each would take most of the time.
@lru_cache(maxsize=1024)
def document_id(document: Document) -> str:
    return fingerprint(document)


class DocumentTable:
    """The rows of the table `documents`, written as the items go by."""

    def __init__(self, home: Home, wanted: TaskSplit) -> None:
        self.rows = Spool(home, "documents")
        self._wanted = wanted
        self._hashes: dict[str, str] = {}

    def add(self, documents: Iterable[Document]) -> None:
        for document in documents:
            if (its_id := document_id(document)) not in self._hashes:
                self._hashes[its_id] = fingerprint(document.places, document.ocr)
                places = [{"start": start, "label": label} for start, label in document.places]
                content = {"name": document.name, "text": document.text, "places": places, "ocr": document.ocr}
                self.rows.append({**self._wanted._asdict(), "document_id": its_id, **content})

    @property
    def version(self) -> str:
        """A hash of the rows, in any order."""
        return fingerprint(self._hashes)
