"""A file that benchmarks are asked to recognise."""

from functools import cached_property
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError
from legal_assets.core.regexes import lazy_regex
from legal_assets.files.encodings import likely_encodings
from legal_assets.files.json_files import read_records
from legal_assets.files.keys import has_keys
from legal_assets.files.text import read_bytes

_HEAD_BYTES = 4096
_BLANKS_AND_MARKS = b"\xef\xbb\xbf\xff\xfe\x84\x95\x00 \t\r\n"
# What is left of GB18030's byte order mark is `13`.
_OPENS_OBJECT = lazy_regex(rb'(13)?\[?\{["}]')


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
        return not self.opens_object and (b"%PDF-" in self.head[:1024] or self.path.suffix.lower() == ".pdf")

    @property
    def opens_object(self) -> bool:
        """Whether it starts like a JSON object or an array of them, in any encoding."""
        return bool(_OPENS_OBJECT.match(self.head.translate(None, _BLANKS_AND_MARKS)))

    @cached_property
    def first_record(self) -> dict[str, Any]:
        """The first JSON object, or an empty one if the file holds something else. Broken JSON raises."""
        if not self.opens_object and self.path.suffix.lower() not in (".json", ".jsonl"):
            return {}
        try:
            _, record = next(read_records(self.path), (0, None))
        except InputError as error:
            if not (likely := likely_encodings(error)):
                raise
            # The keys are enough to find the file's reader, which then says how to settle the encoding.
            _, record = next(read_records(self.path, likely[0]), (0, None))
        return record if isinstance(record, dict) else {}

    def has_keys(self, *names: str) -> bool:
        """Whether the first record has all these keys, whatever their letter case and spacing."""
        return has_keys(self.first_record, *names)
