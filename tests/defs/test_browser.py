"""One `legal-assets ui` with its daemon, used in a browser. The tests share one home, and run in this order."""

import os
import re
import shutil
import signal
import threading
from contextlib import contextmanager
from urllib.parse import quote

import dagster as dg
import pytest
import yaml
from playwright.sync_api import expect

from legal_assets.core.bundled import DAGSTER_YAML, SAMPLE
from legal_assets.defs.dead_runs import unfinished_runs
from legal_assets.store import locations
from scripts.ui_screenshots import MODEL, QUESTIONS, Tour
from tests.dagster_server import serving
from tests.defs.shown import Shown, write_table
from tests.mock_openai import MockOpenAI, error
from tests.study import Study, reply
from tests.support import Cli, wait_for
from tests.watched_page import WatchedPage

expect.set_options(timeout=60_000)

LEASES, WILLS = f"{MODEL}|leases/test", f"{MODEL}|wills/test"
BAD_ROW = "99,An invented question with a bad answer?,one,two,three,Z\n"
TICKS = """query($sensor: SensorSelector!) {
    sensorOrError(sensorSelector: $sensor) { ... on Sensor { sensorState { ticks(limit: 1) { skipReason } } } }
}"""
# Dagster has no settings for these: it looks at backfills every 30 seconds, and imports everything anew for each run.
QUICKER_DAGSTER = """import multiprocessing, sys
if "dagster._daemon" in sys.orig_argv:
    import dagster._daemon.controller
    dagster._daemon.controller.DEFAULT_DAEMON_INTERVAL_SECONDS = 4
if "grpc" in sys.orig_argv:
    forks = multiprocessing.get_context("forkserver")
    forks.set_forkserver_preload([
        "legal_assets.defs.location", "legal_assets.models.openai.client", "legal_assets.analysis.report.writing",
        "dagster._grpc.server", "dagster._cli", "dagster._core.storage.sqlite_storage", "pandas",
    ])
    multiprocessing.get_context = lambda method=None: forks
"""
NO_ANIMATIONS = "*, *::before, *::after { animation: none !important; transition: none !important }"
FOLLOW_LINK = "path => { history.pushState({}, '', path); dispatchEvent(new PopStateEvent('popstate', {state: {}})) }"


