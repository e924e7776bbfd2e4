"""`legal-assets ui` has its tests with the browser, the daemon and the wheel."""

import sys

from tests.dagster_server import serving
from tests.support import wait_for

PARTITION = "baseline:longest|scotus_justice/sample"


def test_plain_dagster_dev_shows_the_graph_and_materializes_it(cli, tmp_path):
    command = [sys.executable, "-m", "dagster", "dev"]
    environment = {name: value for name, value in cli.environment.items() if name != "DAGSTER_HOME"}
    with serving(command, environment, tmp_path / "ui.log") as server:
        assert {"raw_pdfs", "dialogues", "items", "outputs", "scores", "metrics"} <= server.partitions_by_asset().keys()
        wait_for(lambda: PARTITION in server.partitions_by_asset()["outputs"], "the partitions")
        assert server.materialize("prepare_items", "scotus_justice/sample") == "SUCCESS"
        assert server.materialize("evaluate", PARTITION) == "SUCCESS"
    scored = (
        "SELECT n FROM metrics WHERE model = 'baseline:longest' AND task = 'scotus_justice' AND protocol = 'official'"
    )
    assert {row["n"] for row in cli.rows(scored)} == {3}
