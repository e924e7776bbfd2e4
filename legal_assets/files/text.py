"""Bytes to text."""

import codecs
from pathlib import Path

from legal_assets.core.errors import InputError

_BYTE_ORDER_MARKS = ((codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"))


def read_bytes(path: Path, size: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise InputError(path, f"cannot be read ({error.strerror})") from error


def read_text(path: Path) -> str:
    """The file's text, without a byte order mark and with `\\n` for every CRLF."""
    raw = read_bytes(path)
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if raw.startswith(mark)), "utf-8-sig")
    try:
        return raw.decode(encoding).replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(path, "is not UTF-8 or UTF-16 text; save it as UTF-8", line) from error
