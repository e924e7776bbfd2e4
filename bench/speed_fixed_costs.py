"""Whole commands on small tasks against release 6a989a3, with a model on a loopback server. In CPU seconds."""

import os
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.harness import Figure, command_cost
from tests.mock_openai import MockOpenAI

RELEASE = "6a989a3"
ROOT = Path(__file__).resolve().parents[1]
_ITEMS = 3


def _write_task(folder: Path, number: int, edited: bool = False) -> None:
    folder.mkdir(exist_ok=True)
    rows = [
        f"Invented question {row} of task {number}?,The tenant,Nobody at all,{'AB'[row % 2]}\n" for row in range(_ITEMS)
    ]
    (folder / f"task{number:03}.csv").write_text("question,A,B,answer\n" + "Edited: " * edited + "".join(rows))


class _Code:
    """One version of the product, on data and homes of its own."""

    def __init__(self, code: Path, folder: Path, environment: dict[str, str]) -> None:
        self._folder, self._environment = folder, environment | {"PYTHONPATH": str(code)}
        folder.mkdir()
        self.run(2)  # Python compiles the modules here, and not in a measured run.

    def run(self, tasks: int, edited: bool = False) -> float:
        data = self._folder / f"data-{tasks}"
        for number in range(tasks):
            _write_task(data, number, edited and not number)
        arguments = ["run", "--data", data, "--home", f"home-{tasks}", "--model", "openai:invented", "--no-baselines"]
        return command_cost(*arguments, folder=self._folder, environment=self._environment).cpu_seconds


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch, MockOpenAI() as server:
        folder = Path(scratch)
        subprocess.run(["git", "archive", "-o", folder / "release.tar", RELEASE], cwd=ROOT, check=True)
        with tarfile.open(folder / "release.tar") as files:
            files.extractall(folder / "release", filter="data")
        environment = {
            name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"
        } | server.env
        release, today = _Code(folder / "release", folder / "a", environment), _Code(ROOT, folder / "b", environment)
        for name, tasks, target in (
            ("a first run of one task", 1, 1.5),
            ("the same again", 1, 3),
            ("a first run of 40 tasks", 40, 3),
        ):
            before, now = release.run(tasks), today.run(tasks)
            yield Figure(f"seconds, {name}", now)
            yield Figure(f"  times as fast as {RELEASE}", before / now, at_least=target)
        edits = []
        for tasks in (4, 160):
            today.run(tasks)
            edits.append(today.run(tasks, edited=True))
            yield Figure(f"seconds, one edited row among {tasks} tasks", edits[-1])
        yield Figure("  times the time", edits[1] / edits[0], at_most=2)
