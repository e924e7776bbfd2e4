"""CUAD as SQuAD 2 JSON, which has the contracts' texts and the marked spans, but no normal forms."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, ValidationError

from legal_assets.core.errors import InputError
from legal_assets.core.records import Document, Item
from legal_assets.core.regexes import lazy_regex
from legal_assets.files.candidate import Candidate
from legal_assets.files.json_files import read_json
from legal_assets.files.text import read_bytes
from legal_assets.scoring.values import ValueType
from legal_assets.tasks.base import ItemSet
from legal_assets.tasks.fields.cells import Field, cell_item

# The first question may come after its contract's text.
_SEARCHED_BYTES = 2**21
_CUAD_ID = lazy_regex(rb'"id"\s*:\s*"[^"]*__(?:Document Name|Parties|Agreement Date|Governing Law)(?:_\d+)?"')


class _Answer(BaseModel):
    text: str


class _Question(BaseModel):
    id: str
    question: str = ""
    answers: list[_Answer]


class _Paragraph(BaseModel):
    context: str
    qas: list[_Question]


class _Contract(BaseModel):
    paragraphs: list[_Paragraph]


class _File(BaseModel):
    data: list[_Contract]


def is_squad_cuad(candidate: Candidate) -> bool:
    if not (candidate.opens_object and b'"paragraphs"' in candidate.head.replace(b"\0", b"")):
        return False
    return bool(_CUAD_ID.search(read_bytes(candidate.path, _SEARCHED_BYTES).replace(b"\0", b"")))


def read_squad(path: Path) -> ItemSet:
    try:
        file = _File.model_validate(read_json(path))
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(path, f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}") from error
    items = [item for contract in file.data for paragraph in contract.paragraphs for item in _items(path, paragraph)]
    if len({item.item_id for item in items}) < len(items):
        raise InputError(path, "has two contracts with one title")
    return ItemSet(
        items, settings={"columns": [*map(list, {item.metadata["field"]: "clause" for item in items}.items())]}
    )


def _items(path: Path, paragraph: _Paragraph) -> Iterator[Item]:
    # The training file asks each span as a question of its own, with a number after the id.
    by_id: dict[str, list[_Question]] = {}
    for question in paragraph.qas:
        if "__" not in question.id:
            raise InputError(path, f"the id {question.id!r} is not TITLE__Category")
        by_id.setdefault(re.sub(r"(?<!_)_\d+$", "", question.id), []).append(question)
    documents: dict[str, Document] = {}
    for item_id, questions in by_id.items():
        title, _, category = item_id.rpartition("__")
        field = Field(category, ValueType.CLAUSE, questions[0].question.partition("Details:")[2].strip())
        spans = [answer.text for question in questions for answer in question.answers]
        document = documents.setdefault(title, Document(title, paragraph.context))
        yield replace(cell_item(title, [document], field, "\n\n".join(spans), spans), item_id=item_id, source=str(path))
