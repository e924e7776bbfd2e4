"""CUAD's `master_clauses.csv`, which is a review table with known fields."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from legal_assets.core.records import Item
from legal_assets.documents.review_tables import field_columns
from legal_assets.files.keys import find_key, has_keys
from legal_assets.files.tables import find_columns, read_table
from legal_assets.scoring.values import ValueType
from legal_assets.tasks.base import ItemSet
from legal_assets.tasks.custom.definition import Columns, Definition, Settings
from legal_assets.tasks.fields.contracts import ContractFiles
from legal_assets.tasks.fields.items import ReviewTable, read_items

TASK = "cuad"
# All 510 contracts, of which `test` and `train` are parts.
FULL_SPLIT = "full"
_DESCRIPTIONS = "category_descriptions.csv"
# Every other category is a clause.
TYPES = {
    "Document Name": ValueType.TEXT,
    "Parties": ValueType.NAMES,
    "Agreement Date": ValueType.DATE,
    "Effective Date": ValueType.DATE,
    "Expiration Date": ValueType.DATE,
    "Renewal Term": ValueType.DURATION,
    "Notice Period to Terminate Renewal": ValueType.DURATION,
    "Governing Law": ValueType.TEXT,
}
_DOCUMENT = "Filename"
# The clauses were marked in the text files, so those are read where both folders are there.
_FOLDERS = ("full_contract_txt", "full_contract_pdf")


def is_master_clauses(names: Sequence[str]) -> bool:
    return has_keys(names, _DOCUMENT, "Document Name", "Document Name-Answer", "Parties", "Parties-Answer")


def needed_files(path: Path) -> tuple[str, ...]:
    review = _review(path)
    described = filter(Path.is_file, [path.with_name(_DESCRIPTIONS)])
    # The PDFs belong to it even where the texts are read, or they would be taken for transcripts.
    pdfs = sorted(each for each in path.with_name(_FOLDERS[1]).rglob("*") if each.suffix.lower() == ".pdf")
    return tuple(dict.fromkeys(map(str, (path, *review.paths_in(review.document_column).values(), *described, *pdfs))))


def read(path: Path) -> ItemSet:
    found = read_items([_review(path)])
    return replace(found, items=list(map(_with_spans, found.items)))


def _with_spans(item: Item) -> Item:
    """The official scores take each part of a clause with an omission as a span of its own."""
    passages = item.context.get("passages", [])
    spans = [part.strip() for passage in passages for part in passage.split(" ... ") if part.strip()]
    return item if spans == passages else replace(item, context={**item.context, "spans": spans})


def _review(path: Path) -> ReviewTable:
    descriptions = _descriptions(path.with_name(_DESCRIPTIONS))
    fields = {
        name: {
            "type": TYPES.get(find_key(TYPES, name) or "", ValueType.CLAUSE).value,
            "description": descriptions.get(find_key(descriptions, name) or "", ""),
        }
        for name in field_columns(find_columns(path, is_master_clauses))
        if not find_key([name], _DOCUMENT)
    }
    settings = Settings(kind="fields", columns=Columns(document=_DOCUMENT), fields=fields, date_order="month_first")
    review = ReviewTable.open(Definition(TASK, path, {FULL_SPLIT: (str(path),)}, settings), path)
    folder = next((path.parent / name for name in _FOLDERS if (path.parent / name).is_dir()), path.parent)
    # The published PDFs lie in a folder for each part and kind of contract.
    return replace(review, files=ContractFiles(folder, 2), is_published=True)


def _descriptions(path: Path) -> dict[str, str]:
    rows = ([str(cell) for cell in row.cells.values()] for row in read_table(path).rows) if path.is_file() else ()
    return {row[0].removeprefix("Category: "): row[1].removeprefix("Description: ") for row in rows if len(row) > 1}
