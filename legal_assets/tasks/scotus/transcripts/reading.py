"""Any transcript file to a transcript."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from legal_assets.core.errors import InputError, Problem
from legal_assets.files.candidate import Candidate
from legal_assets.tasks.scotus.transcripts.oyez_print import mentions_a_hearing, parse_oyez_print
from legal_assets.tasks.scotus.transcripts.pdf_lines import read_with_pdfium, read_with_pdfplumber
from legal_assets.tasks.scotus.transcripts.transcript import Transcript

TRANSCRIPT_KINDS = ("pdf",)


def transcript_kind(candidate: Candidate) -> str | None:
    return "pdf" if candidate.is_pdf else None


def read_transcript(path: Path) -> Transcript:
    pdf = read_with_pdfium(path)
    try:
        return parse_oyez_print(path, pdf)
    except InputError:
        if not mentions_a_hearing(pdf):
            raise
    return parse_oyez_print(path, read_with_pdfplumber(path))


def one_per_case(parsed: Sequence[tuple[Path, Transcript]]) -> tuple[list[tuple[Path, Transcript]], list[Problem]]:
    """Keep the latest file of each hearing, and give hearings that share a name distinct ones."""
    hearings: dict[object, tuple[Path, Transcript]] = {}
    problems = []
    for path, transcript in parsed:
        hearing = (transcript.docket, transcript.argued) if transcript.docket else transcript.turns
        if hearing in hearings and hearings[hearing][1].turns != transcript.turns:
            problems.append(Problem(str(hearings[hearing][0]), f"{path} replaces it", warning=True))
        hearings[hearing] = path, transcript
    cases: dict[str, tuple[Path, Transcript]] = {}
    for path, transcript in hearings.values():
        name, copy = transcript.case, 1
        while name in cases:
            copy += 1
            name = f"{transcript.case} ({copy})"
        cases[name] = path, replace(transcript, case=name)
    return list(cases.values()), problems