class User(Tour):
    def __init__(self, watched, ui, shown, server):
        super().__init__(watched.page, ui.url)
        self.watched, self.ui, self.shown, self.server = watched, ui, shown, server
        self.study, self.instance = shown.study, shown.instance

    def reload(self):
        self.page.goto(f"{self.url}/deployment/config")
        self.page.add_style_tag(content=NO_ANIMATIONS)
        self.rest()

    def rest(self):
        """On a page that does not redraw itself."""
        self.page.evaluate(FOLLOW_LINK, "/deployment/config")
        self.page.get_by_text("Dagster version").wait_for()

    def go(self, path):
        """As a link within the UI does. Loading the whole UI takes several seconds."""
        self.rest()
        self.page.evaluate(FOLLOW_LINK, path)

    def outcome(self):
        path = self.page.url.removeprefix(self.url)
        self.rest()
        wait_for(lambda: not unfinished_runs(self.instance), "the run")
        self.go(path)
        return super().outcome()

    def open_partition(self, key):
        with self.page.expect_response(lambda reply: "AssetPartitionDetailQuery" in (reply.request.post_data or "")):
            self.go(f"/assets/metrics?view=partitions&partition={quote(key)}")

    @property
    def green_badge(self):
        return self.page.locator("[data-tooltip]").get_by_text("Materialized", exact=True)

    def events(self):
        """The text of the open partition's latest event."""
        self.page.get_by_role("button", name="View all historical events").click()
        dialog = self.page.get_by_role("dialog")
        dialog.locator("tbody tr").first.locator("td").first.click()
        dialog.get_by_text("state", exact=True).wait_for()
        text = dialog.inner_text()
        self.page.get_by_role("button", name="OK").click()
        return text

    def materialize(self, key):
        """Returns the run's last status, and its errors."""
        self.open_partition(key)
        self.page.get_by_role("button", name="Materialize").first.click()
        return self.launch_with("Launch 1 run")

    def launch_with(self, button):
        with self.page.expect_response(lambda reply: "mutation LaunchPipeline" in (reply.request.post_data or "")):
            self.page.get_by_role("button", name=button).first.click()
        self.rest()
        wait_for(lambda: not unfinished_runs(self.instance), "the run")
        (run,) = self.instance.get_runs(limit=1)
        failures = self.instance.all_logs(run.run_id, of_type=dg.DagsterEventType.STEP_FAILURE)
        return run.status.value, " ".join(each.dagster_event.step_failure_data.error.to_string() for each in failures)

    def open_check(self, asset, name):
        self.go(f"/assets/{asset}?view=checks&checkDetail={name}")
        self.page.get_by_text("Latest execution").first.wait_for()

    def last_tick(self):
        found = self.ui.ask(TICKS, sensor=self.ui.selector(sensorName="keep_current"))
        return "".join(tick["skipReason"] or "" for tick in found["sensorOrError"]["sensorState"]["ticks"])

    @contextmanager
    def with_the_sensor_on(self):
        self.ui.switch_sensor("keep_current", on=True)
        try:
            yield
        finally:
            self.ui.switch_sensor("keep_current", on=False)

    @contextmanager
    def while_the_server_hangs(self, at_call):
        """Yields a function that waits until it does."""
        released, first = threading.Event(), len(self.server.calls)
        self.server.reply = lambda call: (call.number != first + at_call or released.wait(600)) and reply(call)
        try:
            yield lambda: wait_for(lambda: len(self.server.calls) >= first + at_call, "the server to hang")
        finally:
            released.set()


@pytest.fixture(scope="module")
def running(tmp_path_factory, browser):
    study = Study(tmp_path_factory.mktemp("ui"))
    home, cli = study.home, Cli(study.home.root)
    write_table(study, "leases", QUESTIONS, more=BAD_ROW)
    locations.remember(home, [str(study.data)])
    home.dagster.mkdir()
    (home.dagster / "dagster.yaml").write_text(DAGSTER_YAML.read_text() + "run_queue: {dequeue_interval_seconds: 1}\n")
    (home.root / "automation.yaml").write_text("sensor_seconds: 2")
    (study.folder / "sitecustomize.py").write_text(QUICKER_DAGSTER)
    environment = cli.environment | {"PYTHONPATH": os.pathsep.join([cli.environment["PYTHONPATH"], str(study.folder)])}
    shown = Shown(study)
    with (
        shown.instance,
        MockOpenAI(reply) as server,
        serving(cli.command("ui"), environment, study.folder / "log") as ui,
        browser.new_context(viewport={"width": 1400, "height": 1000}, reduced_motion="reduce") as context,
    ):
        ui.switch_sensor("keep_current", on=False)
        user = User(WatchedPage(context.new_page()), ui, shown, server)
        user.reload()
        yield user


@pytest.fixture
def user(running):
    running.server.reply = reply
    running.server.calls.clear()
    yield running
    running.rest()
    assert running.watched.outside_requests == []


def test_add_model_keeps_what_is_not_given_and_refuses_an_address_without_a_scheme(user):
    file, given = user.study.home.root / "models.yaml", {"name": MODEL, "model": "openai:invented"}
    assert user.shown.launch("add_model", user.entry(user.server)) == []
    before = yaml.safe_load(file.read_text())["models"][MODEL]
    user.launch("add_model", given | {"base_url": user.server.url.removeprefix("http://")})
    assert user.outcome() == "Failure"
    expect(user.page.get_by_text("http://").first).to_be_visible()
    user.launch("add_model", given | {"output_price": 12.0})
    assert user.outcome() == "Success"
    before["settings"]["price"]["output"] = 12.0
    assert yaml.safe_load(file.read_text())["models"][MODEL] == before


