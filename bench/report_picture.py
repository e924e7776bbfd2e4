"""Makes docs/report.png from the contract review of the invented sample."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import legal_assets as la

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "report.png"


@contextmanager
def browser_page() -> Iterator[Page]:
    chromium = shutil.which("chromium")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        yield browser.new_page(viewport={"width": 1240, "height": 1060})


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        la.evaluate(tasks="contract_review", home=home)
        report = la.report(home=home)
        with browser_page() as page:
            page.goto(report.path.as_uri())
            page.locator("#memo").screenshot(path=PICTURE)


if __name__ == "__main__":
    main()
