"""A file that benchmarks are asked to recognise."""

from functools import cached_property
from pathlib import Path
from typing import Any

from legal_assets.files.json_files import read_records
from legal_assets.files.text import read_bytes

_HEAD_BYTES = 4096
_BLANKS_AND_MARKS = b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n"


class Candidate:
    """Looks into the file lazily and once, however many benchmarks ask."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def head(self) -> bytes:
        return read_bytes(self.path, _HEAD_BYTES)

    @property
    def is_pdf(self) -> bool:
        """True for a damaged PDF too, so that its reader can name the cause."""
        return b"%PDF-" in self.head[:1024] or (self.path.suffix.lower() == ".pdf" and not self.first_record)

    @cached_property
    def first_record(self) -> dict[str, Any]:
        """The first JSON object, or an empty one if the file holds something else. Broken JSON raises."""
        start = self.head.lstrip(_BLANKS_AND_MARKS)
        opens_object = start.lstrip(_BLANKS_AND_MARKS + b"[").startswith(b"{")
        if not opens_object and self.path.suffix.lower() not in (".json", ".jsonl"):
            return {}
        _, record = next(read_records(self.path), (0, None))
        return record if isinstance(record, dict) else {}
