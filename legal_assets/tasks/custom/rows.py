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
from legal_assets.tasks.custom.answers import AmbiguousAnswerError, Given, marks_of, right_options, written_answer
from legal_assets.tasks.custom.clusters import shared_texts
from legal_assets.tasks.custom.columns import Roles, is_published_layout
from legal_assets.tasks.custom.definition import Definition
from legal_assets.tasks.custom.options import RowError, common_separator, marked_options, row_options
from legal_assets.tasks.custom.stems import split_question
from legal_assets.tasks.custom.turns import MESSAGES, conversation_of

_LIKELY_LETTERS = frozenset("ABCDEFGHIJ")


@dataclass(frozen=True, slots=True)
class Entry:
    """An item, and where its row stands."""

    item: Item
    place: str
    is_example: bool = False
    # The places of the right options, once they are known.
    right: tuple[int, ...] = ()
    # The passages and the names of documents that other rows may share.
    texts: frozenset[str] = frozenset()

    def problem(self, cause: str, *, warning: bool = False) -> Problem:
        return Problem(self.item.source, f"{self.place}: {cause}", warning)


@dataclass
class Entries:
    kept: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    # True where a column that the questions may need is in no prompt.
    in_doubt: bool = False
    context_columns: tuple[str, ...] = ()

    def add_table(
        self, definition: Definition, table: Table, roles: Roles, shown: Mapping[str, str], *, examples: bool = False
    ) -> None:
        """`shown` gives the further columns that the prompt needs, by placeholder."""
        given = definition.settings.option_separator
        separator = given or common_separator([row.cells[name] for row in table.rows for name in roles.options[:1]])
        several_sheets = len({row.sheet for row in table.rows}) > 1
        if lacking := [column for column in shown.values() if not find_key(table.columns, column)]:
            raise InputError(table.path, f"has no column {lacking[0]!r}, which the prompt shows")
        extras = {name: find_key(table.columns, column) for name, column in shown.items()}
        named = (column for column in extras.values() if column and not find_key([column], "instruction"))
        passages = [*roles.context, *named]
        extras |= {"instruction": roles.instruction}
        skips_unanswered = _skips_unanswered(definition, table, roles)
        self.problems += table.problems
        self.context_columns = self.context_columns if examples else roles.context
        for row in table.rows:
            try:
                cells = [row.cells[name] for name in roles.options]
                options = row_options(cells, separator, separator_given=bool(given)) if cells else ()
                right = (marked_options(cells[0]) or ()) if roles.answer is None else ()
                if not right and not (roles.answer and row.cells[roles.answer]):
                    raise _UnansweredError(
                        f"{roles.answer!r} is empty" if roles.answer else "no option is marked right"
                    )
                item = _item(row, roles, options, {name: column for name, column in extras.items() if column})
            except RowError as error:
                skipped = isinstance(error, _UnansweredError) and skips_unanswered
                advice = f", or {definition.advice(error.setting)}" if error.setting else ""
                cause = f"{error.args[0]}, so the row is skipped" if skipped else f"{error}{advice}"
                self.problems.append(Problem(str(table.path), f"{row.place}: {cause}", warning=skipped))
                continue
            metadata = {"sheet": row.sheet, **item.metadata} if several_sheets else item.metadata
            item = replace(item, source=str(table.path), metadata=metadata)
            texts = shared_texts(definition, row, roles.cluster, (_shown(row, column) for column in passages))
            self.kept.append(Entry(item, row.place, examples, right, texts))

    def take_options_from_questions(self, definition: Definition) -> None:
        """Where most questions list their own options and are answered by letters, makes them choice questions."""
        # With one bare letter each and nothing else to show, such questions are asked as they stand, as labels.
        as_labels = all(len(each.item.answer) == 1 and "instruction" not in each.item.context for each in self.kept)
        keys = [{mark.upper() for mark in marks_of(entry.item.answer[:100])} for entry in self.kept]
        if (as_labels and not definition.settings.kind) or not _most([key <= _LIKELY_LETTERS for key in keys]):
            return
        parts = [split_question(entry.item.question) for entry in self.kept]
        if not _most([bool(options) for _, options in parts]):
            return
        entries, self.kept = self.kept, []
        for entry, (stem, options) in zip(entries, parts, strict=True):
            if options:
                self.kept.append(replace(entry, item=replace(entry.item, question=stem, options=tuple(options))))
            else:
                self.problems.append(entry.problem("the question lists no options; write them as `A: ... B: ...`"))

    def letter_answers(self, definition: Definition) -> None:
        """Turns each answer into its options' letters. All rows are judged together, and so settle the format."""
        unsettled = [each for each in self.kept if not each.right]
        rows = [Given(each.item.answer, each.item.options, letters(each.item)) for each in unsettled]
        try:
            found = iter(right_options(rows, definition.settings.answer_format))
        except AmbiguousAnswerError as error:
            entry, given = unsettled[error.row], rows[error.row]
            meanings = " or ".join(f"option {given.letters[index]} ({name})" for name, index in error.meanings.items())
            advice = definition.advice(" or ".join(f"`answer_format: {name}`" for name in error.meanings))
            cause = f"{entry.place}: the answer {given.answer!r} could mean {meanings}; {advice}"
            raise InputError(entry.item.source, cause) from error
        entries, self.kept = self.kept, []
        for entry in entries:
            right = entry.right or next(found)
            if not right:
                self.problems.append(entry.problem(f"the answer {entry.item.answer[:80]!r} names no option"))
            elif len(right) > 1 and definition.settings.kind == "choice":
                advice = definition.advice("`kind: multi`")
                self.problems.append(entry.problem(f"has several right options; leave one, or {advice}"))
            else:
                answer = written_answer(right, len(entry.item.options))
                self.kept.append(replace(entry, item=replace(entry.item, answer=answer), right=right))


