"""The text of a PDF, a Word document or a text file."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError
from legal_assets.core.records import Document
from legal_assets.files import limits
from legal_assets.files.text import read_bytes, read_text

TEXT_SUFFIXES = (".txt", ".md", ".text", ".csv", ".tsv", ".json", ".xml", ".html", ".htm", ".eml")
DOCUMENT_SUFFIXES = (".pdf", ".docx", *TEXT_SUFFIXES)

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Struck-out and moved-away text of tracked changes, the second copy of each text box, and tab stops.
_NOT_SHOWN = {
    *(f"{_WORD}{name}" for name in ("del", "moveFrom", "pPr")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
_AFTER = {f"{_WORD}{name}": text for name, text in {"p": "\n", "br": "\n", "tab": "\t", "noBreakHyphen": "-"}.items()}


def read_documents(paths: Mapping[str, Path]) -> dict[str, Document | InputError]:
    """Many files at once, each under the name to give it. One that cannot be read gives its error."""
    found: dict[str, Document | InputError] = {}
    for name, path in paths.items():
        try:
            found[name] = read_document(path, name)
        except InputError as error:
            found[name] = error
    return found


def read_document(path: Path, name: str | None = None) -> Document:
    """Raises InputError for a file that is damaged, of another kind or without text."""
    suffix = path.suffix.lower()
    if suffix not in DOCUMENT_SUFFIXES:
        raise InputError(path, "is not a PDF, DOCX or text file; save it as one of those")
    text = {".pdf": _pdf_text, ".docx": _word_text}.get(suffix, read_text)(path).strip()
    if not text:
        raise InputError(path, "holds no text")
    return Document(name or path.name, text)


def _pdf_text(path: Path) -> str:
    import pypdfium2 as pdfium

    pages = []
    try:
        with closing(pdfium.PdfDocument(read_bytes(path))) as document:
            for number, page in enumerate(document, 1):
                text = page.get_textpage().get_text_bounded().replace("\r\n", "\n").replace("\x02", "-").strip()
                if not text and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                    raise InputError(path, f"has only a picture on page {number}; run OCR on it, or remove that page")
                pages.append(text)
    except pdfium.PdfiumError as error:
        raise InputError(path, f"is a damaged PDF, or has a password ({error})") from error
    return "\n\n".join(filter(None, pages))


def _word_text(path: Path) -> str:
    """The body as it reads with all tracked changes accepted, then the footnotes and endnotes."""
    import docx
    from docx.oxml.parser import parse_xml

    packed = io.BytesIO(read_bytes(path))
    try:
        if sum(each.file_size for each in zipfile.ZipFile(packed).infolist()) > limits.MAX_WHOLE_BYTES:
            raise InputError(path, f"unpacks to more than the limit of {limits.in_megabytes(limits.MAX_WHOLE_BYTES)}")
        document = docx.Document(packed)
        related = (each for each in document.part.rels.values() if each.reltype.endswith(("/footnotes", "/endnotes")))
        roots = [document.element.body, *(parse_xml(each.target_part.blob) for each in related)]
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise InputError(path, f"is a damaged Word document, or has a password ({error})") from error
    # python-docx's own `text` leaves out tracked insertions, content controls and text boxes.
    return "\n".join("".join(_pieces(root)).strip() for root in roots)


def _pieces(element: Any) -> Iterator[str]:
    if element.tag == f"{_WORD}t":
        yield element.text or ""
    elif element.tag == f"{_WORD}tr":
        yield " | ".join(filter(None, (" ".join("".join(_pieces(cell)).split()) for cell in element))) + "\n"
    elif element.tag not in _NOT_SHOWN:
        for child in element:
            yield from _pieces(child)
        yield _AFTER.get(element.tag, "")
