"""Real installations. They need a package index, so `make wheel` runs them and a plain `pytest` does not."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest

from tests.dagster_server import Server
from tests.manual import first_example
from tests.support import ROOT, free_port, wait_for

ENVIRONMENT = {
    name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "LEGAL_", "GIT_"))
}


def call(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=ENVIRONMENT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of the working tree, so that changes count before they are committed."""
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    for step in (("init",), ("add", "."), (*identity, "commit", "--message", "Snapshot")):
        call("git", *step, cwd=folder)
    return f"git+{folder.as_uri()}"


@dataclass
class Installation:
    bin: Path
    folder: Path

    def __call__(self, *arguments):
        return call(self.bin / "legal-assets", *arguments, cwd=self.folder)


@pytest.fixture(scope="module", params=[wheel, git_url])
def installed(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("installed")
    venv.create(root / "venv", symlinks=True)
    python = root / "venv/bin/python"
    install = (sys.executable, "-m", "pip", "--python", python, "install", "--constraint", ROOT / "constraints.txt")
    source = request.param(root / "source")
    if os.environ.get("FRESH_INSTALL"):
        call(*install, "torch")
        call(*install, source)
    else:
        call(*install, "--no-deps", source)
        # A folder named in a .pth file lends its packages, but not its editable link to the checkout.
        (next(root.glob("venv/lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    shutil.rmtree(root / "source")
    (root / "work").mkdir()
    location = call(python, "-c", "import legal_assets; print(legal_assets.__file__)", cwd=root / "work")
    assert location.startswith(str(root / "venv"))
    yield Installation(python.parent, root / "work")
    shutil.rmtree(root / "venv")


def test_only_the_package_is_installed(installed):
    (record,) = installed.bin.parent.glob("lib/*/site-packages/legal_assets-*.dist-info/RECORD")
    tops = {line.partition("/")[0] for line in record.read_text().splitlines()}
    assert tops == {"legal_assets", record.parent.name, ".."}


def test_the_readmes_first_example_scores_the_sample_and_writes_the_report(installed):
    for arguments in first_example():
        installed(*arguments)
    report = (installed.folder / "report.html").read_text(encoding="utf-8")
    assert "baseline:longest" in report and "Invented Ferry" in report
    totals = "SELECT count(*) AS n FROM leaderboard WHERE level = 'total' AND NOT published AND score IS NOT NULL"
    assert json.loads(installed("sql", totals, "--format", "json"))[0]["n"] > 0


# A git URL is installed by building this same wheel.
@pytest.mark.parametrize("installed", [wheel], indirect=True)
def test_the_ui_serves_its_page_and_the_graph(installed):
    port, log = free_port(), installed.folder / "ui.log"
    command = [installed.bin / "legal-assets", "ui", "--port", str(port)]
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=installed.folder, env=ENVIRONMENT, stdout=output, stderr=output)
    try:
        server = Server(f"http://127.0.0.1:{port}", process)
        wait_for(lambda: process.poll() is not None or server.partitions_by_asset(), "the UI")
        assert process.poll() is None, log.read_text()
        assert {"items", "outputs", "scores", "metrics"} <= server.partitions_by_asset().keys()
        assert "Dagster" in httpx.get(server.url, timeout=60).text
    finally:
        process.terminate()
        process.wait(120)
