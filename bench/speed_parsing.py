"""Oyez prints to turns, against pdfplumber's line extraction alone."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pdfplumber

from bench.harness import DATA, Figure, cpu_timed
from legal_assets.tasks.scotus.transcripts.reading import read_transcript


def _pdfplumber_lines(path: Path) -> None:
    with pdfplumber.open(path) as document:
        for page in document.pages:
            page.extract_text_lines()
            page.close()


def measure() -> Iterator[Figure]:
    ours = theirs = 0.0
    for path in sorted((DATA / "scotus" / "raw_data").glob("*.pdf")):
        ours += cpu_timed(partial(read_transcript, path))[1]
        theirs += cpu_timed(partial(_pdfplumber_lines, path))[1]
    yield Figure("CPU seconds, ours", ours)
    yield Figure("CPU seconds, pdfplumber", theirs)
    yield Figure("times as fast", theirs / ours, at_least=15)
