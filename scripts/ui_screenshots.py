"""A new user's way through the UI, in a browser. The data is invented and the model is a mock server.

`python -m scripts.ui_screenshots` takes this way and remakes the pictures of docs/ui.md.
"""

import re
import shutil
import tempfile
from pathlib import Path
from urllib.parse import quote, urlsplit

import yaml
from playwright.sync_api import sync_playwright

from tests.dagster_server import serving
from tests.defs.shown import write_table
from tests.mock_openai import MockOpenAI
from tests.study import Study, reply
from tests.support import ROOT, Cli
from tests.watched_page import CHROMIUM_FLAGS

QUESTIONS = 12
MODEL = "my-model"


class Tour:
    def __init__(self, page, url, pictures=None):
        self.page, self.url, self.pictures = page, url, pictures

    def picture(self, name):
        if self.pictures:
            self.page.wait_for_timeout(1500)
            self.page.screenshot(path=self.pictures / f"{name}.png")

    def go(self, path):
        self.page.goto(self.url + path)

    def launch(self, job, config, picture=None):
        """Type into the job's Launchpad and launch it. The page then shows the run."""
        self.go(f"/locations/legal_assets.definitions/jobs/{job}/playground")
        editor = self.page.locator(".CodeMirror").first
        editor.wait_for()
        text = yaml.safe_dump(config, sort_keys=False)
        if editor.evaluate("editor => editor.CodeMirror.getValue()") != text:
            with self.page.expect_response(lambda reply: _is_preview_of(reply.request.post_data, text)):
                editor.evaluate("(editor, text) => editor.CodeMirror.setValue(text)", text)
        if picture:
            self.picture(picture)
        self.page.get_by_role("button", name="Launch Run").click()
        self.page.wait_for_url(re.compile(r"/runs/[0-9a-f-]{36}"))

    def outcome(self):
        ended = self.page.get_by_text(re.compile("^(Success|Failure|Canceled)$")).first
        ended.wait_for()
        return ended.inner_text()

    def entry(self, server):
        """The form of the job `add_model`."""
        prices = {"input_price": 2.5, "output_price": 10.0, "settings": {"concurrency": 1, "retries": 0}}
        return {"name": MODEL, "model": "openai:invented", "base_url": server.url} | prices

    def estimate(self, call):
        self.launch("run", call | {"dry_run": True}, picture="form")
        self.outcome()
        self.picture("cost")
        self.search_the_log("requests to send")
        return self.page.get_by_text(f"{MODEL}: {QUESTIONS} requests to send").first.inner_text()

    def search_the_log(self, text):
        self.go(f"{urlsplit(self.page.url).path}?logs={quote(text)}")

    def open_the_report(self):
        self.search_the_log("value report")
        link = self.page.locator("a[href='/logs/report/html']").first
        link.wait_for()
        self.picture("report")
        with self.page.expect_download() as download:
            link.click()
        return Path(download.value.path()).read_text(encoding="utf-8")

    def open_the_result(self):
        self.go(f"/assets/metrics?view=partitions&partition={quote(f'{MODEL}|leases/test')}")
        self.page.get_by_text("scores and baselines").first.wait_for()
        self.picture("result")


def _is_preview_of(body, text):
    return "PreviewConfig" in (body or "") and text.splitlines()[-1].strip() in body


def main():
    pictures = ROOT / "docs" / "ui"
    pictures.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, MockOpenAI(reply) as server, sync_playwright() as playwright:
        study = Study(Path(folder))
        cli, call = Cli(study.home.root), {"data": [str(write_table(study, "leases", QUESTIONS))], "models": [MODEL]}
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        with browser, serving(cli.command("ui"), cli.environment, study.folder / "log") as ui:
            page = browser.new_page(viewport={"width": 1280, "height": 760})
            page.set_default_timeout(120_000)
            tour = Tour(page, ui.url, pictures)
            tour.launch("add_model", tour.entry(server))
            tour.outcome()
            tour.estimate(call | {"max_cost": 1.0, "options": {"fewshot": 0}})
            tour.launch("run", call)
            tour.outcome()
            tour.open_the_report()
            tour.open_the_result()


if __name__ == "__main__":
    main()
