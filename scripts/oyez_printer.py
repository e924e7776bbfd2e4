"""Writes a PDF laid out like a browser's print of the Oyez player."""

from collections.abc import Sequence
from pathlib import Path

from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

_WIDTH, _HEIGHT = A4
_MARGIN = 40


def print_transcript(
    path: Path,
    caption: Sequence[str],
    hearing: str,
    turns: Sequence[Sequence[str]],
    *,
    scale: float = 1.0,
    header: str | None = None,
    password: str | None = None,
) -> None:
    """`header` adds the browser's header and footer, which keep their size at any scale."""
    indent = 94 * scale
    lines = [(text, "Times-Roman", 36, True) for text in caption] + [(hearing, "Times-Roman", 24, True)]
    for speaker, text in turns:
        lines.append((speaker, "Times-Roman", 14, False))
        wrapped = simpleSplit(text, "Helvetica", 12 * scale, _WIDTH - 2 * indent)
        lines += [(line, "Helvetica", 12, False) for line in wrapped]
    canvas = Canvas(str(path), pagesize=A4, invariant=True, encrypt=password)

    def end_page() -> None:
        if header:
            canvas.setFont("Times-Roman", 10)
            canvas.drawString(0, _HEIGHT - 10, header)
            canvas.drawString(0, 3, f"Page {canvas.getPageNumber()}")
        canvas.showPage()

    y = _HEIGHT - _MARGIN
    for text, font, size, centred in lines:
        if y - 1.6 * size * scale < _MARGIN:
            end_page()
            y = _HEIGHT - _MARGIN
        y -= 1.6 * size * scale
        canvas.setFont(font, size * scale)
        if centred:
            canvas.drawCentredString(_WIDTH / 2, y, text)
        else:
            canvas.drawString(indent, y, text)
    end_page()
    canvas.save()
