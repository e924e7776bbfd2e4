"""Bounds on what is read, set far above real use. docs/files.md states them."""

MAX_FILE_BYTES = 8 * 2**30
# For a file that has to be held whole, such as a table, a PDF or a workbook once unpacked.
MAX_WHOLE_BYTES = 512 * 2**20
MAX_PAGES = 2000
# For a text or HTML document, and for the XML of a Word document, which takes 17 times as much memory.
MAX_TEXT_BYTES = 50 * 2**20
# For the process that reads one document. The time of OCR is not counted.
MAX_READER_BYTES, MAX_READER_SECONDS = 4 * 2**30, 120
MAX_YAML_BYTES, MAX_YAML_VALUES = 2**20, 200_000
# For one line of text, one JSON record and one cell.
MAX_LINE_CHARACTERS = 64 * 2**20
MAX_NESTING = 100
MAX_ROWS, MAX_COLUMNS, MAX_OPTIONS = 2**20, 1000, 1000


def in_megabytes(size: int) -> str:
    return f"{size / 2**20:,.0f} MB"
