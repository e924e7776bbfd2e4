"""CUAD's `master_clauses.csv`, which is a review table with known fields."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from legal_assets.documents.review_tables import field_columns
from legal_assets.files.keys import find_key, has_keys
from legal_assets.files.tables import read_table
from legal_assets.scoring.values import ValueType
from legal_assets.tasks.custom.definition import Columns, Definition, Settings
from legal_assets.tasks.custom.names import DEFAULT_SPLIT
from legal_assets.tasks.fields.contracts import ContractFiles
from legal_assets.tasks.fields.items import ReviewTable

TASK = "cuad"
DESCRIPTIONS = "category_descriptions.csv"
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


def cuad_definition(path: Path, names: Sequence[str]) -> Definition:
    descriptions = _descriptions(path.with_name(DESCRIPTIONS))
    fields = {
        name: {
            "type": TYPES.get(find_key(TYPES, name) or "", ValueType.CLAUSE).value,
            "description": descriptions.get(find_key(descriptions, name) or "", ""),
        }
        for name in field_columns(names)
        if not find_key([name], _DOCUMENT)
    }
    settings = Settings(kind="fields", columns=Columns(document=_DOCUMENT), fields=fields, date_order="month_first")
    return Definition(TASK, path, {DEFAULT_SPLIT: (str(path),)}, settings)


def cuad_table(definition: Definition) -> ReviewTable:
    beside = definition.path.parent
    folder = next((beside / name for name in _FOLDERS if (beside / name).is_dir()), beside)
    # The published PDFs lie in a folder for each part and kind of contract.
    return replace(ReviewTable.open(definition, definition.path), files=ContractFiles(folder, 2), is_published=True)


def _descriptions(path: Path) -> dict[str, str]:
    rows = ([str(cell) for cell in row.cells.values()] for row in read_table(path).rows) if path.is_file() else ()
    return {row[0].removeprefix("Category: "): row[1].removeprefix("Description: ") for row in rows if len(row) > 1}
