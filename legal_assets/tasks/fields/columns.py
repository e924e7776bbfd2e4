"""The fields of a review table: from its task file, and else from what its columns hold."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, ConfigDict

from legal_assets.core.errors import InputError, unknown_name
from legal_assets.core.regexes import lazy_regex
from legal_assets.documents.review_tables import FieldColumns, field_columns, texts_in
from legal_assets.files.keys import find_key, fold_key
from legal_assets.files.tables import Row, Table
from legal_assets.scoring.values import (
    DateOrder,
    UnreadableError,
    ValueType,
    first_ambiguous_date,
    is_absent,
    likely_type,
    order_shown_by,
    read_value,
    says_yes,
)
from legal_assets.tasks.custom.definition import Definition, listed
from legal_assets.tasks.fields.cells import Field

# Columns about the review itself, which no contract can answer.
_ABOUT_THE_REVIEW = lazy_regex(
    r"(?:reviewer_|review_|internal_)?(?:notes?|comments?|remarks?|status)|reviewer|(?:reviewed|checked)(?:_by|_on)?"
    r"|review_date|date_reviewed|id|no\.?|nr\.?|#|row|ref\.?|column_\d+|unnamed:_\d+|anmerkung(?:en)?|kommentar"
    r"|rag(?:_status|_rating)?|risk(?:_rating|_level|_score)?|priority|actions?|next_steps?|matter(?:_no\.?|_number|_id)?"
)
_UNIT = lazy_regex(
    r"(?i)(?:[(\[](?:in )?|[ _]in[ _])([^()\[\]]{1,20})[)\]]?$"
    r"|[ _](days|months|years|usd|gbp|eur|cad|aud|nzd|hkd|sgd|%)$"
)


class _Described(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    type: str | None = None
    description: str = ""
    date_order: DateOrder | None = None


def cell_value(row: Row, column: str) -> str:
    return "; ".join(texts_in(row.cells[column]))


def as_typed(kind: ValueType, cell: str) -> str:
    """Among `Yes` and `No`, a reviewer's `None` is a no."""
    return "No" if kind is ValueType.YES_NO and cell.casefold().rstrip(".") in ("none", "nil") else cell


def read_fields(definition: Definition, table: Table, document: str) -> dict[Field, FieldColumns]:
    """With `fields:` in the task file, those alone. Else every column but the ones about the review."""
    ignored = [document, *listed(definition.settings.columns.ignore)]
    columns = field_columns([name for name in table.columns if not find_key([name], *ignored)])
    given = definition.settings.fields
    if given is None:
        given = [name for name in columns if not _ABOUT_THE_REVIEW.fullmatch(fold_key(name))]
    fields = {}
    for key, said in (given if isinstance(given, Mapping) else dict.fromkeys(given)).items():
        if (name := find_key(columns, key)) is None:
            cause = f"{table.path.name} has no column {key!r}; its fields are {', '.join(columns)}"
            raise definition.error(cause, "fields", key)
        fields[_field(definition, table, name, columns[name].value, _described(definition, key, said))] = columns[name]
    if not fields:
        raise InputError(table.path, f"has no field beside the column {document!r}")
    return fields


def _described(definition: Definition, key: str, said: Any) -> _Described:
    keys = said if isinstance(said, dict) else {"type": said}
    file = definition.task_file
    described = file.validate(_Described, keys, "fields", key) if file else _Described(**keys)
    spelled = fold_key((described.type or "").replace("/", "_"))
    if spelled and spelled not in [*ValueType]:
        cause = f"{key}: {unknown_name('type', spelled, map(str, ValueType))}"
        raise definition.error(f"{cause} For a description, write {{type: TYPE, description: TEXT}}", "fields", key)
    return described.model_copy(update={"type": spelled})


def _field(definition: Definition, table: Table, name: str, column: str, described: _Described) -> Field:
    cells, unit = [cell_value(row, column) for row in table.rows], _unit(name)
    kind = ValueType(described.type) if described.type else likely_type(name, cells, unit)
    order = described.date_order or definition.settings.date_order
    if kind is ValueType.DATE and order is None:
        order = _date_order(definition, table, name, cells)
    stated = [cell for cell in (as_typed(kind, each) for each in cells) if not is_absent(cell)]
    is_full = kind is ValueType.YES_NO and len(stated) == len(cells)
    only_ticks = kind is ValueType.YES_NO and not is_full and bool(stated) and all(map(says_yes, stated))
    return Field(" ".join(name.split()), kind, described.description.strip(), order, unit, only_ticks, is_full)


def _unit(header: str) -> str:
    """The currency, scale or unit of time that a header ends in."""
    if found := _UNIT.search(header):
        unit = found[1] or found[2]
        for kind in (ValueType.DURATION, ValueType.NUMBER):
            with suppress(UnreadableError):
                if read_value(kind, f"7 {unit}") != read_value(ValueType.NUMBER, "7"):
                    return unit
    return ""


def _date_order(definition: Definition, table: Table, name: str, cells: Sequence[str]) -> DateOrder | None:
    if len(shown := order_shown_by(cells)) > 1:
        both = " and ".join(f"{cell!r} in {table.rows[cells.index(cell)].place}" for cell in shown.values())
        raise InputError(
            table.path, f"the column {name!r} has dates with the day first and with the month first: {both}"
        )
    if not shown and (cell := first_ambiguous_date(cells)):
        advice = definition.advice("`date_order: day_first` or `date_order: month_first`")
        example = f"{cell!r} in {table.rows[cells.index(cell)].place}"
        raise InputError(table.path, f"the dates of {name!r} could be day or month first, as {example}; {advice}")
    return next(iter(shown), None)