def _skips_unanswered(definition: Definition, table: Table, roles: Roles) -> bool:
    """A user can fill in a row of their own, but not one of a published file."""
    if "unanswered" in definition.settings.model_fields_set or not is_published_layout(table):
        return definition.settings.unanswered == "skip"
    return _most([bool(roles.answer and row.cells[roles.answer]) for row in table.rows])


def _most(verdicts: list[bool]) -> bool:
    return 2 * sum(verdicts) > len(verdicts)


class _UnansweredError(RowError):
    def __init__(self, cause: str) -> None:
        super().__init__(cause, "`unanswered: skip`")

    def __str__(self) -> str:
        return f"{self.args[0]}; give the answer"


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


def _context(row: Row, columns: tuple[str, ...]) -> str:
    """Of several columns, each is shown under its name, unless that name only says that it is the context."""
    if len(columns) == 1:
        return _shown(row, columns[0])
    texts = {name: text for name in columns if (text := _shown(row, name))}
    return "\n\n".join(
        text if find_key([name], "context", "passage") else f"{fold_key(name).replace('_', ' ').capitalize()}: {text}"
        for name, text in texts.items()
    )


def _answer(row: Row, column: str | None, options: tuple[str, ...]) -> str:
    if column is None:
        return ""
    if isinstance(cell := row.cells[column], list) and len(cell) > 1 and all(isinstance(each, str) for each in cell):
        if options:
            return json.dumps(cell, ensure_ascii=False)
        if all(len(each) == 1 for each in cell):
            return ", ".join(cell)
    return _text(row, column, required=True)


def _item(row: Row, roles: Roles, options: tuple[str, ...], extras: dict[str, str]) -> Item:
    if broken := FORMULA_ERRORS.intersection(options):
        raise RowError(f"an option holds the formula error {min(broken)}; recalculate the workbook and save it")
    asked, turns = conversation_of(row.cells[roles.question], row.cells[roles.messages]) if roles.messages else ("", [])
    row = replace(row, cells=row.cells | {roles.question: asked}) if asked else row
    hidden = roles.used | set(extras.values())
    return Item(
        item_id=_identifier(row, roles.id),
        cluster_id=_identifier(row, roles.cluster),
        question=_text(row, roles.question, required=True),
        answer=_answer(row, roles.answer, options),
        options=options,
        row=row.line,
        metadata={
            fold_key(name): cell for name, cell in sorted(row.cells.items()) if name not in hidden and cell != ""
        },
        context={name: _shown(row, column) for name, column in extras.items()}
        | ({"context": _context(row, roles.context)} if roles.context else {})
        | ({MESSAGES: json.dumps(turns, ensure_ascii=False)} if turns else {}),
    )
