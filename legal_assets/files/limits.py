"""Bounds on what is read, set far above real use. docs/files.md states them."""

MAX_FILE_BYTES = 8 * 2**30
# For a file that has to be held whole, such as a PDF or a workbook once unpacked.
MAX_WHOLE_BYTES = 512 * 2**20
MAX_YAML_BYTES = 2**20
# For one line of text, one JSON record and one cell.
MAX_LINE_CHARACTERS = 64 * 2**20
MAX_NESTING = 100


def in_megabytes(size: int) -> str:
    return f"{size / 2**20:,.0f} MB"
