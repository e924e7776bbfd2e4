"""A PDF from the Court or from Oyez to a transcript."""

from pathlib import Path

from legal_assets.core.errors import InputError
from legal_assets.tasks.scotus.transcripts.court_pdf import is_court_transcript, parse_court_pdf
from legal_assets.tasks.scotus.transcripts.oyez_print import mentions_a_hearing, parse_oyez_print
from legal_assets.tasks.scotus.transcripts.pdf_lines import PdfText, read_with_pdfium, read_with_pdfplumber
from legal_assets.tasks.scotus.transcripts.transcript import Transcript


def read_pdf_transcript(path: Path) -> Transcript:
    pdf = read_with_pdfium(path)
    try:
        return _parse(path, pdf)
    except InputError:
        if not mentions_a_hearing(pdf):
            raise
    return _parse(path, read_with_pdfplumber(path))


def _parse(path: Path, pdf: PdfText) -> Transcript:
    return parse_court_pdf(path, pdf) if is_court_transcript(pdf) else parse_oyez_print(path, pdf)
