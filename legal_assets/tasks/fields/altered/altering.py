"""One cell of a review table as an item on an altered copy of its contract."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random

from legal_assets.core.records import Document, Item
from legal_assets.scoring.values import UnreadableError, ValueType, same_value
from legal_assets.tasks.fields.altered.edits import (
    NOT_ONE_VALUE,
    NOT_STATED,
    STILL_READABLE,
    Alteration,
    Edit,
    LeftOutError,
    around,
    cues,
    edited,
    edited_document,
)
from legal_assets.tasks.fields.altered.names import another_party, another_place
from legal_assets.tasks.fields.altered.quantities import another_amount, another_date, another_duration
from legal_assets.tasks.fields.altered.removal import without_clause
from legal_assets.tasks.fields.altered.scorer import ALTERED
from legal_assets.tasks.fields.cells import field_of

_ALTERATIONS: dict[ValueType, Callable[[Item, Random], Alteration]] = {
    ValueType.DATE: another_date,
    ValueType.MONEY: another_amount,
    ValueType.DURATION: another_duration,
    ValueType.NAMES: another_party,
    ValueType.TEXT: another_place,
    ValueType.CLAUSE: without_clause,
}


def altered_item(item: Item, seed: int) -> Item:
    """Raises LeftOutError. The copy depends on nothing but the seed and this cell, so other edits leave it as it is."""
    field = field_of(item)
    if field.type not in _ALTERATIONS or "compared_as" in item.context:
        raise LeftOutError(NOT_ONE_VALUE)
    change = _ALTERATIONS[field.type](item, Random(f"{seed} {item.item_id}"))
    edits = {document: change.edits(document.text) for document in item.documents}
    if not _is_at_the_answer(item, change, edits):
        raise LeftOutError(NOT_STATED)
    documents = tuple(edited_document(document, edits[document]) for document in item.documents)
    # The prompt shows the files' names where a contract has several.
    shown = [text for each in documents for text in (each.text, each.name)[: 1 + (len(documents) > 1)]]
    if any(map(change.shows_old, shown)):
        raise LeftOutError(STILL_READABLE)
    try:
        if change.value and same_value(field.type, item.answer, change.value, (field.notation,) * 2):
            raise LeftOutError(NOT_ONE_VALUE)
    except UnreadableError as error:
        raise LeftOutError(NOT_ONE_VALUE) from error
    # CUAD's `spans` are its passages in parts.
    marked = {name: item.context[name] for name in ("passages", "spans") if name in item.context}
    context = {name: value for name, value in item.context.items() if name not in marked}
    if change.value:
        context |= {name: [edited(text, change.edits(text)) for text in texts] for name, texts in marked.items()}
    context[ALTERED] = {"kind": change.kind, "old_answer": item.answer, "old_passages": marked.get("passages", [])}
    return replace(item, answer=change.value, context=context, documents=documents)


def _is_at_the_answer(item: Item, change: Alteration, edits: Mapping[Document, Sequence[Edit]]) -> bool:
    """A length of time or a place may stand in a contract for many other reasons than this field."""
    if not any(edits.values()):
        return False
    if passages := item.context.get("passages"):
        return any(map(change.edits, passages))
    beside = [around(each.text, edit.start, edit.end, 150) for each in edits for edit in edits[each]]
    return change.kind not in ("duration", "place") or any(cue.search(text) for cue in cues(item) for text in beside)
