"""Real installations. They need a package index, so `make wheel` runs them and a plain `pytest` does not."""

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
from tests.guides import GUIDES, new_user, the_first_screen, use_the_ui
from tests.support import ROOT, Cli, free_port, wait_for

LAUNCH = """mutation($run: ExecutionParams!) {
    launchRun(executionParams: $run) { ... on LaunchRunSuccess { run { id } } }
}"""
STATUS = "query($id: ID!) { runOrError(runId: $id) { ... on Run { status } } }"


def outside_the_checkout():
    return {name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "LEGAL_", "GIT_"))}


def call(*command, cwd=None):
    words = list(map(str, command))
    done = subprocess.run(words, cwd=cwd, env=outside_the_checkout(), capture_output=True, encoding="utf-8")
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
class Installation(Cli):
    bin: Path

    @property
    def environment(self):
        return outside_the_checkout()

    def command(self, *arguments):
        return [self.bin / "legal-assets", *map(str, arguments)]

    def __call__(self, *arguments, status=0):
        return super().__call__(*arguments, status=status, env={})

    def python(self, code):
        return call(self.bin / "python", "-c", code)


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
    location = call(python, "-c", "import legal_assets; print(legal_assets.__file__)", cwd=root)
    assert location.startswith(str(root / "venv"))
    yield python.parent
    shutil.rmtree(root / "venv")


@pytest.fixture
def user(installed, tmp_path):
    with new_user(tmp_path) as home:
        yield Installation(home, installed)


def test_the_package_is_installed_whole_and_alone(installed):
    (record,) = installed.parent.glob("lib/*/site-packages/legal_assets-*.dist-info/RECORD")
    paths = {line.rsplit(",", 2)[0].strip('"') for line in record.read_text().splitlines()}
    assert {path.partition("/")[0] for path in paths} == {"legal_assets", record.parent.name, ".."}
    tracked = call("git", "ls-files", "-z", "legal_assets", "resources", "sql", "dagster.yaml", cwd=ROOT).split("\0")
    for name in filter(None, tracked):
        copy = record.parent.parent / "legal_assets" / name.removeprefix("legal_assets/")
        assert copy.read_bytes() == (ROOT / name).read_bytes()


def test_the_readmes_first_screen(user):
    the_first_screen(user)


@pytest.mark.parametrize("guide", GUIDES)
def test_a_guide(user, guide):
    guide(user)


@pytest.fixture
def ui(user):
    port, log = free_port(), Path("ui.log")
    with log.open("w") as output:
        command = user.command("ui", "--port", port)
        process = subprocess.Popen(command, env=user.environment, stdout=output, stderr=output)
    try:
        server = Server(f"http://127.0.0.1:{port}", process)
        wait_for(lambda: process.poll() is not None or server.partitions_by_asset(), "the UI")
        assert process.poll() is None, log.read_text()
        yield server
    finally:
        process.terminate()
        process.wait(120)


def test_the_ui_serves_its_page_and_the_graph(ui):
    assert {"items", "outputs", "scores", "metrics"} <= ui.partitions_by_asset().keys()
    assert "Dagster" in httpx.get(ui.url, timeout=60).text


def test_a_guide_to_the_ui(user, ui):
    def launch(job, config, tags):
        metadata = {"tags": [{"key": key, "value": value} for key, value in tags.items()]}
        run = {"selector": ui.selector(jobName=job), "runConfigData": config, "executionMetadata": metadata}
        run_id = ui.ask(LAUNCH, run=run)["launchRun"]["run"]["id"]

        def status():
            return ui.ask(STATUS, id=run_id)["runOrError"]["status"]

        wait_for(lambda: status() in ("SUCCESS", "FAILURE"), job)
        assert status() == "SUCCESS"

    use_the_ui(user, launch)
