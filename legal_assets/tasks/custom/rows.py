"""The rows of tables as items, with a named problem for each row that cannot be one."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from legal_assets.core.errors import InputError, Problem
from legal_assets.core.records import Item
from legal_assets.files.keys import find_key, fold_key
from legal_assets.files.tables import Row, Table
from legal_assets.files.workbooks import FORMULA_ERRORS
from legal_assets.tasks.choice import letters
from legal_assets.tasks.custom.answers import AmbiguousAnswerError, Given, right_indexes
from legal_assets.tasks.custom.columns import Roles
from legal_assets.tasks.custom.definition import Definition
from legal_assets.tasks.custom.options import RowError, common_separator, row_options


@dataclass(frozen=True, slots=True)
class Entry:
    """An item, and where its row stands."""

    item: Item
    place: str
    is_example: bool = False

    def problem(self, cause: str, *, warning: bool = False) -> Problem:
        return Problem(self.item.source, f"{self.place}: {cause}", warning)


@dataclass
class Entries:
    kept: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def add_table(
        self, definition: Definition, table: Table, roles: Roles, shown: Mapping[str, str], *, examples: bool = False
    ) -> None:
        """`shown` gives the further columns that the prompt needs, by placeholder."""
        given = definition.settings.option_separator
        separator = given or common_separator([row.cells[name] for row in table.rows for name in roles.options[:1]])
        several_sheets = len({row.sheet for row in table.rows}) > 1
        if lacking := [column for column in shown.values() if not find_key(table.columns, column)]:
            raise InputError(table.path, f"has no column {lacking[0]!r}, which the prompt shows")
        extras = {name: find_key(table.columns, column) for name, column in shown.items()} | {"context": roles.context}
        self.problems += table.problems
        for row in table.rows:
            try:
                cells = [row.cells[name] for name in roles.options]
                options = row_options(cells, separator, separator_given=bool(given)) if cells else ()
                item = _item(row, roles, options, {name: column for name, column in extras.items() if column})
            except RowError as error:
                self.problems.append(Problem(str(table.path), f"{row.place}: {error}"))
                continue
            metadata = {"sheet": row.sheet, **item.metadata} if several_sheets else item.metadata
            self.kept.append(Entry(replace(item, source=str(table.path), metadata=metadata), row.place, examples))

    def letter_answers(self, definition: Definition) -> None:
        """Turns each answer into its option's letter. All rows are judged together, so that they settle the format."""
        rows = [Given(each.item.answer, each.item.options, letters(each.item)) for each in self.kept]
        try:
            indexes = right_indexes(rows, definition.settings.answer_format)
        except AmbiguousAnswerError as error:
            entry, given = self.kept[error.row], rows[error.row]
            meanings = " or ".join(f"option {given.letters[index]} ({name})" for name, index in error.meanings.items())
            advice = definition.advice(" or ".join(f"`answer_format: {name}`" for name in error.meanings))
            cause = f"{entry.place}: the answer {given.answer!r} could mean {meanings}; {advice}"
            raise InputError(entry.item.source, cause) from error
        entries, self.kept = self.kept, []
        for entry, given, index in zip(entries, rows, indexes, strict=True):
            if index is None:
                self.problems.append(entry.problem(f"the answer {given.answer[:80]!r} names no single option"))
            else:
                self.kept.append(replace(entry, item=replace(entry.item, answer=given.letters[index])))


def _text(row: Row, column: str, *, required: bool = False) -> str:
    cell = row.cells[column]
    # Hub datasets often keep a single answer in a list.
    cell = cell[0] if isinstance(cell, list) and len(cell) == 1 else cell
    if not isinstance(cell, str):
        raise RowError(f"{column!r} holds a list or an object, not one value")
    if cell in FORMULA_ERRORS:
        raise RowError(f"{column!r} holds the formula error {cell}; recalculate the workbook and save it")
    if required and not cell:
        raise RowError(f"{column!r} is empty")
    return cell


def _identifier(row: Row, column: str | None) -> str:
    # A program that read a column of whole numbers with a gap writes them back as 12.0.
    text = _text(row, column) if column else ""
    return text.removesuffix(".0") if text.removesuffix(".0").isdigit() else text


def _shown(row: Row, column: str) -> str:
    cell: Any = row.cells[column]
    if isinstance(cell, list) and all(isinstance(each, str) for each in cell):
        return "\n".join(cell)
    return _text(row, column) if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False)


def _item(row: Row, roles: Roles, options: tuple[str, ...], extras: dict[str, str]) -> Item:
    if broken := FORMULA_ERRORS.intersection(options):
        raise RowError(f"an option holds the formula error {min(broken)}; recalculate the workbook and save it")
    hidden = roles.used | set(extras.values())
    return Item(
        item_id=_identifier(row, roles.id),
        cluster_id=_identifier(row, roles.cluster),
        question=_text(row, roles.question, required=True),
        answer=_text(row, roles.answer, required=True),
        options=options,
        row=row.line,
        metadata={
            fold_key(name): cell for name, cell in sorted(row.cells.items()) if name not in hidden and cell != ""
        },
        context={name: _shown(row, column) for name, column in extras.items()},
    )
