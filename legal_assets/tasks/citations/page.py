"""The diagnosis as one HTML page, with the errors marked in the text."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from legal_assets.tasks.citations.task import Comparison

MOST_DOCUMENTS = 200


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of text within which no citation starts or ends."""

    text: str
    marks: str
    title: str


def marked_pieces(comparison: Comparison) -> list[Piece]:
    """Spans may cross each other, which elements cannot, so the text is cut at every end."""
    text = comparison.item.question
    wrong = {each.citation[:2] for each in comparison.mistakes if each.error == "miss"}
    spans = [(each, "right", f"right: {each.type}") for each in comparison.gold.citations if each[:2] not in wrong]
    for error, cause, citation, *_ in comparison.mistakes:
        spans.append((citation, error, f"{error}: {citation.type}, {cause}".replace("_", " ")))
    starts, ends = defaultdict(set), defaultdict(set)
    for index, (citation, *_) in enumerate(spans):
        if 0 <= citation.start < min(citation.end, len(text)):
            starts[citation.start].add(index)
            ends[min(citation.end, len(text))].add(index)
    pieces, covering = [], set[int]()
    for start, end in pairwise(sorted({0, len(text), *starts, *ends})):
        covering = (covering | starts[start]) - ends[start]
        marks, titles = ({spans[index][part] for index in covering} for part in (1, 2))
        pieces.append(Piece(text[start:end], " ".join(sorted(map(str, marks))), "; ".join(sorted(map(str, titles)))))
    return pieces


class Page:
    """Keeps the first documents that have errors."""

    def __init__(self) -> None:
        self._documents: list[dict[str, Any]] = []
        self._left_out = 0

    def add(self, comparison: Comparison) -> None:
        if not comparison.mistakes and not comparison.failed:
            return
        if len(self._documents) == MOST_DOCUMENTS:
            self._left_out += 1
            return
        self._documents.append(
            {
                "doc_id": comparison.item.item_id,
                "failure": comparison.response.error,
                "pieces": marked_pieces(comparison),
                "rows": sorted(map(comparison.row, comparison.mistakes), key=lambda row: row["span_start"] or 0),
            }
        )

    def render(self, findings: Mapping[str, Any]) -> str:
        templates = Environment(
            loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined, trim_blocks=True
        )
        return templates.get_template("page.html.jinja").render(
            findings=findings, documents=self._documents, left_out=self._left_out
        )
