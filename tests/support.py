"""Tools that tests share."""

import json
import os
import socket
import subprocess
import sys
import tarfile
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from legal_assets.core.bundled import SAMPLE
from legal_assets.core.home import Home
from legal_assets.store.reading import query
from tests.forking import FORKS, become_command

ROOT = Path(__file__).resolve().parent.parent
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SAMPLE_ARGUMENT = SAMPLE / "scotus"


def unpack_release(commit, folder):
    """The code of an earlier release, for PYTHONPATH."""
    if subprocess.run(["git", "archive", "-o", folder / "code.tar", commit], cwd=ROOT, capture_output=True).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"this checkout lacks the commit {commit}")
    with tarfile.open(folder / "code.tar") as files:
        files.extractall(folder, filter="data")
    return folder


@dataclass
class Cli:
    """The real command line, in a process of its own, on one home."""

    home: Path

    @property
    def environment(self):
        return os.environ | {"LEGAL_ASSETS_HOME": str(self.home), "PYTHONPATH": str(ROOT)}

    def command(self, *arguments):
        return [sys.executable, "-m", "legal_assets", *map(str, arguments)]

    def __call__(self, *arguments, status=0, env=None, cwd=None):
        """With `env`, in a new interpreter, since Python and some libraries read theirs as they start."""
        if env is None:
            done = self._forked(list(map(str, arguments)), cwd or Path.cwd())
        else:
            command, environment = self.command(*arguments), self.environment | env
            done = subprocess.run(command, env=environment, cwd=cwd, capture_output=True, encoding="utf-8")
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    def _forked(self, arguments, folder):
        with tempfile.TemporaryDirectory() as scratch:
            files = Path(scratch, "stdout"), Path(scratch, "stderr")
            process = FORKS.Process(target=_run_with, args=(self.environment, arguments, folder, *files))
            process.start()
            process.join()
            return subprocess.CompletedProcess(
                arguments, process.exitcode, *(each.read_text("utf-8") for each in files)
            )

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def rows(self, sql, *parameters):
        return query(Home(self.home), sql, parameters)

    def value(self, sql, *parameters):
        (row,) = self.rows(sql, *parameters)
        (value,) = row.values()
        return value


def _run_with(environment, *command):
    os.environ.clear()
    os.environ.update(environment)
    become_command(*command)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, what, seconds=240):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.5)
    return result
