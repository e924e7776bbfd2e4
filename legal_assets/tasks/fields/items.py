"""Review tables to items, one for each cell, with a named problem for each cell that cannot be one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from legal_assets.core.errors import InputError, Problem
from legal_assets.core.records import Document, Item
from legal_assets.core.regexes import lazy_regex
from legal_assets.documents import names_files, read_documents
from legal_assets.documents.review_tables import FieldColumns, document_columns, is_review_header, texts_in
from legal_assets.files.keys import find_key, has_keys
from legal_assets.files.tables import Row, Table
from legal_assets.files.workbooks import FORMULA_ERRORS
from legal_assets.scoring.values import UnreadableError, ValueType, read_value
from legal_assets.scoring.values.clauses import is_summary, separate_clauses
from legal_assets.tasks.base import ItemSet
from legal_assets.tasks.custom.definition import Definition
from legal_assets.tasks.fields.cells import IS_SUMMARY, Field, cell_item
from legal_assets.tasks.fields.columns import as_typed, cell_value, read_fields
from legal_assets.tasks.fields.contracts import ContractFiles
from legal_assets.tasks.fields.outcomes import clauses_in, only_says_yes

_OTHER_KINDS_KEYS = ("answer_format", "option_separator", "labels", "prompt", "examples", "fewshot", "metric")
_MOST_PROBLEMS_SHOWN = 20
_SUMS_UP = lazy_regex(r"(?i)(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|average)\W*")
_UNDECIDED = lazy_regex(r"(?i)\?+|\[?(?:tb[acd]|to be (?:confirmed|checked))\W*")


@dataclass
class ReviewTable:
    definition: Definition
    table: Table
    files: ContractFiles
    # True for published data, which its users cannot correct: a cell that is not of its type is compared as text.
    is_published: bool = False

    @classmethod
    def open(cls, definition: Definition, path: Path) -> "ReviewTable":
        named = definition.settings.documents
        folder = (definition.path.parent / Path(named).expanduser()).resolve() if named else path.parent
        return cls(definition, definition.table(path, header_test(definition)), ContractFiles(folder))

    @cached_property
    def document_column(self) -> str:
        columns = self.table.columns
        if has_contracts_across(columns):
            cause = "has a column for each contract; transpose it, so that each contract has a row"
            raise InputError(self.table.path, cause)
        if named := self.definition.settings.columns.document:
            if found := find_key(columns, named):
                return found
            cause = f"{self.table.path.name} has no column {named!r}; its columns are {', '.join(columns)}"
            raise self.definition.error(cause, "columns", "document")
        if candidates := document_columns(self.table):
            return max(candidates, key=lambda name: len(self.paths_in(name)))
        advice = self.definition.column_advice(document="NAME")
        raise InputError(self.table.path, f"has no column that names the contracts' files; {advice}")

    def paths_in(self, column: str) -> dict[str, Path]:
        """By name, the files that can be found. Reading the items names the others."""
        paths: dict[str, Path] = {}
        for row in self.table.rows:
            with suppress(InputError):
                paths |= self.files.find(cell) if (cell := cell_value(row, column)) else {}
        return paths


def has_contracts_across(header: Sequence[str]) -> bool:
    return len(header) > 2 and names_files(header[1:])


def header_test(definition: Definition) -> Callable[[Sequence[str]], bool]:
    named, fields = definition.settings.columns.document, definition.settings.fields
    if named or fields:
        return lambda names: len(names) > 1 and has_keys(names, *([named] if named else fields or ()))
    return is_review_header


def read_items(reviews: Sequence[ReviewTable]) -> ItemSet:
    definition = reviews[0].definition
    if misplaced := next((key for key in _OTHER_KINDS_KEYS if getattr(definition.settings, key) is not None), None):
        raise definition.error(f"`{misplaced}` is not for a task of kind fields", misplaced)
    found = ItemSet(settings=definition.settings.model_dump(include={"instruction", "max_tokens"}, exclude_none=True))
    described: dict[str, str] = {}
    places: dict[object, str] = {}
    for review in reviews:
        if not review.table.rows:
            raise InputError(review.table.path, "has no rows below its header")
        fields = read_fields(review.definition, review.table, review.document_column)
        used = {review.document_column, *(name for columns in fields.values() for name in columns)}
        described |= {field.name: _description(field) for field in fields}
        described |= {name: "not asked" for name in review.table.columns if name not in used}
        problems = sorted(_add_rows(review, fields, found.items, places), key=lambda each: each.warning)
        more = len(problems) - _MOST_PROBLEMS_SHOWN
        if more > 0:
            all_warn = all(each.warning for each in problems)
            problems[-more:] = [Problem(str(review.table.path), f"and {more} more rows or cells", all_warn)]
        found.problems += [*review.table.problems, *problems]
    # A list, as the order of a mapping is not stored.
    found.settings["columns"] = [*map(list, described.items())]
    return found


def _description(field: Field) -> str:
    order = field.date_order.replace("_", " ") if field.date_order and field.type is ValueType.DATE else ""
    ticks = "an empty cell means no" if field.no_is_absent else ""
    return ", ".join(filter(None, (field.type.value, order, field.unit and f"in {field.unit}", ticks)))


def _add_rows(
    review: ReviewTable, fields: Mapping[Field, FieldColumns], items: list[Item], places: dict[object, str]
) -> Iterator[Problem]:
    """`places` says where each contract was first seen."""
    path, column = str(review.table.path), review.document_column
    read = read_documents(review.paths_in(column))
    for row in review.table.rows:
        if not (contract := cell_value(row, column)):
            yield Problem(path, f"{row.place}: names no contract in the column {column!r}")
            continue
        try:
            files = review.files.find(contract)
            documents = [_document(read[name]) for name in files]
        except InputError as error:
            if _SUMS_UP.fullmatch(contract):
                continue
            yield Problem(path, f"{row.place}: the contract {error.problem.path} {error.problem.cause}")
            continue
        keys = [frozenset(files.values()), cell_item(contract, (), next(iter(fields)), "").item_id]
        if earlier := next(filter(None, map(places.get, keys)), None):
            yield Problem(path, f"{row.place}: {contract} is in {earlier} too; give each contract one row and name")
            continue
        places |= dict.fromkeys(keys, row.place)
        for field, columns in fields.items():
            value, passages = _cell(row, field, columns)
            cell = f"{row.place}, column {columns.value!r}: {value[:60]!r}"
            if cause := _fault(field, value):
                said = f"{cell} {cause}"
                if not review.is_published:
                    advice = review.definition.advice(f"another type under `fields:`, such as `{field.name}: text`,")
                    other_type = f", or {advice}" if cause.startswith("cannot be read") else ""
                    yield Problem(path, f"{said}; correct the cell{other_type}")
                    continue
                yield Problem(path, f"{said}, so it is compared as text", warning=True)
            notes: dict[str, object] = {"compared_as": ValueType.TEXT.value} if cause else {}
            if field.type is ValueType.CLAUSE and value and not (review.is_published or only_says_yes(value)):
                passages = separate_clauses(passages, documents)
                if all(is_summary(each, documents) for each in passages):
                    notes[IS_SUMMARY] = True
                    yield Problem(path, f"{cell} is not in the contract, so it counts as a summary", warning=True)
            item = cell_item(contract, documents, field, value, passages)
            items.append(replace(item, context={**item.context, **notes}, source=path, row=row.line))


def _document(read: Document | InputError) -> Document:
    if isinstance(read, InputError):
        raise read
    return read


def _cell(row: Row, field: Field, columns: FieldColumns) -> tuple[str, list[str]]:
    """The value and the marked passages. A clause is its own passage."""
    passages = texts_in(row.cells[columns.passage]) if columns.passage else []
    if field.type is not ValueType.CLAUSE:
        return as_typed(field.type, cell_value(row, columns.value)), passages
    clauses = clauses_in(texts_in(row.cells[columns.value]), passages)
    return "\n\n".join(clauses), clauses


def _fault(field: Field, value: str) -> str | None:
    if value in FORMULA_ERRORS:
        return "is a formula's error"
    if _UNDECIDED.fullmatch(value):
        return "leaves the answer open"
    try:
        if field.type is not ValueType.CLAUSE:
            read_value(field.type, value, field.notation)
    except UnreadableError as error:
        return f"cannot be read as the type {field.type}" + (f" ({error})" if str(error) else "")
    return None
