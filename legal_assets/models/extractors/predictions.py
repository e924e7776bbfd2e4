"""`predictions:FILE`: citations that were extracted elsewhere, one line for each document."""

from collections.abc import Container
from functools import cached_property
from pathlib import Path
from typing import Any

from legal_assets.core import versions
from legal_assets.core.errors import ConfigError, InputError
from legal_assets.core.hashing import file_sha256, fingerprint
from legal_assets.core.home import Home
from legal_assets.core.records import Request
from legal_assets.files.json_files import read_records
from legal_assets.files.keyed_records import KeyedRecords
from legal_assets.files.keys import respell
from legal_assets.models.base import Identity, ModelSpec, Settings, parse_settings
from legal_assets.models.extractors.base import Extractor
from legal_assets.scoring.spans.records import RecordError, parse_annotation


class PredictionsSettings(Settings):
    # What a relative path starts from.
    folder: Path = Path()
    # The column of a table that holds the answers, where it has another name.
    column: str | None = None


class PredictionsFile(Extractor):
    def __init__(self, spec: ModelSpec, home: Home) -> None:
        super().__init__(spec, home)
        self.settings = parse_settings(PredictionsSettings, spec)
        self.path = self.settings.folder / Path(spec.target).expanduser()
        self._records: KeyedRecords | None = None

    @cached_property
    def _identity(self) -> Identity:
        if not self.path.is_file():
            raise ConfigError(f"There is no predictions file {self.path}.")
        return Identity("predictions", fingerprint(file_sha256(self.path), versions.EXTRACTORS.value))

    def identity(self) -> Identity:
        return self._identity

    def cache_key(self, request: Request) -> object:
        return request.extra["doc_id"], super().cache_key(request)

    @property
    def records(self) -> KeyedRecords:
        if self._records is None:
            self._records = _read(self.path)
        return self._records

    @property
    def known_ids(self) -> Container[str] | KeyedRecords:
        return self.records

    def load(self) -> None:
        if not self.records:
            raise InputError(self.path, "holds no predictions")

    def extract(self, request: Request) -> Any:
        return self.records.get(request.extra["doc_id"]) or {}

    def as_record(self, result: Any, request: Request) -> dict[str, Any]:
        citations = result.get("citations") or []
        if request.extra["format"] != "plain":
            citations = [each | {"span": each["raw_span"]} if "raw_span" in each else each for each in citations]
        return {"citations": citations, "relations": result.get("relations") or []}

    def close(self) -> None:
        if self._records is not None:
            self._records.close()
            self._records = None


def _read(path: Path) -> KeyedRecords:
    records = KeyedRecords()
    for line, value in read_records(path):
        record = respell(value, ("doc_id", "citations", "relations")) if isinstance(value, dict) else {}
        if record.get("doc_id") is None:
            raise InputError(path, "is not an object with a doc_id", line)
        if "citations" not in record and "text" in record:
            raise InputError(path, "is a document, not a prediction: it has no citations", line)
        doc_id = str(record["doc_id"])
        if doc_id in records:
            raise InputError(path, f"{doc_id} has two predictions: line {records.line(doc_id)} and line {line}")
        try:
            parse_annotation(record)
        except RecordError as error:
            raise InputError(path, str(error), line) from error
        records.add(doc_id, line, record)
    return records
