"""What went wrong on single documents, told once for the whole run."""

from collections import Counter

from legal_assets.core.errors import Problem
from legal_assets.core.records import Response, Status
from legal_assets.models.base import Backend
from legal_assets.models.own.predictions import Predictions


class Mishaps:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._documents = 0
        self._firsts: dict[str, str] = {}
        self._counts: Counter[str] = Counter()

    def add(self, item_id: str, response: Response) -> None:
        self._documents += 1
        if response.error:
            self._note(response.status, f"{item_id}: {response.error}")
        if response.truncated:
            self._note("truncated", item_id)
        if isinstance(self._backend, Predictions):
            layout = self._backend.layout
            if layout.lacks(item_id) and layout.lacks(item_id.rpartition("#")[0]):
                self._note("absent", item_id)

    def _note(self, kind: str, example: str) -> None:
        self._firsts.setdefault(kind, example)
        self._counts[kind] += 1

    def problems(self) -> list[Problem]:
        nothing_fits = self._counts["absent"] == self._documents
        wording: dict[str, tuple[str, bool]] = {
            Status.FAILED: ("failed on {}, whose gold citations count as missed", False),
            Status.OK: ("gave spans that miss their words in {}", False),
            Status.UNANSWERED: ("gave no answer for {}", True),
            "truncated": ("saw only the end of {}, which are too long for its window", True),
            "absent": ("has no line for {}, which count as predicting nothing", not nothing_fits),
        }
        return [
            Problem(
                self._backend.spec.name,
                f"{cause.format(f'{self._counts[kind]} of {self._documents} documents')}. First: {self._firsts[kind]}",
                warning,
            )
            for kind, (cause, warning) in wording.items()
            if kind in self._counts
        ]
