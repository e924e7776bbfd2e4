"""Rows that ask one question and give it different answers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from legal_assets.core.records import Item
from legal_assets.scoring.words import as_read
from legal_assets.tasks.custom.answers import right_texts
from legal_assets.tasks.custom.rows import Entry
from legal_assets.tasks.custom.templates import placeholders
from legal_assets.tasks.custom.turns import MESSAGES

CONFLICTING_ANSWERS = "conflicting_answers"


def find_conflicts(entries: Sequence[Entry], template: str | None) -> list[list[Entry]]:
    """Each group of rows whose prompts are the same but for the order of the options, and whose answers are not."""
    shown = placeholders(template) if template else ("instruction", "context")
    groups: dict[object, list[Entry]] = defaultdict(list)
    for entry in entries:
        item = entry.item
        texts = (item.question, *(item.context.get(name, "") for name in (*shown, MESSAGES)))
        groups[tuple(map(_spaced, texts)), tuple(sorted(map(_spaced, item.options)))].append(entry)
    return [group for group in groups.values() if len(group) > 1 and len({_meant(each.item) for each in group}) > 1]


def _spaced(text: str) -> str:
    # Letter case is kept, because "the Agreement" and "the agreement" can be what a question tests.
    return " ".join(text.split())


def _meant(item: Item) -> frozenset[str]:
    return frozenset(map(as_read, right_texts(item)))


def with_conflict_flags(entries: Sequence[Entry], conflicts: Sequence[Sequence[Entry]]) -> list[Entry]:
    flagged = {id(entry) for group in conflicts for entry in group}
    return [
        replace(each, item=replace(each.item, flags=(*each.item.flags, CONFLICTING_ANSWERS)))
        if id(each) in flagged
        else each
        for each in entries
    ]
