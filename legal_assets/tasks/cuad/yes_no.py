"""Whether a contract has each kind of clause, with no quotation. One token answers that, so likelihoods can."""

from collections.abc import Sequence
from dataclasses import replace

from legal_assets.core.options import RunOptions
from legal_assets.core.records import Item, Method, Request
from legal_assets.files.keys import find_key
from legal_assets.scoring.values import ValueType
from legal_assets.tasks.base import ItemSet
from legal_assets.tasks.cuad import versions
from legal_assets.tasks.cuad.master_clauses import TYPES
from legal_assets.tasks.fields.cells import cell_item, field_of
from legal_assets.tasks.fields.task import FieldsTask

YES_NO_TASK = "cuad_yes_no"
_LABELS = ("Yes", "No")


def yes_no_items(cuad: ItemSet) -> ItemSet:
    items = [_as_yes_no(item) for item in cuad.items if not find_key(TYPES, item.metadata["field"])]
    columns = [[name, ValueType.YES_NO.value] for name in dict.fromkeys(item.metadata["field"] for item in items)]
    return replace(cuad, items=items, settings={"columns": columns})


def _as_yes_no(item: Item) -> Item:
    # A no counts as an empty cell, so that a model which always says no scores 0.
    field = replace(field_of(item), type=ValueType.YES_NO, no_is_absent=True)
    answer = _LABELS[0] if item.answer else ""
    cell = cell_item(item.cluster_id, item.documents, field, answer, item.context.get("passages", ()))
    return replace(cell, item_id=item.item_id, source=item.source, row=item.row)


class YesNoTask(FieldsTask):
    @property
    def prompt_version(self) -> str:
        return f"{super().prompt_version}+{versions.PROMPT.value}"

    def requests(self, selected: Sequence[Item], options: RunOptions, everything: Sequence[Item]) -> list[Request]:
        written = super().requests(selected, options, everything)
        if options.method is Method.GENERATE:
            return written
        return [
            replace(
                request,
                prompt=replace(request.prompt, tail=_question(item)),
                method=Method.LETTER,
                labels=_LABELS,
                schema=None,
            )
            for item, request in zip(selected, written, strict=True)
        ]


def _question(item: Item) -> str:
    """The words that all fields share come first, so that they too are computed once."""
    return (
        "\nEnd of the contract.\n\nSay whether the contract has a clause of the kind below. "
        f"Reply with only {' or '.join(_LABELS)}.\n\n{item.question}"
    )