def test_a_dry_run_keeps_its_estimate_in_spite_of_a_bad_row(user):
    assert "Cost: $0.0" in user.estimate({"models": [MODEL]}) and user.server.calls == []
    assert user.instance.get_runs(limit=1)[0].is_success


def test_the_sensor_waits_for_the_first_run_and_a_bad_row_fails_only_a_check(user):
    with user.while_the_server_hangs(at_call=2) as wait_until_it_hangs:
        user.launch("run", {"models": [MODEL]})
        path = user.page.url.removeprefix(user.url)
        user.rest()
        wait_until_it_hangs()
        runs = user.instance.get_runs_count()
        with user.with_the_sensor_on():
            wait_for(lambda: "Waiting for the run" in user.last_tick(), "the sensor")
    user.go(path)
    assert user.outcome() == "Success" and user.instance.get_runs_count() == runs
    assert MODEL in user.open_the_report() and len(user.server.calls) == QUESTIONS
    user.open_check("items", "rows_are_usable")
    expect(user.page.get_by_text(re.compile(rf"leases.csv.*{QUESTIONS + 2}.*Z")).first).to_be_visible()


def test_materialize_makes_a_result_that_was_never_run(user):
    write_table(user.study, "leases", QUESTIONS)
    write_table(user.study, "wills", 4)
    user.study.run(MODEL, tasks=["leases"], baselines=True)
    key = "baseline:longest|wills/test"
    user.reload()
    assert user.materialize(key) == ("SUCCESS", "") and {key, LEASES} <= user.ui.colours()[0]
    user.open_partition(key)
    expect(user.green_badge).to_be_visible()
    expect(user.page.get_by_text("scores and baselines")).to_be_visible()


def test_a_first_failure_shows_its_cause_and_materialize_sends_the_failed_requests_again(user):
    user.server.reply = lambda call: error(500) if "question 1 " in call.prompt else reply(call)
    user.study.run(MODEL, tasks=["wills"])
    assert user.ui.colours()[1] == {WILLS}
    user.open_partition(WILLS)
    expect(user.page.get_by_text("failed, and did not materialize this asset")).to_be_visible()
    assert "HTTP 500" in user.events() and user.green_badge.count() == 0

    user.server.reply = reply
    assert user.materialize(WILLS) == ("SUCCESS", "")
    assert len(user.server.calls) == 5 and WILLS in user.ui.colours()[0] and not user.ui.colours()[1]


def test_a_run_of_the_command_line_can_be_executed_again(user):
    (failed,) = user.instance.get_runs(dg.RunsFilter(job_name="run", statuses=[dg.DagsterRunStatus.FAILURE]))
    write_table(user.study, "wills", 5)
    user.go(f"/runs/{failed.run_id}")
    assert user.launch_with("Re-execute") == ("SUCCESS", "") and len(user.server.calls) == 1
    assert user.study.rows("SELECT requests, complete FROM results WHERE model = ? AND task = 'wills'", MODEL) == [
        (5, True)
    ]


def test_a_stale_result_does_not_look_current_until_materialize_updates_it(user):
    write_table(user.study, "leases", QUESTIONS, edition=1)
    wait_for(lambda: LEASES not in user.ui.colours()[0], "the sensor to notice the edit")
    user.open_partition(LEASES)
    assert "stale: the dataset changed" in user.events() and user.green_badge.count() == 0

    # This run gives the leaderboard a new materialization.
    user.study.run("baseline:random", tasks=["wills"])
    user.open_check("leaderboard", "results_are_current")
    expect(user.page.get_by_text(f"{MODEL} on leases/test: stale: the dataset changed").first).to_be_visible()
    assert user.page.get_by_text("Not evaluated").count() == 0
    rows = [row for row in user.shown.metadata("leaderboard")["results by task"] if row["task"] == "leases/test"]
    assert {(row["complete"], row["note"]) for row in rows} == {("False", "stale: the dataset changed")}

    assert user.materialize(LEASES) == ("SUCCESS", "") and len(user.server.calls) == 1
    assert LEASES in user.ui.colours()[0]


