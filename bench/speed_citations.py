"""`citations run` on 1,000 and 10,000 decisions in a new home, against a bare loop over refex."""

import json
import logging
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from refex.orchestrator import CitationExtractor

from bench.harness import DATA, Cost, Figure, command_cost
from legal_assets.files.json_files import read_records

FIXTURES = DATA / "citations" / "fixtures"
SMALL, LARGE = 1_000, 10_000


def write_copies(folder: Path, count: int) -> Path:
    """The ten annotated decisions over and over. Each copy ends in its number, so that none is a cache hit."""
    folder.mkdir()
    for name in ("documents.jsonl", "annotations.jsonl"):
        records = [record for _, record in read_records(FIXTURES / name)]
        with (folder / name).open("w", encoding="utf-8") as file:
            for number in range(count):
                record = records[number % len(records)]
                own = {"text": f"{record['text']}\n\nAbschrift {number}"} if "text" in record else {}
                print(json.dumps(record | own | {"doc_id": f"copy-{number}"}, ensure_ascii=False), file=file)
    return folder


def _refex_alone(folder: Path) -> tuple[float, float]:
    """Seconds and CPU seconds in the calls of `extract` alone."""
    logging.getLogger("refex").setLevel(logging.ERROR)
    extractor, seconds, cpu_seconds = CitationExtractor(), 0.0, 0.0
    for _, document in read_records(folder / "documents.jsonl"):
        started, cpu_started = time.perf_counter(), time.process_time()
        extractor.extract(document["text"], fmt="plain")
        seconds += time.perf_counter() - started
        cpu_seconds += time.process_time() - cpu_started
    return seconds, cpu_seconds


def _run(folder: Path, count: int) -> Cost:
    result = folder.with_suffix(".json")
    options = ["-d", folder, "-s", "validation", "--json", "-o", result, "--home", folder.with_suffix(".home")]
    cost = command_cost("citations", "run", *options)
    figures, expected = json.loads(result.read_bytes()), json.loads((FIXTURES / "expected.json").read_bytes())
    if figures["computed"] != count or abs(figures["span_exact"]["f1"] - expected["span_exact"]["f1"]) > 1e-9:
        raise RuntimeError(f"the run on {count} documents did not give the expected result")
    return cost


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        small = _run(write_copies(Path(scratch, "small"), SMALL), SMALL)
        folder = write_copies(Path(scratch, "large"), LARGE)
        large, (alone, cpu_alone) = _run(folder, LARGE), _refex_alone(folder)
    yield Figure("seconds, 1,000 documents", small.seconds)
    yield Figure("seconds, 10,000 documents", large.seconds)
    yield Figure("times as long for ten times the documents", large.seconds / small.seconds, at_most=12)
    yield Figure("peak megabytes of the largest process, 1,000 documents", small.megabytes)
    yield Figure("peak megabytes of the largest process, 10,000 documents", large.megabytes)
    yield Figure("times the memory for ten times the documents", large.megabytes / small.megabytes, at_most=1.5)
    yield Figure("seconds, refex alone on the 10,000", alone)
    # This needs two idle cores. On one, the ratio is that of the CPU times.
    yield Figure("the whole command's time, over refex's own", large.seconds / alone, at_most=1.25)
    yield Figure("the whole command's CPU time on all cores, over refex's own", large.cpu_seconds / cpu_alone)
