"""Whole commands on small tasks against release 9841e41, taking turns. In CPU seconds."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from bench.harness import Figure, command_cost, python_cost
from tests.mock_openai import MockOpenAI
from tests.support import unpack_release

RELEASE = "9841e41"
ROOT = Path(__file__).resolve().parents[1]
_ITEMS = 10
_ROUNDS = 3
_SERVED = ("--model", "openai:invented", "--no-baselines")
# What a command takes with none of our code: the libraries that it needs, and for work an empty Dagster job.
_LIBRARIES = """
import gc, os; gc.disable()
import duckdb, pyarrow.parquet, pydantic.main, pydantic.types, rich.table, rich.console, typer
duckdb.connect()
"""
_EMPTY_JOB = """
import tempfile, dagster, pyarrow, scipy.special
pyarrow.array([1])
step = dagster.op(name="step")(lambda: None)
job = dagster.GraphDefinition(name="empty", node_defs=[step]).to_job()
job.execute_in_process(instance=dagster.DagsterInstance.from_config(tempfile.mkdtemp(dir=".")))
"""


def _write_tasks(folder: Path, count: int) -> Path:
    folder.mkdir()
    for task in range(count):
        rows = (
            f"Invented question {row} of task {task}?,The tenant,Nobody at all,{'AB'[row % 2]}\n"
            for row in range(_ITEMS)
        )
        (folder / f"task{task:03}.csv").write_text("question,A,B,answer\n" + "".join(rows))
    return folder


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch, MockOpenAI() as server:
        folder = Path(scratch)
        codes = {"release": folder / "release", "today": ROOT}
        codes["release"].mkdir()
        unpack_release(RELEASE, codes["release"])
        one, forty = _write_tasks(folder / "one", 1), _write_tasks(folder / "forty", 40)
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}

        def seconds(code: str, home: str, *arguments: object) -> float:
            variables = environment | server.env | {"PYTHONPATH": str(codes[code])}
            command = ("run", "--home", f"{code}-{home}", "--data", *arguments)
            return command_cost(*command, folder=folder, environment=variables).cpu_seconds

        for code in codes:
            seconds(code, "compiling", one, *_SERVED)  # Python compiles the modules here, and not in a measured run.
        for name, home, arguments, target in (
            ("a first small run", "small", (one, *_SERVED), 1.3),
            ("an unchanged rerun", "small", (one, *_SERVED), 1.5),
            ("40 tasks with the baselines", "many", (forty,), 2),
        ):
            turns = [[seconds(code, f"{home}-{turn}", *arguments) for code in codes] for turn in range(_ROUNDS)]
            before, now = map(fmean, zip(*turns, strict=True))
            yield Figure(f"seconds, {name}", now)
            yield Figure(f"  times as fast as {RELEASE}", before / now, at_least=target)
        for name, code in (("the libraries", _LIBRARIES), ("those and an empty Dagster job", _LIBRARIES + _EMPTY_JOB)):
            costs = (
                python_cost("-c", f"{code}os._exit(0)", folder=folder, environment=environment) for _ in range(_ROUNDS)
            )
            yield Figure(f"seconds for {name}", fmean(cost.cpu_seconds for cost in costs))
