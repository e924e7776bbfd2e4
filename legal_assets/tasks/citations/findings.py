"""What can be wrong with a dataset."""

from collections.abc import Callable
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

# In the order in which `citations validate` lists their findings.
CHECK_NAMES = (
    "citation_documents",
    "citation_ids",
    "citation_spans",
    "citation_vocabulary",
    "citation_links",
    "citation_records",
)


class Severity(IntEnum):
    WARNING = 0
    # Fails validation. A run scores the data as it stands.
    ERROR = 1
    # A run still scores the data, but fails, because the figures would mislead.
    MISLEADING = 2
    # Nothing can be scored.
    FATAL = 3


class Finding(NamedTuple):
    check: str
    path: Path
    line: int | None
    doc_id: str
    cause: str
    severity: Severity = Severity.ERROR

    @property
    def detail(self) -> str:
        return ": ".join(filter(None, (f"line {self.line}" if self.line else "", self.doc_id, self.cause)))

    @property
    def row(self) -> dict[str, object]:
        return {
            "check": self.check,
            "path": str(self.path),
            "line": self.line,
            "doc_id": self.doc_id,
            "cause": self.cause,
        }

    def __str__(self) -> str:
        return f"{self.path}: {self.detail}"


Report = Callable[[Finding], None]
