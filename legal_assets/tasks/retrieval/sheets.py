"""A user's own table with the passages that should be found. Open questions take theirs from here too."""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError, NearMissError, Problem
from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import Corpus, Document, Item
from legal_assets.documents import Attachments, file_names
from legal_assets.files.keys import find_key, fold_key
from legal_assets.files.tables import Row, Table
from legal_assets.scoring.quotes import QuoteStatus
from legal_assets.scoring.sources import Passage, Span, likely_holders, places_of
from legal_assets.tasks.base import ItemSet
from legal_assets.tasks.custom.clusters import clustered
from legal_assets.tasks.custom.definition import Definition
from legal_assets.tasks.retrieval.corpus import beside, corpus_files, read_corpus
from legal_assets.tasks.retrieval.task import GRADED, PASSAGES, ranking_settings

_QUESTION = ("question", "query", "question_text", "frage", "问题")
_KINDS = ("gold", "relevant", "expected")
GOLD_PASSAGES = (*(f"{kind}_passage{s}" for kind in _KINDS for s in ("s", "")), "passages")
GOLD_DOCUMENT = tuple(f"{kind}_document{s}" for kind in _KINDS for s in ("s", ""))
_DOCUMENT = ("document", "documents", "contract", "file", "file_name", "attachments", "attachment")
# A table with one of these asks for answers, and is not a retrieval task.
ANSWERS = ("answer", "reference", "model_answer", "ideal_answer", "musterlösung", "参考答案")
_MOST_PROBLEMS_SHOWN = 20


class PassageError(ValueError):
    """Why a row's passages cannot be placed."""


def corpus_place(definition: Definition) -> Path | None:
    if named := definition.settings.corpus:
        place = (definition.path.parent / Path(named).expanduser()).resolve()
        if not place.exists():
            raise definition.error(f"there is no file or folder {place}", "corpus")
        return place
    return beside(definition.path.parent, "corpus")


def gold_passages(cell: Any, names: Sequence[str], corpus: Corpus, attached: Sequence[Document] = ()) -> list[Passage]:
    """A row with only `names` wants those documents whole."""
    named = [_document(name, corpus, attached) for name in names]
    if not (texts := _texts(cell)):
        return [[_whole(each)] for each in named]
    passages = []
    for text in texts:
        try:
            passages.append(_placed(text, named or attached or corpus.documents))
        except PassageError as error:
            # A line break may part two passages, or only two lines of one.
            lines = [line for line in text.splitlines() if line.strip()]
            try:
                passages += [_placed(line, named or attached or corpus.documents) for line in lines]
            except PassageError:
                raise error from None
    return passages


def _document(name: str, corpus: Corpus, attached: Sequence[Document]) -> Document:
    if len(named := Corpus(tuple(attached)).named(name) or corpus.named(name)) != 1:
        raise PassageError(f"the corpus has {len(named) or 'no'} documents named {name!r}")
    return named[0]


def _whole(document: Document) -> Span:
    if not document.text:
        raise PassageError(f"{document.name!r} is empty")
    return Span(document.name, 0, len(document.text))


def _texts(cell: Any) -> list[str]:
    if isinstance(cell, str) and re.match(r"""\[\s*["'\]]""", cell):
        for parse in (ast.literal_eval, json.loads):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError):
                parsed = parse(cell)
                break
        else:
            parsed = cell
        cell = parsed
    parts = cell if isinstance(cell, list) else re.split(r"\n\s*\n", cell) if isinstance(cell, str) else [cell]
    if not all(isinstance(each, str) for each in parts):
        raise PassageError("a passage must be text")
    return [piece.strip() for part in parts for piece in part.split("<omitted>") if piece.strip()]


def _placed(text: str, documents: Sequence[Document]) -> Passage:
    places = [places_of(text, each) for each in likely_holders(text, documents)]
    found = [spans for lookup, spans in places if lookup.status is QuoteStatus.FOUND]
    if len(found) == 1:
        return found[0]
    if found:
        cause = f"is in both {found[0][0].document!r} and {found[1][0].document!r}; name one in a column gold_document"
    elif near := next((lookup for lookup, _ in places if lookup.document), None):
        quoted, original = near.differences[0]
        cause = f"has {quoted[:60]!r} where {near.document and near.document.name!r} has {original[:60]!r}"
    else:
        cause = f"is not in {documents[0].name!r}" if len(documents) == 1 else "is in no document"
    raise PassageError(f"the passage {text[:60]!r} {cause}")


def is_header(definition: Definition, names: Sequence[str]) -> bool:
    return bool(_question(definition, names) and (_passages(definition, names) or find_key(names, *GOLD_DOCUMENT)))


def _question(definition: Definition, names: Sequence[str]) -> str | None:
    given = definition.settings.columns.question
    return find_key(names, *([given] if given else _QUESTION))


def _passages(definition: Definition, names: Sequence[str]) -> str | None:
    given = definition.settings.columns.passages
    return find_key(names, *([given] if given else (*GOLD_PASSAGES, "passage(s)", "passage")))


