"""The layout of a review table: a row for each contract, a column for each field, and perhaps one for its passage."""

import ast
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from legal_assets.core.regexes import lazy_regex
from legal_assets.documents.attachments import names_files
from legal_assets.documents.formats import DOCUMENT_SUFFIXES
from legal_assets.files.keys import find_key, fold_key
from legal_assets.files.tables import Table

_DOCUMENT = lazy_regex(
    r"(?:source_?|contract_?)?(?:contract|document|doc|agreement|lease|nda|file|pdf|source|vertrag|dokument|datei)s?"
    r"(?:_?(?:name|file|path|title|id|ref|reference))*"
)
_ANSWER = lazy_regex(r"(?i)\s*-\s*answer$")
_PASSAGE = lazy_regex(r"(?i)[\s_:(–-]+(?:passage|quote|quotation|source|citation|evidence|excerpt|extract)s?\)?$")
_SUFFIX = lazy_regex(rf"(?i)\.(?:{'|'.join(suffix[1:] for suffix in DOCUMENT_SUFFIXES)})\W*$")


class FieldColumns(NamedTuple):
    value: str
    passage: str | None = None


def is_review_header(names: Sequence[str]) -> bool:
    return len(names) > 1 and bool(_named_like_documents(names))


def document_columns(table: Table) -> list[str]:
    """The columns that may name the contracts, the likeliest first."""
    with_files = [name for name in table.columns if names_files([row.cells[name] for row in table.rows])]
    return list(dict.fromkeys([*with_files, *_named_like_documents(table.columns)]))


def _named_like_documents(names: Sequence[str]) -> list[str]:
    return [name for name in names if _DOCUMENT.fullmatch(fold_key(name))]


def field_columns(names: Sequence[str]) -> dict[str, FieldColumns]:
    """By field. `Cap (passage)` holds the passage for `Cap`; so does `Cap` itself beside `Cap-Answer`, as in CUAD."""
    fields = {name: FieldColumns(name) for name in names}
    for name in names:
        for ending in (_ANSWER, _PASSAGE):
            if ending.search(name) and (field := find_key(fields, ending.sub("", name))) and name in fields:
                fields[field] = FieldColumns(name, field) if ending is _ANSWER else FieldColumns(field, name)
                del fields[name]
    return fields


def without_suffix(name: str) -> str:
    return _SUFFIX.sub("", name)


def contract_key(name: str) -> str:
    """The same for file names that differ only in their folder, format, letter case or punctuation."""
    words = re.findall(r"[^\W_]+", fold_key(without_suffix(re.split(r"[/\\]", name)[-1])))
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))


def texts_in(cell: Any) -> list[str]:
    """The members of a list, which a cell may hold as Python or JSON writes it. Any other cell is one text."""
    if isinstance(cell, str) and re.match(r"""\[\s*['"\]]""", cell):
        with suppress(ValueError, SyntaxError, RecursionError, MemoryError), warnings.catch_warnings(action="ignore"):
            cell = members if isinstance(members := ast.literal_eval(cell), list) else cell
    texts = (str(each).strip() for each in (cell if isinstance(cell, list) else [cell]) if each is not None)
    # CUAD joins the parts of one clause with this mark.
    return [text.replace("<omitted>", " ... ") for text in texts if text]
