"""Any transcript file to a transcript."""

from pathlib import Path

from legal_assets.files.candidate import Candidate
from legal_assets.tasks.scotus.transcripts.oyez_json import HEARING_FILE_NAME, is_case, is_hearing, read_hearing
from legal_assets.tasks.scotus.transcripts.transcript import Transcript

TRANSCRIPT_KINDS = ("pdf", "oyez_hearing")
CASE_FILE_KIND = "oyez_case"

_NOTE_ENDINGS = (".txt", ".background.txt", "_background.txt", "-background.txt")


def transcript_kind(candidate: Candidate) -> str | None:
    if candidate.is_pdf:
        return "pdf"
    if is_hearing(candidate.first_record):
        return "oyez_hearing"
    return CASE_FILE_KIND if is_case(candidate.first_record) else None


def read_transcript(path: Path) -> Transcript:
    if not Candidate(path).is_pdf:
        return read_hearing(path)
    from legal_assets.tasks.scotus.transcripts.pdf_transcripts import read_pdf_transcript  # It loads pdfium.

    return read_pdf_transcript(path)


def case_file_beside(path: Path) -> Path | None:
    """`2024.24-362.json` beside `2024.24-362-t01.json`, so that naming the hearing alone is enough."""
    named = HEARING_FILE_NAME.fullmatch(path.name)
    return beside if named and (beside := path.with_name(f"{named['case']}.json")).is_file() else None


def note_beside(path: Path) -> Path | None:
    """The text file with this transcript's background. A plain `background.txt` counts only beside a lone PDF."""
    candidates = [path.with_name(path.stem + ending) for ending in _NOTE_ENDINGS]
    shared = path.with_name("background.txt")
    if shared.is_file() and [each for each in path.parent.iterdir() if each.suffix.lower() == ".pdf"] == [path]:
        candidates.append(shared)
    return next(filter(Path.is_file, candidates), None)