def _names_column(definition: Definition, names: Sequence[str]) -> str | None:
    return find_key(names, *filter(None, [definition.settings.columns.document]), *GOLD_DOCUMENT, *_DOCUMENT)


def _table(definition: Definition, path: Path) -> Table:
    table = definition.table(path, partial(is_header, definition))
    if not is_header(definition, table.columns):
        advice = definition.column_advice(question="NAME", passages="NAME")
        raise InputError(path, f"has no question and passages columns among {', '.join(table.columns)}; {advice}")
    return table


def _named_files(definition: Definition, table: Table) -> tuple[Attachments, list[str]]:
    """Without a corpus, the files that the rows name are the corpus."""
    if not (column := _names_column(definition, table.columns)):
        advice = f"put its documents in a folder `corpus` beside it, or {definition.advice('`corpus: FOLDER`')}"
        raise (InputError if definition.task_file else NearMissError)(
            table.path, f"lists passages, but has no corpus; {advice}"
        )
    folder = (definition.path.parent / Path(definition.settings.documents or ".").expanduser()).resolve()
    return Attachments(folder), list(
        dict.fromkeys(name for row in table.rows for name in file_names(row.cells[column]))
    )


def needed_files(definition: Definition, paths: Sequence[Path]) -> Iterator[Path]:
    if place := corpus_place(definition):
        yield from corpus_files(place)
        return
    for path in paths:
        attachments, names = _named_files(definition, _table(definition, path))
        for name in names:
            # Reading the items names those that are missing.
            with suppress(InputError):
                yield attachments.find(name)


def _documents(definition: Definition, tables: Sequence[Table]) -> list[Document]:
    if place := corpus_place(definition):
        return read_corpus(place)
    documents: dict[Path, Document] = {}
    for table in tables:
        attachments, names = _named_files(definition, table)
        attachments.read(names)
        for name in names:
            documents.setdefault(attachments.find(name), attachments.document(name))
    return sorted(documents.values(), key=lambda each: each.name)


def read_sheets(definition: Definition, paths: Sequence[Path]) -> ItemSet:
    tables = [_table(definition, path) for path in paths]
    found = ItemSet(corpus=_documents(definition, tables))
    corpus, ids = Corpus(tuple(found.corpus)), Counter[str]()
    for table in tables:
        faults = []
        for row in table.rows:
            try:
                item = _item(definition, table, row, corpus)
            except PassageError as error:
                faults.append(f"{row.place}: {error}")
                continue
            ids[item.item_id] += 1
            if ids[item.item_id] > 1:
                faults.append(f"{row.place}: repeats the id or the question of an earlier row; join the two")
            else:
                found.items.append(item)
        more = [f"and {len(faults) - _MOST_PROBLEMS_SHOWN} more rows"] * (len(faults) > _MOST_PROBLEMS_SHOWN)
        found.problems += table.problems
        found.problems += [Problem(str(table.path), cause) for cause in faults[:_MOST_PROBLEMS_SHOWN] + more]
    if graded := [item.context[GRADED] for item in found.items if GRADED in item.context]:
        if len(graded) < len(found.items):
            raise definition.error("some of its tables list passages and others only documents; make them two tasks")
        found.settings = ranking_settings(graded)
    else:
        documents = [{passage[0].document for passage in item.context[PASSAGES]} for item in found.items]
        is_chosen = definition.settings.columns.cluster or any(item.cluster_id != item.item_id for item in found.items)
        found.items = found.items if is_chosen else clustered(found.items, documents, found.problems)
    return found


def _item(definition: Definition, table: Table, row: Row, corpus: Corpus) -> Item:
    given = definition.settings.columns
    used = (
        _question(definition, table.columns),
        _passages(definition, table.columns),
        _names_column(definition, table.columns),
        find_key(table.columns, *([given.id] if given.id else ("id", "item_id", "question_id", "query_id"))),
        find_key(table.columns, *([given.cluster] if given.cluster else ("cluster", "cluster_id"))),
    )
    question, cell, named, item_id, cluster = (row.cells[column] if column else "" for column in used)
    if not (question and isinstance(question, str)):
        raise PassageError("the question is empty")
    if not (passages := gold_passages(cell, file_names(named), corpus)) or (used[1] and not _texts(cell)):
        raise PassageError("lists nothing that should be found")
    spans = [passage[0] for passage in passages]
    context: dict[str, Any]
    if used[1]:
        answer, context = "\n\n".join(_texts(cell)), {PASSAGES: passages}
    else:
        answer, context = ", ".join(each.document for each in spans), {GRADED: {each.document: 1 for each in spans}}
    item_id = str(item_id) or fingerprint(question)[:12]
    metadata = {fold_key(name): value for name, value in sorted(row.cells.items()) if name not in used and value != ""}
    return Item(
        item_id,
        str(cluster) or item_id,
        question,
        answer,
        source=str(table.path),
        metadata=metadata,
        context=context,
        row=row.line,
    )
