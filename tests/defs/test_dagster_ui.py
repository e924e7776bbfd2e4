"""The Dagster UI in a browser, from an empty home."""

import os
import signal
import threading
from urllib.parse import quote

import dagster as dg

from legal_assets.defs.instance import open_instance
from legal_assets.store import locations
from scripts.ui_screenshots import MODEL, QUESTIONS, Tour
from tests.dagster_server import serving
from tests.defs.shown import write_table
from tests.study import reply
from tests.support import Cli, wait_for

KEY = f"{MODEL}|leases/test"


def test_a_run_goes_on_after_a_cancel_and_after_a_restart_while_the_server_hangs(watched, study, server):
    cli, page, log = Cli(study.home.root), watched.page, study.folder / "ui.log"
    call = {"data": [str(write_table(study, "leases", QUESTIONS))], "models": [MODEL], "baselines": False}
    study.define(server, concurrency=1, **{MODEL: False})
    locations.remember(study.home, call["data"])
    released = threading.Event()
    server.reply = lambda call: (call.number not in (4, 8) or released.wait(600)) and reply(call)
    with serving(cli.command("ui"), cli.environment, log) as ui:
        tour = Tour(page, ui.url)
        tour.launch("run", call)
        page.get_by_text(f"1/{QUESTIONS}").first.wait_for()
        wait_for(lambda: len(server.calls) == 4, "the server to hang")
        page.get_by_role("button", name="Terminate").first.click()
        page.get_by_role("button", name="Terminate 1 run").click()
        assert tour.outcome() == "Canceled" and ui.colours() == (set(), set())

        tour.launch("run", call)
        wait_for(lambda: len(server.calls) == 8, "the server to hang again")
        # As at a restart of the machine, the run's process ends with the UI.
        with open_instance(study.home) as instance:
            (start,) = instance.all_logs(page.url.partition("/runs/")[2][:36], of_type=dg.DagsterEventType.RUN_START)
        ui.process.terminate()
        os.kill(start.dagster_event.pid, signal.SIGKILL)
    with serving(cli.command("ui"), cli.environment, log) as ui:
        tour = Tour(page, ui.url)
        assert ui.colours() == (set(), {KEY})
        tour.launch("run", call)
        assert tour.outcome().startswith("Succe") and ui.colours() == ({KEY}, set())
    released.set()
    assert study.rows("SELECT requests, complete FROM results") == [(QUESTIONS, True)]
    assert len(server.calls) == QUESTIONS + 2


def test_a_new_user_adds_a_model_and_a_file_sees_the_cost_and_opens_the_report(watched, study, server):
    cli, page = Cli(study.home.root), watched.page
    call = {"data": [str(write_table(study, "leases", QUESTIONS))], "models": [MODEL]}
    with serving(cli.command("ui"), cli.environment, study.folder / "ui.log") as ui:
        tour = Tour(page, ui.url)
        tour.add_model(server)
        assert "Cost: $0.0" in tour.estimate(call) and server.calls == []
        tour.launch("run", call)
        tour.outcome()
        assert MODEL in tour.open_the_report() and KEY in ui.colours()[0]
        assert study.rows("SELECT requests, complete FROM results WHERE model = ?", MODEL) == [(QUESTIONS, True)]
        tour.open_the_result()

        page.goto(f"{ui.url}/assets/outputs?view=partitions&partition={quote(KEY)}")
        page.get_by_role("button", name="Materialize").first.click()
        page.get_by_role("button", name="Launch 1 run").wait_for()
        assert page.get_by_text("may fail").count() == 0

        page.goto(f"{ui.url}/assets/report")
        page.get_by_text("Show Markdown").first.click()
        chart = page.get_by_role("img", name="chart", exact=True)
        wait_for(lambda: chart.evaluate("picture => picture.naturalWidth > 400"), "the chart")
        assert watched.outside_requests == []
