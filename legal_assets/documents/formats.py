"""One file to its text, by the reader for its kind."""

import io
import re
import tempfile
from functools import partial
from pathlib import Path, PurePosixPath

from legal_assets.core.errors import InputError
from legal_assets.core.records import Document
from legal_assets.documents.ocr import PICTURE_SUFFIXES, Ocr, read_picture
from legal_assets.documents.outline import Outline, UnreadableError
from legal_assets.documents.spreadsheet import read_spreadsheet
from legal_assets.files import limits
from legal_assets.files.text import read_bytes, read_chunks, read_text

TEXT_SUFFIXES = (".txt", ".md", ".text", ".csv", ".tsv", ".json", ".xml")
DOCUMENT_SUFFIXES = (".pdf", ".docx", ".docm", ".eml", ".msg", ".html", ".htm", *PICTURE_SUFFIXES, *TEXT_SUFFIXES)
# Files that hold text which no reader here can get.
UNREAD_SUFFIXES = (
    *(".doc", ".rtf", ".odt", ".wpd", ".pages", ".xps", ".mht", ".xls", ".xlsx", ".xlsm", ".ods", ".ppt", ".pptx"),
    *(".zip", ".7z", ".rar", ".dat", ".p7m", ".rpmsg", ".pgp", ".gpg"),
)

_DEEPEST, _HEAD_BYTES = 5, 4096
# The shorter side of a logo or a signature is below this.
_LEAST_PAGE_PIXELS = 600


def read_file(path: Path, ocr: Ocr, depth: int = 0) -> Document:
    """Raises UnreadableError, or InputError for a file that cannot be opened or decoded."""
    suffix, part = path.suffix.lower(), partial(_read_part, ocr=ocr, depth=depth + 1)
    if suffix in TEXT_SUFFIXES:
        outline = Outline("line")
        for line in read_text(path, limits.MAX_TEXT_BYTES).split("\n"):
            outline.add_paragraph(line)
        return outline.document()
    if suffix in (".html", ".htm"):
        from legal_assets.documents.web import declared_encoding, read_html

        declared = declared_encoding(read_bytes(path, _HEAD_BYTES))
        return read_html("".join(read_chunks(path, limits.MAX_TEXT_BYTES, declared)))
    if suffix not in DOCUMENT_SUFFIXES:
        raise UnreadableError("is not a PDF, DOCX, e-mail, HTML or text file, or a scan. Save it as one of those")
    if not (content := read_bytes(path)):
        raise UnreadableError("is empty")
    if suffix == ".pdf":
        from legal_assets.documents.pdf import read_pdf

        return read_pdf(content, ocr)
    if suffix in (".docx", ".docm"):
        from legal_assets.documents.word import read_word

        return read_word(content, part)
    if suffix in PICTURE_SUFFIXES:
        return read_picture(content, ocr)
    from legal_assets.documents.mail import read_eml, read_msg

    return read_eml(content, part) if suffix == ".eml" else read_msg(content, part)


def _read_part(name: str, content: bytes, ocr: Ocr, depth: int) -> Document:
    """A file within another. If its text cannot be read, the whole is refused, and not given in part."""
    suffix = PurePosixPath(name).suffix.lower()
    if suffix in (".ics", ".vcf"):
        # Their long lines are folded, also within a word or a letter's bytes.
        suffix, content = ".txt", re.sub(rb"\r?\n[ \t]", b"", content)
    elif suffix not in UNREAD_SUFFIXES and content.startswith(b"%PDF-"):
        suffix = ".pdf"
    if suffix not in (*DOCUMENT_SUFFIXES, *UNREAD_SUFFIXES) or (suffix in PICTURE_SUFFIXES and _is_small(content)):
        return Document(name, "[not read]")
    if depth > _DEEPEST:
        raise UnreadableError(f"holds files within files, deeper than the limit of {_DEEPEST}")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, f"part{suffix}")).write_bytes(content)
        try:
            return read_spreadsheet(path) if suffix in (".xlsx", ".xlsm") else read_file(path, ocr, depth)
        except InputError as error:
            raise UnreadableError(f"holds {name}, which {error.problem.cause}") from error
        except UnreadableError as error:
            raise type(error)(f"holds {name}, which {error}") from error


def _is_small(picture: bytes) -> bool:
    from PIL import Image

    try:
        return min(Image.open(io.BytesIO(picture)).size) < _LEAST_PAGE_PIXELS
    except (OSError, Image.DecompressionBombError):
        # Mail servers and archives leave an empty file where they took a logo out.
        return not picture
