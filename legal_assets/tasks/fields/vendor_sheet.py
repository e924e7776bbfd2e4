"""A vendor's answers in the layout of the review table. A request names its cell in `extra[CELL]`."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from legal_assets.core.errors import ConfigError, Problem
from legal_assets.core.records import Form, Request, Response
from legal_assets.core.regexes import lazy_regex
from legal_assets.documents.review_tables import (
    FieldColumns,
    contract_key,
    document_columns,
    field_columns,
    is_review_header,
    texts_in,
)
from legal_assets.files.keys import find_key
from legal_assets.files.tables import Row, Table, read_table
from legal_assets.models.own.layouts import ItemIds, Layout
from legal_assets.models.own.replies import CELL, own_reply, some_of
from legal_assets.scoring.values import DateOrder, ValueType, first_ambiguous_date, order_shown_by

_DAY_NUMBER = lazy_regex(r"[2-6]\d{4}(?:\.\d+)?")


class ReviewSheet(Layout):
    forms = frozenset({Form.FIELDS})

    def __init__(self, table: Table) -> None:
        self._table = table
        self._fields = field_columns(table.columns)
        self._orders: dict[str, dict[DateOrder, str]] = {}
        # By contract, the rows and the names under which they have it.
        self._rows: dict[str, list[tuple[str, Row]]] = defaultdict(list)
        for column in document_columns(table):
            for row in table.rows:
                self._rows[contract_key(name := str(row.cells[column]))].append((name, row))

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """None if no column names contracts."""
        table = read_table(path, is_review_header)
        return cls(table) if table.rows and len(table.columns) > 1 and document_columns(table) else None

    def cache_key(self, request: Request) -> object:
        return request.extra[CELL]

    def check(self, requests: Sequence[Request]) -> None:
        """Refuses a column of dates that lost their format, or whose order neither the sheet nor the task shows."""
        cells = (request.extra[CELL] for request in requests)
        for field, order in {
            each["field"]: each["date_order"] for each in cells if each["type"] == ValueType.DATE
        }.items():
            if (columns := self._columns(field)) is None:
                continue
            where, shown = f"{self._table.path}, column {columns.value!r}", self._shown_orders(columns)
            if serial := next(filter(_DAY_NUMBER.fullmatch, self._texts(columns)), None):
                raise ConfigError(f"{where}: {serial} is a spreadsheet's day number. Format the column as dates.")
            if len(shown) > 1:
                both = " and ".join(map(repr, shown.values()))
                raise ConfigError(f"{where} has dates with the day first and with the month first: {both}.")
            if not (shown or order) and (doubtful := first_ambiguous_date(self._texts(columns))):
                raise ConfigError(
                    f"{where}: {doubtful!r} could be day or month first. "
                    "Write `date_order: day_first` or `date_order: month_first` in the review table's task file."
                )

    def respond(self, request: Request) -> Response:
        name, cell = self._table.path.name, request.extra[CELL]
        if (columns := self._columns(cell["field"])) is None:
            return Response.failure(f"{name} has no column {cell['field']!r}")
        if not (rows := self._rows_of(cell["document"])):
            return Response.failure(f"{name} has no row for {cell['document']}")
        if any(row.cells[columns.value] != rows[0].cells[columns.value] for row in rows):
            places = "; ".join(row.place for row in rows)
            return Response.failure(f"{name} has different answers for {cell['document']} ({places})")
        passages = texts_in(rows[0].cells[columns.passage]) if columns.passage else []
        reply = own_reply({"answer": rows[0].cells[columns.value], "passage": passages}, request)
        order = next(iter(self._shown_orders(columns)), None) if cell["type"] == ValueType.DATE else None
        return replace(reply, detail={**reply.detail, "date_order": order}) if order else reply

    def review(self, item_ids: Callable[[], ItemIds]) -> list[Problem]:
        """An item that the sheet lacks fails, so rows that no item has need only warn."""
        contracts = {contract_key(item_id[: item_id.rfind("__")]) for known in item_ids().values() for item_id in known}
        known = {id(row) for key in contracts for _, row in self._rows.get(key, ())}
        unknown = [row.place for row in self._table.rows if id(row) not in known]
        warnings = [f"rows for contracts that the review table lacks: {some_of(unknown)}"] if unknown else []
        return [*self._table.problems, *(Problem(str(self._table.path), cause, warning=True) for cause in warnings)]

    def _columns(self, field: str) -> FieldColumns | None:
        """`Assignable` also answers `Assignable?`, unless another column could."""
        if name := find_key(self._fields, field):
            return self._fields[name]
        alike = [columns for name, columns in self._fields.items() if _bare(name) == _bare(field)]
        return alike[0] if len(alike) == 1 else None

    def _rows_of(self, contract: str) -> list[Row]:
        """Files of one name in several folders or formats are told apart by their exact names."""
        alike = self._rows.get(contract_key(contract), [])
        exact = [row for name, row in alike if name == contract]
        return exact or [row for name, row in alike if _same_folder(name, contract)]

    def _texts(self, columns: FieldColumns) -> list[str]:
        return [text for row in self._table.rows for text in texts_in(row.cells[columns.value])]

    def _shown_orders(self, columns: FieldColumns) -> Mapping[DateOrder, str]:
        if columns.value not in self._orders:
            self._orders[columns.value] = order_shown_by(self._texts(columns))
        return self._orders[columns.value]


def _bare(header: str) -> str:
    return re.sub(r"[\s_?:.*()/–-]", "", header.casefold().replace("&", "and"))


def _same_folder(one: str, other: str) -> bool:
    """As far as both name it."""
    folders = (reversed(name.replace("\\", "/").casefold().split("/")[:-1]) for name in (one, other))
    return all(ours == theirs for ours, theirs in zip(*folders, strict=False))
