import os
import shutil
import signal
import sys
import threading

import absl.logging
import pytest

from legal_assets.core.collector import collect_less_often
from tests.forking import start_warm_process
from tests.mock_openai import MockOpenAI
from tests.prebuilt_instance import prebuild
from tests.study import Study, reply
from tests.support import ROOT, SAMPLE_ARGUMENT, Cli
from tests.watched_page import CHROMIUM_FLAGS, WatchedPage

collect_less_often()

# Each Dagster run closes all log handlers. That of absl, which rouge-score imports, would then close pytest's captured
# stderr if a test had put another in its place.
absl.logging.get_absl_handler().python_handler.setStream(sys.__stderr__)

# Tests run two at a time, and threads that spin on a busy core slow torch many times over.
os.environ.setdefault("OMP_NUM_THREADS", "1")

# A suite started in the background inherits an ignored SIGINT, and would pass that on to the servers it must stop.
if threading.current_thread() is threading.main_thread():
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _shared_by_all_commands(tmp_path_factory):
    start_warm_process()
    prebuild(tmp_path_factory.mktemp("prebuilt"))


@pytest.fixture(scope="session")
def data():
    """The real data, read in place."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"the real data is absent from {folder}")
    return folder


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path / "home")


@pytest.fixture
def argument(tmp_path):
    """A copy of the invented argument, which a home treats as a user's own data."""
    return shutil.copytree(SAMPLE_ARGUMENT, tmp_path / "argument")


@pytest.fixture
def server():
    with MockOpenAI(reply) as running:
        yield running


@pytest.fixture
def study(tmp_path, monkeypatch):
    # A models.yaml in the working directory would count as the user's.
    monkeypatch.chdir(tmp_path)
    return Study(tmp_path)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS) as started,
    ):
        yield started


@pytest.fixture
def watched(browser):
    with browser.new_context(viewport={"width": 1400, "height": 1000}) as context:
        yield WatchedPage(context.new_page())
