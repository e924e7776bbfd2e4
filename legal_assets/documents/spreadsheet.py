"""A workbook that is attached to an e-mail: the cells that Excel shows, sheet by sheet."""

from pathlib import Path

from legal_assets.core.records import Document
from legal_assets.documents.outline import Cell, Outline, UnreadableError, table_lines
from legal_assets.files.cells import cell_text
from legal_assets.files.workbooks import Workbook


def read_spreadsheet(path: Path) -> Document:
    book, outline = Workbook(path), Outline()
    if book.has_struck_text():
        raise UnreadableError("is a workbook with struck text. Save the e-mail and the workbook as PDF")
    for name in (name for name in book.sheet_names if not book.is_hidden(name)):
        hidden_rows, hidden_columns = book.hidden_rows_and_columns(name)
        rows = {
            number: [Cell(cell_text(each), at) for at, each in enumerate(cells, 1) if at not in hidden_columns]
            for number, cells in book.rows_below(name, 0)
            if number not in hidden_rows
        }
        outline.add(f"Sheet: {name}\n", f"sheet {name}")
        for number, line in zip(rows, table_lines(list(rows.values())), strict=True):
            outline.add(line and f"{line}\n", f"sheet {name}, row {number}")
    return outline.document()
