"""CUAD's 40 contracts: reading beside pdfplumber, growth to 400, the accuracy of OCR, and the size of a home."""

import csv
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import pdfplumber

import legal_assets as la
from bench.harness import DATA, Figure, timed
from legal_assets.core.records import Document
from legal_assets.documents import read_documents
from tests.documents.contracts import as_pictures, gold_clauses, share_of_clauses, share_of_words
from tests.mock_openai import MockOpenAI

_CONTRACTS = DATA / "contracts"
# pdfplumber takes minutes over all of them, so in each round it reads another share.
_ROUNDS, _EVERY = 3, 13


def _read(paths: Sequence[Path]) -> dict[Path, Document]:
    found = read_documents({str(path): path for path in paths})
    return {Path(name): each for name, each in found.items() if isinstance(each, Document)}


def _pages(documents: dict[Path, Document]) -> int:
    return sum(len(each.places) for each in documents.values())


def _pdfplumber(paths: Sequence[Path]) -> None:
    for path in paths:
        with pdfplumber.open(path) as document:
            for page in document.pages:
                page.extract_text()
                page.close()


def _cpu_seconds(work: Callable[[], object]) -> float:
    """With those of the processes that it starts, so that more cores are no advantage."""
    before = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - before


def _speed(typed: dict[Path, Document], folder: Path) -> Iterator[Figure]:
    """One contract has scanned pages, and a copy of another takes its place."""
    paths = [*typed, *typed][:40]
    copies = [folder / f"{number}.pdf" for number in range(10 * len(paths))]
    for number, copy in enumerate(copies):
        # A comment at the end makes each copy another content.
        copy.write_bytes(paths[number % len(paths)].read_bytes() + b"\n%%%d\n" % number)
    ours = theirs = their_pages = 0.0
    for turn in range(_ROUNDS):
        ours += _cpu_seconds(partial(_read, copies[: len(paths)])) / _ROUNDS
        theirs += _cpu_seconds(partial(_pdfplumber, sample := paths[turn::_EVERY][:2]))
        their_pages += _pages({path: typed[path] for path in sample})
    our_speed, their_speed = sum(len(typed[path].places) for path in paths) / ours, their_pages / theirs
    yield Figure("pages a CPU second, ours", our_speed)
    yield Figure("pages a CPU second, pdfplumber", their_speed)
    yield Figure("times as fast", our_speed / their_speed, at_least=10)
    yield Figure("CPU time for 400 contracts over 40", _cpu_seconds(partial(_read, copies)) / ours, at_most=12)


def _ocr(typed: dict[Path, Document], folder: Path) -> Iterator[Figure]:
    chosen = sorted(typed, key=lambda path: len(typed[path].places))[:5]
    scans = {as_pictures(path, folder / f"scan-{path.name}"): typed[path] for path in chosen}
    read, seconds = timed(partial(_read, list(scans)))
    yield Figure("pages a second, OCR", _pages(read) / seconds)
    shares = [share_of_words(read[path].text, original.text) for path, original in scans.items()]
    yield Figure("% of the words by OCR, in the worst of the five shortest", 100 * min(shares), at_least=97)


def _home(documents: dict[Path, Document], folder: Path) -> Iterator[Figure]:
    home, sheet = folder / "home", folder / "firm" / "review.csv"
    shutil.copytree(_CONTRACTS / "full_contract_pdf", sheet.parent, copy_function=shutil.copyfile).chmod(0o755)
    with sheet.open("w", newline="", encoding="utf-8") as file:
        rows = ((f"Invented question {number}?", "Yes.", path.name) for number in range(40) for path in documents)
        csv.writer(file).writerows([("question", "reference", "attachments"), *rows])
    text, size = sum(len(each.text.encode()) for each in documents.values()), 0
    with MockOpenAI(lambda call: "Yes.") as server:
        for model in ("first", "second"):
            settings = {"base_url": server.url}
            assert not la.evaluate(
                sheet, f"openai:{model}", model_settings=settings, baselines=False, home=home
            ).exit_status
            server.calls.clear()
            before, size = size, sum(path.lstat().st_size for path in home.rglob("*") if not path.is_dir())
            yield Figure(f"growth of the home with the {model} model, in texts", (size - before) / text, at_most=5)


def measure() -> Iterator[Figure]:
    documents = _read(sorted((_CONTRACTS / "full_contract_pdf").iterdir()))
    found = share_of_clauses({path.stem: each.text for path, each in documents.items()}, gold_clauses(_CONTRACTS))
    yield Figure("% of the gold clauses", 100 * found, at_least=98.5)
    typed = {path: each for path, each in documents.items() if not each.ocr}
    with tempfile.TemporaryDirectory() as folder:
        yield from _speed(typed, Path(folder))
        yield from _ocr(typed, Path(folder))
        yield from _home(documents, Path(folder))
