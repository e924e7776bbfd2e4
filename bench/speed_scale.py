"""Ten times the items: two models on LAiW's 14 tasks, at a tenth of their published sizes and at those sizes."""

import json
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from bench.harness import DATA, Figure, timed
from legal_assets.api.evaluation import Call, run_call
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.models.base import ModelSpec
from legal_assets.models.baselines import RULES
from legal_assets.store.reading import query
from legal_assets.tasks.laiw.catalog import DEFINITIONS, PUBLISHED_TASKS

_MODELS = 2
_REPLY_CHARACTERS = 40


def _write_tasks(folder: Path, share: float) -> None:
    """Real rows, repeated and numbered up to that share of the published size. A task with none borrows prompts."""
    folder.mkdir()
    for task in PUBLISHED_TASKS:
        definition, own = DEFINITIONS[task], DATA / "laiw" / f"{task}.jsonl"
        lines = (own if own.exists() else own.with_stem("legal_ptp")).read_text(encoding="utf-8").splitlines()
        with (folder / own.name).open("w", encoding="utf-8") as file:
            for number, row in enumerate(islice(cycle(map(json.loads, lines)), round(definition.rows * share))):
                answer = row["answer"] if own.exists() else definition.labels[number % len(definition.labels)]
                print(json.dumps({"id": number, "query": f"{number}. {row['query']}", "answer": answer}), file=file)


def _run(share: float) -> tuple[float, float, float, int]:
    """Seconds and CPU seconds without the imports, peak megabytes, and outputs."""
    with tempfile.TemporaryDirectory() as folder:
        home, data = Home.locate(Path(folder, "home")), Path(folder, "data")
        _write_tasks(data, share)
        # Only `echo` answers all 14 tasks. A whole prompt is far longer than a model's reply, so it gives the end.
        RULES["echo"] = replace(RULES["echo"], answers=lambda request: request.prompt.text[-_REPLY_CHARACTERS:])
        specs = [ModelSpec(f"echo-{number}", "baseline", "echo") for number in range(_MODELS)]
        # Without the cache, each copy does all of its own work.
        plan = Call([data], specs, options=RunOptions(use_cache=False), baselines=False)
        started = time.process_time()
        outcome, seconds = timed(lambda: run_call(home, plan))
        cpu_seconds = time.process_time() - started
        (stored,) = query(home, "SELECT count(*) AS results, sum(requests) AS outputs FROM results")
        if outcome.exit_status or stored["results"] != _MODELS * len(PUBLISHED_TASKS):
            raise RuntimeError(f"The run did not finish: {outcome.problems}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, cpu_seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), stored["outputs"]


def measure() -> Iterator[Figure]:
    times = []
    for share in (0.1, 1):
        # A process of its own, so that the peak is this run's.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            seconds, cpu_seconds, megabytes, outputs = process.submit(_run, share).result()
        times.append(cpu_seconds)
        yield Figure(f"seconds, {outputs:,} outputs", seconds)
        yield Figure("  CPU seconds", cpu_seconds)
        yield Figure("  peak memory in MB", megabytes)
    yield Figure("times the CPU time, for ten times the items", times[1] / times[0], at_most=12)
