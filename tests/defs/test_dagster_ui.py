"""The Dagster UI, used as a person would use it."""

from urllib.parse import quote

from playwright.sync_api import expect

from legal_assets.core.home import Home
from legal_assets.store.partitions import Key
from legal_assets.store.store import Store
from tests.analysis.results import run_baselines
from tests.dagster_server import serving
from tests.support import wait_for

WANTED = Key("scotus_justice", "published", "baseline:random")


def launch_and_watch(page, button):
    """Press the button that starts a run, and follow that run on its own page."""
    with page.expect_response(lambda reply: "launchPipelineExecution" in (reply.request.post_data or "")) as launched:
        button.click()
    run_id = launched.value.json()["data"]["launchPipelineExecution"]["run"]["id"]
    page.goto(f"{page.url.partition('/assets')[0]}/runs/{run_id}")
    ended = page.get_by_text("Success", exact=True).or_(page.get_by_text("Failure", exact=True)).first
    ended.wait_for()
    expect(ended).to_have_text("Success")


def materialize_the_partition(page, url):
    page.goto(f"{url}/assets/outputs?view=partitions&partition={quote(f'{WANTED.model}|{WANTED.task_split}')}")
    page.get_by_role("button", name="Materialize").first.click()
    launch_and_watch(page, page.get_by_role("button", name="Launch 1 run"))


def materialize_the_report_and_open_a_chart(page, url):
    page.goto(f"{url}/assets/report")
    launch_and_watch(page, page.get_by_role("button", name="Materialize").first)
    page.goto(f"{url}/assets/report")
    page.get_by_role("row", name="context modes").get_by_text("Show Markdown").click()
    chart = page.get_by_role("img", name="chart", exact=True)
    wait_for(lambda: chart.evaluate("picture => picture.naturalWidth > 400"), "the chart")


def test_a_partition_and_the_report_are_materialized_by_clicking(watched, cli, argument, tmp_path):
    home, page = Home.locate(cli.home), watched.page
    run_baselines(home, [argument], "baseline:longest", tasks=[WANTED.task])
    # The sensor must not do the work that the clicks are to do.
    (home.root / "automation.yaml").write_text("ignore_models: ['*']\nsensor_seconds: 600\n")
    page.add_locator_handler(page.get_by_role("button", name="Skip"), lambda greeting: greeting.click())
    with serving(cli.command("ui"), cli.environment, tmp_path / "ui.log") as server:
        assert Store(home).get("outputs", WANTED) is None
        materialize_the_partition(page, server.url)
        assert Store(home).get("outputs", WANTED).rows["outputs"] > 0
        materialize_the_report_and_open_a_chart(page, server.url)
        assert (watched.errors, watched.outside_requests) == ([], [])
    assert "baseline:longest" in (home.root / "report.html").read_text(encoding="utf-8")
