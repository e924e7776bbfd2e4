"""The rich text in which Outlook stores a message. Most often it wraps the HTML that was sent (MS-OXRTFEX)."""

import re
from itertools import groupby

from legal_assets.documents.outline import UnreadableError

_TOKEN = re.compile(r"\\([a-z]+)(-?\d+)? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)", re.DOTALL)
_SIGNS = {"par": "\n", "line": "\n", "tab": "\t", "~": "\xa0", "_": "-", "\\": "\\", "{": "{", "}": "}"}
_SIGNS |= dict(
    zip(("lquote", "rquote", "ldblquote", "rdblquote", "bullet", "endash", "emdash"), "‘’“”•–—", strict=True)
)
# What the plain copy of a message would show wrongly: struck, deleted or hidden text, and tables.
_LOST_IN_PLAIN_TEXT = re.compile(r"\\(?:strike|striked1|deleted|v|trowd)(?![a-z0])")


def html_in(compressed: bytes) -> str | None:
    """None where the message was not HTML, and its plain copy says the same."""
    from compressed_rtf import decompress

    rtf = decompress(compressed).decode("latin-1")
    if "\\fromhtml1" not in rtf[:200]:
        if _LOST_IN_PLAIN_TEXT.search(rtf.replace("\\\\", "")):
            raise UnreadableError("has struck text or a table in Outlook's rich text. Save it as .eml or PDF")
        return None
    encoding = f"cp{page[1]}" if (page := re.search(r"\\ansicpg(\d+)", rtf[:200])) else "cp1252"
    pieces: list[str | bytes] = []
    # For each open group: whether it is no part of the HTML, and whether its text is now only for RTF readers.
    groups, stand_ins = [(False, False)], 0
    for word, number, byte, symbol, brace, text in _TOKEN.findall(rtf):
        is_other, is_off = groups[-1]
        piece: str | bytes = bytes.fromhex(byte) or text.encode("latin-1") or _SIGNS.get(word or symbol, "")
        if brace:
            groups = [*groups, groups[-1]] if brace == "{" else groups[:-1] or groups
        elif symbol == "*" or word in ("fonttbl", "colortbl", "stylesheet", "pntext"):
            groups[-1] = True, is_off
        elif word == "htmltag":
            groups[-1] = False, False
        elif word == "htmlrtf":
            groups[-1] = is_other, number != "0"
        elif word == "u":
            piece = chr(int(number) % 2**16)
        # A letter that is given by its number is followed by one for programs that cannot show it.
        piece, stand_ins = piece[stand_ins:], int(word == "u")
        pieces += [] if is_other or is_off else [piece]
    parts = groupby(filter(None, pieces), lambda each: isinstance(each, bytes))
    joined = (b"".join(each).decode(encoding) if is_bytes else "".join(each) for is_bytes, each in parts)  # type: ignore[arg-type]
    return "".join(joined).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
