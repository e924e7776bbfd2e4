"""Rows of a data file or of a prediction file as items. The same row gives the same item from either."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import Item
from legal_assets.tasks.lawbench.catalog import Definition

# Its published predictions are in another order than its data file, so a position does not name a row.
_REORDERED = "2-2"


@dataclass(frozen=True, slots=True)
class Row:
    # From 0.
    position: int
    instruction: str
    question: str
    reference: str
    # The sentence that the official scorer of proofreading takes from the prompt, where that is not the question.
    source_line: str | None = None


def prompt_text(instruction: str, question: str) -> str:
    return f"{instruction}\n{question}"


def build_items(definition: Definition, rows: Iterable[Row], source: str) -> list[Item]:
    items, seen = [], Counter[str]()
    for row in rows:
        place = fingerprint(row.question.strip())[:8] if definition.number == _REORDERED else row.position
        name = f"{definition.name}:{place}:{fingerprint(row.reference)[:6]}"
        seen[name] += 1
        name += f"#{seen[name]}" if seen[name] > 1 else ""
        context = {"instruction": row.instruction} | ({"source_line": row.source_line} if row.source_line else {})
        items.append(
            Item(name, name, row.question, row.reference, source=source, context=context, row=row.position + 1)
        )
    return items
