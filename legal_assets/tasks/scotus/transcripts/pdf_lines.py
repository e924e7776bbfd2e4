"""The lines of a PDF with their size and place. pypdfium2 is the fast reader and pdfplumber the fallback."""

import math
import re
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_raw

from legal_assets.core.errors import InputError
from legal_assets.core.regexes import lazy_regex
from legal_assets.files.limits import MAX_PAGES
from legal_assets.files.text import read_bytes

# pdfium joins a line that ends in a hyphen to the next, and marks the place with U+FFFE.
_LINE = lazy_regex(r"[^\s\ufffe][^\r\n\ufffe]*\ufffe?")
# Kerning narrows the space after some glyphs until pdfium misses it ("FTCAclaims"). Only joins that are rare inside a
# word are measured, because measuring all of them would cost several times the whole parse.
_NEEDS_A_LOOK = lazy_regex(r"\ufffd|[^a-z\s\ufffd](?=[A-Za-z0-9(\"\ufffd])|[a-z](?=[A-Z0-9(])")
_NARROWEST_SPACE_EM = 0.1
_BROKEN_WORD = lazy_regex(r"(?<=\w-)\n|(?<= -)\n(?=-(?!-))")
# Firefox prints lose ligatures as U+FFFD; the glyph's inked width in ems tells which. That of ffl is inferred.
_LIGATURE_WIDTHS_EM = {"fi": 7.02 / 12, "ff": 9.12 / 12, "fl": 6.82 / 12, "ffi": 11.82 / 12, "ffl": 11.62 / 12}
_LIGATURE_TOLERANCE_EM = 0.02
_PLAIN_LETTERS = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\ufffe": "-", "\x02": "-"})
_PDFIUM_IS_NOT_THREAD_SAFE = threading.Lock()


@dataclass(frozen=True, slots=True)
class Line:
    page: int
    text: str
    size: float
    left: float
    # The baseline's height on the page, from 0 at the foot to 1 at the head.
    height: float


@dataclass(frozen=True, slots=True)
class PdfText:
    title: str
    lines: list[Line]


def join_lines(lines: Iterable[str]) -> str:
    """Running text, with no space added where a line ended inside a hyphenated word or a dash."""
    return " ".join(_BROKEN_WORD.sub("", "\n".join(lines)).split())


def read_with_pdfium(path: Path) -> PdfText:
    content = read_bytes(path)
    if b"%PDF-" not in content[:1024]:
        raise InputError(path, "is not a PDF" if content else "is empty")
    if b"%%EOF" not in content.rstrip(b"\0")[-4096:]:
        raise InputError(path, "is cut off: the PDF's end is missing. Download or print it again")
    try:
        with _PDFIUM_IS_NOT_THREAD_SAFE, pdfium.PdfDocument(content) as document:
            if len(document) > MAX_PAGES:
                raise InputError(path, f"has {len(document)} pages; the limit is {MAX_PAGES}")
            lines = [line for number, page in enumerate(document, 1) for line in _page_lines(page, number)]
            title = document.get_metadata_value("Title")
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium_raw.FPDF_ERR_PASSWORD, pdfium_raw.FPDF_ERR_SECURITY):
            raise InputError(path, "is encrypted. Save a copy without the password") from error
        raise InputError(path, f"is a damaged PDF ({error})") from error
    if not lines:
        raise InputError(path, "holds no text; it looks scanned. Print it from the browser, or run OCR on it")
    return PdfText(title, lines)


def _page_lines(page: Any, number: int) -> Iterator[Line]:
    text_page = page.get_textpage()
    text, count = text_page.get_text_range(), text_page.count_chars()
    if len(text) != count:
        # Offsets into the text must be pdfium's character indexes.
        codes = (pdfium_raw.FPDFText_GetUnicode(text_page, index) for index in range(count))
        text = "".join("\ufffd" if 0xD800 <= code <= 0xDFFF else chr(code) for code in codes).replace("\x02", "\ufffe")
    _, foot, _, head = page.get_bbox()
    matrix = pdfium_raw.FS_MATRIX()
    for match in _LINE.finditer(text):
        start = match.start()
        pdfium_raw.FPDFText_GetMatrix(text_page, start, matrix)
        size = pdfium_raw.FPDFText_GetFontSize(text_page, start) * math.hypot(matrix.c, matrix.d)
        left, bottom, _, _ = text_page.get_charbox(start, loose=True)
        mended = _mend(match.group(), start, size, text_page)
        yield Line(number, mended.translate(_PLAIN_LETTERS).strip(), size, left, (bottom - foot) / (head - foot))
    page.close()


def _mend(line: str, start: int, size: float, text_page: Any) -> str:
    """Restore lost ligatures and spaces."""
    first, second = pdfium_raw.FS_RECTF(), pdfium_raw.FS_RECTF()

    def mended(match: re.Match[str]) -> str:
        index = start + match.start()
        if match.group() == "\ufffd":
            left, _, right, _ = text_page.get_charbox(index)
            miss, letters = min((abs(right - left - em * size), name) for name, em in _LIGATURE_WIDTHS_EM.items())
            return letters if miss <= _LIGATURE_TOLERANCE_EM * size else "\ufffd"
        pdfium_raw.FPDFText_GetLooseCharBox(text_page.raw, index, first)
        pdfium_raw.FPDFText_GetLooseCharBox(text_page.raw, index + 1, second)
        return f"{match.group()} " if second.left - first.right > _NARROWEST_SPACE_EM * size else match.group()

    return _NEEDS_A_LOOK.sub(mended, line)


def read_with_pdfplumber(path: Path) -> PdfText:
    """Far slower, but it builds lines from positions, so it copes with text that is stored out of order."""
    import pdfplumber

    lines = []
    try:
        with pdfplumber.open(path) as document:
            for page in document.pages:
                for line in page.extract_text_lines(x_tolerance_ratio=_NARROWEST_SPACE_EM):
                    text, size = line["text"].translate(_PLAIN_LETTERS), line["chars"][0]["size"]
                    lines.append(Line(page.page_number, text, size, line["x0"], 1 - line["bottom"] / page.height))
                page.close()
            return PdfText(str(document.metadata.get("Title", "")), lines)
    except Exception as error:  # pdfminer has no common base for what a damaged file raises.
        raise InputError(path, f"is a damaged PDF ({error})") from error