def test_terminate_ends_a_run_while_the_server_hangs(user):
    write_table(user.study, "wills", 8)
    with user.while_the_server_hangs(at_call=2) as wait_until_it_hangs:
        user.launch("run", {"models": [MODEL], "tasks": ["wills"]})
        wait_until_it_hangs()
        user.page.get_by_role("button", name="Terminate").first.click()
        user.page.get_by_role("button", name="Terminate 1 run").click()
        assert Tour.outcome(user) == "Canceled"
    wait_for(lambda: not any(WILLS in keys for keys in user.ui.colours()), "the partition to be grey")
    user.study.run(MODEL, baselines=True)
    assert len(user.server.calls) == 3 + 1


def test_the_sensor_launches_a_killed_run_again_and_keeps_the_report_current(user):
    assert user.shown.launch("add_model", {"name": MODEL, "model": "openai:invented", "auto_spend": True}) == []
    (user.study.home.root / "automation.yaml").write_text("ignore_models: ['baseline:*']")
    write_table(user.study, "wills", 8, edition=7)
    earlier = user.instance.get_runs_count()
    with user.with_the_sensor_on(), user.while_the_server_hangs(at_call=1) as wait_until_it_hangs:
        wait_until_it_hangs()
        (killed,) = unfinished_runs(user.instance)
        (start,) = user.instance.all_logs(killed.run_id, of_type=dg.DagsterEventType.RUN_START)
        os.kill(start.dagster_event.pid, signal.SIGKILL)
        wait_for(lambda: "waits" in user.last_tick() and WILLS in user.ui.colours()[0], "the sensor to finish")
    runs = user.instance.get_runs()[:-earlier][::-1]
    assert [(run.tags["legal-assets/reason"], run.is_success) for run in runs] == [
        ("wills.csv is changed", True),
        ("wills/test: the dataset changed", False),
        ("wills/test: the dataset changed", True),
    ]
    assert len(user.server.calls) == 2
    user.go(f"/runs/{runs[-1].run_id}")
    assert "in edition 7" in user.open_the_report()


def test_one_launch_generates_altered_contracts_from_a_review_table(user):
    folder = shutil.copytree(
        SAMPLE / "fields", user.study.folder / "review", ignore=shutil.ignore_patterns("*_system.csv")
    )
    user.launch("generate", {"ops": {"generated_questions": {"config": {"data": [str(folder)], "limit": 2}}}})
    assert user.outcome() == "Success"
    assert user.study.rows("FROM items WHERE task = 'contract_review' AND split = 'generated'")
    assert "contract_review/generated" in user.shown.green("items")


def test_materialize_fails_with_the_cause_where_a_pair_makes_no_sense(user):
    key = "baseline:longest|contract_review/generated"
    user.reload()
    status, errors = user.materialize(key)
    assert status == "FAILURE" and "cannot answer this kind of task" in errors
    user.open_partition(key)
    assert "cannot answer" in user.events() and not any(key in keys for keys in user.ui.colours())


def test_a_backfill_passes_over_such_a_pair_and_ends_with_the_report(user):
    keys = [f"baseline:longest|{task}" for task in user.instance.get_dynamic_partitions("task_split")]
    assets = ["outputs", "grades", "scores", "metrics", "leaderboard", "report"]
    assert user.ui.backfill(keys, assets=assets) == "COMPLETED_SUCCESS"
    complete = user.study.rows("SELECT model || '|' || task || '/' || split FROM results WHERE complete")
    assert ("baseline:longest|wills/test",) in complete
    wait_for(lambda: user.ui.colours() == ({key for (key,) in complete}, set()), "true colours")
    wait_for(lambda: user.ui.sync("leaderboard") == user.ui.sync("report") == "FRESH", "nothing to be unsynced", 60)
    user.go("/assets/report")
    user.page.get_by_text("Show Markdown").first.click()
    chart = user.page.get_by_role("img", name="chart", exact=True)
    wait_for(lambda: chart.evaluate("picture => picture.naturalWidth > 400"), "the chart")
