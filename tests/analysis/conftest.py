import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.analysis.results import build_home
from tests.analysis.watched_page import CHROMIUM_FLAGS, WatchedPage
from tests.support import Cli


@pytest.fixture(scope="session")
def stored(tmp_path_factory, data):
    """The command line on a home with results of every benchmark. Tests only read it."""
    folder = tmp_path_factory.mktemp("analysis")
    build_home(folder, data)
    return Cli(folder / "home")


@pytest.fixture(scope="module")
def browser():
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
