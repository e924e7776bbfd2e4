"""`legal-assets ui` has its tests with the browser, the daemon and the wheel."""

import sys

from tests.dagster_server import serving
from tests.support import wait_for

UPSTREAM = ("source_files", "raw_pdfs", "dialogues", "generated_questions")


def test_under_plain_dagster_dev_the_first_click_runs_the_baselines_on_the_sample(cli, tmp_path):
    command = [sys.executable, "-m", "dagster", "dev"]
    environment = {name: value for name, value in cli.environment.items() if name != "DAGSTER_HOME"}
    with serving(command, environment, tmp_path / "ui.log") as server:
        assert {"raw_pdfs", "dialogues", "items", "outputs", "scores", "metrics"} <= server.partitions_by_asset().keys()
        # The UI warns that a run may fail while any of these is missing.
        wait_for(lambda: server.sync("items", "scotus_justice/sample") == "FRESH", "the sample's items")
        assert {server.sync(asset) for asset in UPSTREAM} == {"FRESH"}
        assert server.outcome(server.launch("run")) == "SUCCESS"
        stored = {f"{row['model']}|{row['task']}/{row['split']}" for row in cli.rows("FROM results")}
        assert server.colours() == (stored, set()) and "baseline:longest|scotus_justice/sample" in stored
    assert all(key.startswith(("baseline:", "refex|")) and key.endswith("/sample") for key in stored)
