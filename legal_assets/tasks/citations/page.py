"""The diagnosis as one HTML page, with the errors marked in the text."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from legal_assets.tasks.citations.causes import CAUSES, totals_by_cause
from legal_assets.tasks.citations.task import Comparison
from legal_assets.tasks.presentation import MARKS_STYLE

MOST_DOCUMENTS = 200
_MOST_LINKS = 100


class Page:
    """Keeps the first documents that have an error."""

    def __init__(self) -> None:
        self._documents: list[dict[str, Any]] = []
        self._left_out = 0
        self._links: dict[str, list[dict[str, Any]]] = defaultdict(list)

    def add(self, comparison: Comparison) -> None:
        if not comparison.mistakes and not comparison.failed:
            return
        if len(self._documents) == MOST_DOCUMENTS:
            self._left_out += 1
            return
        anchor, pieces = f"document-{len(self._documents) + 1}", comparison.pieces()
        starts = {piece.start for piece in pieces if piece.marks}
        rows = sorted(map(comparison.row, comparison.mistakes), key=lambda row: row["span_start"] or 0)
        for row in rows:
            row["doc_id"] = comparison.item.item_id
            row["anchor"] = f"{anchor}-{row['span_start']}" if row["span_start"] in starts else anchor
            if len(self._links[row["cause"]]) < _MOST_LINKS:
                self._links[row["cause"]].append(row)
        self._documents.append(
            {
                "anchor": anchor,
                "doc_id": comparison.item.item_id,
                "failure": comparison.response.error,
                "pieces": pieces,
                "rows": rows,
            }
        )

    def render(self, findings: Mapping[str, Any]) -> str:
        loader = FileSystemLoader([Path(__file__).parent, MARKS_STYLE.parent])
        templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
        return templates.get_template("page.html.jinja").render(
            findings=findings,
            documents=self._documents,
            left_out=self._left_out,
            causes=CAUSES,
            totals=totals_by_cause(findings),
            links=self._links,
        )
