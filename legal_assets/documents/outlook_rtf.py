"""The rich text in which Outlook stores a message. Most often it wraps the HTML that was sent (MS-OXRTFEX)."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from legal_assets.core.regexes import lazy_regex
from legal_assets.documents.outline import UnreadableError

_TOKEN = lazy_regex(r"\\([a-z]+)(-?\d+)? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)", re.DOTALL)
_SIGNS = {"par": "\n", "line": "\n", "tab": "\t", "~": "\xa0", "_": "-", "\\": "\\", "{": "{", "}": "}"}
_SIGNS |= dict(
    zip(("lquote", "rquote", "ldblquote", "rdblquote", "bullet", "endash", "emdash"), "‘’“”•–—", strict=True)
)
_FONT = lazy_regex(r"\\f(\d+)(?:\\[a-z]+\d* ?){0,4}?\\fcharset(\d+)")
# By a font's character set. Outlook writes Polish, Russian or Chinese letters in a font that has them.
_ENCODINGS = {128: "cp932", 129: "cp949", 134: "gb18030", 136: "cp950", 161: "cp1253", 162: "cp1254", 163: "cp1258"}
_ENCODINGS |= {177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251", 222: "cp874", 238: "cp1250"}
# What the plain copy of a message would show wrongly: struck, deleted or hidden text, and tables.
_LOST_IN_PLAIN_TEXT = lazy_regex(r"\\(?:strike|striked1|deleted|v|trowd)(?![a-z0])")


def html_in(compressed: bytes) -> str | None:
    """None where the message was not HTML, and its plain copy says the same."""
    from compressed_rtf import decompress

    rtf = decompress(compressed).decode("latin-1")
    if "\\fromhtml1" not in rtf[:200]:
        if _LOST_IN_PLAIN_TEXT.search(rtf.replace("\\\\", "")):
            raise UnreadableError("has struck text or a table in Outlook's rich text. Save it as .eml or PDF")
        return None
    parts = []
    # One letter may take several bytes, or two numbers.
    for encoding, pieces in groupby((each for each in _pieces(rtf) if each[0]), lambda each: each[1]):
        text = "".join(text for text, _ in pieces)
        parts.append(text.encode("latin-1").decode(encoding) if encoding else text)
    return "".join(parts).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class _Group(NamedTuple):
    is_other: bool = False
    # Whether its text is now only for RTF readers.
    is_off: bool = False
    # Of its font, where that has one of its own.
    encoding: str | None = None
    # How many bytes follow a letter that is given by its number, for programs that cannot show it.
    stand_ins: int = 1


def _pieces(rtf: str) -> Iterator[tuple[str, str | None]]:
    """The HTML. A piece with an encoding has a character for each byte."""
    default = f"cp{page[1]}" if (page := re.search(r"\\ansicpg(\d+)", rtf[:200])) else "cp1252"
    fonts = {font: _ENCODINGS.get(int(charset)) for font, charset in _FONT.findall(rtf)}
    groups, skipped = [_Group()], 0
    for word, number, byte, symbol, brace, text in _TOKEN.findall(rtf):
        group = groups[-1]
        piece = chr(int(byte, 16)) if byte else text or _SIGNS.get(word or symbol, "")
        if brace:
            groups = [*groups, group] if brace == "{" else groups[:-1] or groups
        elif symbol == "*" or word in ("fonttbl", "colortbl", "stylesheet", "pntext"):
            groups[-1] = group._replace(is_other=True)
        elif word == "htmltag":
            groups[-1] = _Group(stand_ins=group.stand_ins)
        elif word == "htmlrtf":
            groups[-1] = group._replace(is_off=number != "0")
        elif word in ("f", "plain"):
            groups[-1] = group._replace(encoding=fonts.get(number))
        elif word == "uc":
            groups[-1] = group._replace(stand_ins=int(number))
        if word == "u":
            piece, skipped = chr(int(number) % 2**16), group.stand_ins
        else:
            piece, skipped = piece[skipped:], 0 if brace else max(skipped - len(piece), 0)
        if not (group.is_other or group.is_off):
            yield piece, (group.encoding or default) if byte or text else None
