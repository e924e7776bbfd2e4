"""A field, and one cell of it as an item."""

from collections.abc import Sequence
from dataclasses import dataclass

from legal_assets.core.records import Document, Item
from legal_assets.documents.review_tables import without_suffix
from legal_assets.scoring.values import DateOrder, Notation, ValueType

_IN_CONTEXT = ("description", "date_order", "unit", "no_is_absent", "is_never_absent")
# In the context of a clause's cell that has the reviewer's own words.
IS_SUMMARY = "is_summary"


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    type: ValueType
    description: str = ""
    date_order: DateOrder | None = None
    # What a bare number counts, as the header says.
    unit: str = ""
    # True for a column that has only `yes` and empty cells, where an empty cell therefore means `no`.
    no_is_absent: bool = False
    # True for a column that has `yes` or `no` in every row, so also for a contract that is silent.
    is_never_absent: bool = False

    @property
    def notation(self) -> Notation:
        return Notation(self.date_order, self.unit)


def cell_item(
    contract: str, documents: Sequence[Document], field: Field, value: str, passages: Sequence[str] = ()
) -> Item:
    """`contract` is as the table names it. `value` is the cell, and `passages` are the clauses marked for it."""
    # `metadata` is shown to a user's own system, so whatever tells of the answer goes into `context`.
    known = {"passages": list(passages), **{name: getattr(field, name) for name in _IN_CONTEXT}}
    return Item(
        f"{without_suffix(contract)}__{field.name}",
        contract,
        ": ".join(filter(None, (field.name, field.description))),
        value,
        metadata={"document": contract, "field": field.name, "type": field.type.value},
        context={name: each for name, each in known.items() if each},
        documents=tuple(documents),
    )


def field_of(item: Item) -> Field:
    stated = {name: item.context[name] for name in _IN_CONTEXT if name in item.context}
    return Field(item.metadata["field"], ValueType(item.metadata["type"]), **stated)
