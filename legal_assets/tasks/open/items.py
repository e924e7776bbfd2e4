"""A definition and its tables to the task's items, with a named problem for each row that cannot be one."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from functools import partial
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError, Problem
from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import Corpus, Document, Item
from legal_assets.documents import Attachments, file_names
from legal_assets.documents.attachments import base_name
from legal_assets.files.tables import Row, Table
from legal_assets.scoring.judging.rubrics import RubricError, read_rubric
from legal_assets.tasks.base import ItemSet
from legal_assets.tasks.custom.clusters import clustered, shared_texts
from legal_assets.tasks.custom.definition import Definition
from legal_assets.tasks.custom.doubts import report_unshown
from legal_assets.tasks.custom.options import RowError
from legal_assets.tasks.custom.turns import MESSAGES
from legal_assets.tasks.open import formats
from legal_assets.tasks.open.authorities.list_files import index_name
from legal_assets.tasks.open.columns import Roles, corpus_of, find_roles, is_header, is_oab, is_prbench
from legal_assets.tasks.open.formats import Question
from legal_assets.tasks.open.sources import HAS_CORPUS
from legal_assets.tasks.open.task import facts_of
from legal_assets.tasks.retrieval.corpus import read_corpus
from legal_assets.tasks.retrieval.sheets import PassageError, gold_passages
from legal_assets.tasks.retrieval.task import PASSAGES

_OTHER_KINDS_KEYS = ("answer_format", "option_separator", "labels", "prompt", "examples", "fewshot", "metric")
_LIST_SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx", ".docx", ".md")
_MOST_PROBLEMS_SHOWN = 20


def open_table(definition: Definition, path: Path) -> Table:
    return definition.table(path, partial(is_header, definition))


def attached_files(definition: Definition, table: Table) -> Iterator[Path]:
    """Those that can be found. Reading the items names the others."""
    attachments = _attachments(definition, table.path)
    for name in _attached_names(definition, table):
        with suppress(InputError):
            yield attachments.find(name)


def _attached_names(definition: Definition, table: Table) -> list[str]:
    if is_oab(table.columns) or is_prbench(table.columns) or not (column := find_roles(definition, table).attachments):
        return []
    return list(dict.fromkeys(name for row in table.rows for name in file_names(row.cells[column])))


def authorities_file(definition: Definition) -> Path | None:
    if named := definition.settings.authorities:
        return definition.path.parent / Path(named).expanduser()
    stems = (f"{definition.path.stem}.authorities", "authorities", "Authorities")
    paths = (definition.path.with_name(stem + suffix) for stem in stems for suffix in _LIST_SUFFIXES)
    return next(filter(Path.is_file, paths), None)


def read_items(definition: Definition, paths: Sequence[Path]) -> ItemSet:
    if misplaced := next((key for key in _OTHER_KINDS_KEYS if getattr(definition.settings, key) is not None), None):
        advice = "; use `instruction`, or run with --prompt" if misplaced == "prompt" else ""
        raise definition.error(f"`{misplaced}` is not for a task of kind open{advice}", misplaced)
    found = ItemSet(settings=definition.settings.model_dump(include={"instruction", "max_tokens"}, exclude_none=True))
    tables = [open_table(definition, path) for path in paths]
    place = corpus_of(definition, [name for table in tables for name in table.columns])
    if place:
        found.corpus, found.settings[HAS_CORPUS] = read_corpus(place), True
    shared = [texts for table in tables for texts in _add_table(definition, table, found, place)]
    found.items = clustered(_identified(found.items, found.problems), shared, found.problems)
    if listed := authorities_file(definition):
        from legal_assets.tasks.open.authorities.lists import build_index

        name = found.settings["authority_index"] = index_name(listed)
        found.indexes[name] = partial(build_index, listed)
    return found


def _attachments(definition: Definition, table: Path) -> Attachments:
    named = definition.settings.documents
    return Attachments((definition.path.parent / Path(named).expanduser()).resolve() if named else table.parent)


def _reader(definition: Definition, table: Table, found: ItemSet) -> Callable[[Row], Iterator[Question]]:
    if is_oab(table.columns):
        return partial(formats.oab_questions, formats.oab_marking_tables(formats.oab_guidelines_file(table.path)))
    if is_prbench(table.columns):
        return formats.prbench_questions
    roles = find_roles(definition, table)
    shown = [roles.question, roles.messages, roles.instruction, *roles.context, roles.attachments]
    used = [roles.reference, roles.rubric, roles.authorities, roles.id, roles.cluster]
    used += [roles.gold_passages, roles.gold_document]
    report_unshown(definition, found, table, shown, used, roles.context)
    return partial(formats.plain_questions, roles)


def _add_table(definition: Definition, table: Table, found: ItemSet, place: Path | None) -> list[frozenset[str]]:
    """Returns what each added item may share with others."""
    if not table.rows and not table.problems:
        raise InputError(table.path, "has no rows below its header")
    questions, attachments = _reader(definition, table, found), _attachments(definition, table.path)
    attachments.read(_attached_names(definition, table))
    is_plain = not (is_oab(table.columns) or is_prbench(table.columns))
    roles = find_roles(definition, table) if is_plain else None
    errors, shared, corpus = [], [], Corpus(tuple(found.corpus))
    # A file of the corpus that a row attaches is one document, under its name in the corpus.
    in_corpus = {place.joinpath(each.name).resolve(): each for each in found.corpus} if place and place.is_dir() else {}

    def attached(name: str) -> Document:
        return in_corpus.get(attachments.find(name).resolve()) or attachments.document(name)

    for row in table.rows:
        try:
            made = [_item(question, attached) for question in questions(row)]
            made = [_with_gold_passages(item, roles, row, corpus) for item in made] if roles else made
        except RubricError as error:
            errors.append(f"{row.place}: the rubric {error}")
        except InputError as error:
            errors.append(f"{row.place}: the attachment {error.problem.path} {error.problem.cause}")
        except (RowError, PassageError) as error:
            errors.append(f"{row.place}: {error}")
        else:
            found.items += [replace(item, source=str(table.path), row=row.line) for item in made]
            passages = [str(row.cells[name]) for name in roles.context] if roles else []
            for item in made:
                documents = [document.text for document in item.documents]
                documents += [passage[0].document for passage in item.context.get(PASSAGES, ())]
                shared.append(shared_texts(definition, row, roles.cluster if roles else None, passages, documents))
    more = [f"and {len(errors) - _MOST_PROBLEMS_SHOWN} more rows"] if len(errors) > _MOST_PROBLEMS_SHOWN else []
    found.problems += table.problems + [Problem(str(table.path), each) for each in errors[:_MOST_PROBLEMS_SHOWN] + more]
    return shared


def _with_gold_passages(item: Item, roles: Roles, row: Row, corpus: Corpus) -> Item:
    cell, names = (row.cells[column] if column else "" for column in (roles.gold_passages, roles.gold_document))
    passages = gold_passages(cell, file_names(names), corpus, item.documents)
    return replace(item, context={**item.context, PASSAGES: passages}) if passages else item


def _item(question: Question, attached: Callable[[str], Document]) -> Item:
    criteria = read_rubric(question.rubric)
    if not question.text:
        raise RowError("the question is empty")
    if not (question.reference or criteria or question.has_no_answer):
        raise RowError("has neither a reference nor a rubric; if the question has no answer, write NO ANSWER")
    if criteria and question.has_no_answer:
        raise RowError("has no answer, so a reply is graded only on whether it says so; leave its rubric empty")
    context: dict[str, Any] = {
        "instruction": question.instruction,
        "context": question.context,
        MESSAGES: question.turns,
        "no_answer": question.has_no_answer,
        "attachments": list(map(base_name, question.attachments)),
        "rubric": [astuple(replace(each, scale="share") if question.partial_credit else each) for each in criteria],
        "authorities": question.authorities,
        "weight": None if question.weight == 1 else question.weight,
    }
    return Item(
        question.id,
        question.cluster,
        question.text,
        question.reference,
        metadata=question.metadata,
        context={name: value for name, value in context.items() if value},
        documents=tuple(map(attached, question.attachments)),
    )


def _identified(items: list[Item], problems: list[Problem]) -> list[Item]:
    """A row with no id gets one from what it asks, so that it keeps it when its rubric or a document is edited."""
    repeated = next(
        (name for name, count in Counter(item.item_id for item in items).items() if name and count > 1), None
    )
    if repeated:
        cause = f"two rows have the id {repeated!r}, so ids are made from the rows' content"
        problems.append(Problem(next(item.source for item in items if item.item_id == repeated), cause, warning=True))
    named, seen = [], Counter[str]()
    for item in items:
        content = fingerprint(item.question, facts_of(item) or None, item.context.get("attachments", []))[:12]
        seen[content] += 1
        made = content if seen[content] == 1 else f"{content}-{seen[content]}"
        item_id = made if repeated else item.item_id or made
        named.append(replace(item, item_id=item_id, cluster_id=item.cluster_id or item_id))
    return named
