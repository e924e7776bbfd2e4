"""`legal-assets ui`, with the real daemon, follows a study as its files change."""

import os
import signal
import threading

import dagster as dg
import pytest

from legal_assets.defs.dead_runs import unfinished_runs
from legal_assets.defs.instance import open_instance
from legal_assets.store.garbage import RUNS
from legal_assets.store.presence import Presence
from tests.dagster_server import serving
from tests.mock_openai import MockOpenAI
from tests.study import Study
from tests.support import Cli, wait_for

TICKS = """query($sensor: SensorSelector!) {
    sensorOrError(sensorSelector: $sensor) { ... on Sensor { sensorState { ticks(statuses: [SKIPPED]) { id } } } }
}"""


def reply(call):
    return "B" if "Reworded" in call.prompt else "A"


class Watched:
    def __init__(self, study, server, ui, instance):
        self.study, self.server, self.ui, self.instance = study, server, ui, instance

    def asked(self):
        return [(call.body["model"], call.prompt) for call in self.server.calls]

    def wait_until(self, sql, *parameters):
        wait_for(lambda: self.study.rows(sql, *parameters) and not unfinished_runs(self.instance), sql)

    def idle_ticks(self):
        found = self.ui.ask(TICKS, sensor=self.ui.selector(sensorName="keep_current"))
        return len(found["sensorOrError"]["sensorState"]["ticks"])


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("daemon"))
    study.write("legal_ptp", 3)
    study.write("legal_ctp", 3)
    with MockOpenAI(reply) as server:
        study.define(server, first=True)
        study.run("first")
        (study.home.root / "automation.yaml").write_text("sensor_seconds: 2")
        cli = Cli(study.home.root)
        with (
            serving(cli.command("ui"), cli.environment, study.folder / "log") as ui,
            open_instance(study.home) as instance,
        ):
            yield Watched(study, server, ui, instance)


@pytest.fixture
def watched(running):
    running.server.calls.clear()
    running.server.reply = reply
    return running


def test_touching_a_file_starts_nothing(watched):
    runs = watched.instance.get_runs_count()
    watched.study.write("legal_ptp", 3)
    ticks = watched.idle_ticks()
    wait_for(lambda: watched.idle_ticks() >= ticks + 2, "two ticks")
    assert watched.instance.get_runs_count() == runs and watched.asked() == []


def test_each_edit_costs_one_request_also_when_it_is_made_during_a_run(watched):
    study = watched.study
    board = "SELECT value FROM metrics WHERE task = 'legal_ptp' AND metric = 'score' AND protocol = 'official'"
    before = study.rows(board)

    def edit_again(call):
        if call.prompt == "Reworded":
            study.write("legal_ptp", 3, questions={1: "Reworded", 2: "Edited during the run"})
        return reply(call)

    watched.server.reply = edit_again
    study.write("legal_ptp", 3, questions={1: "Reworded"})
    watched.wait_until("FROM outputs WHERE prompt = 'Edited during the run'")
    assert watched.asked() == [("first", "Reworded"), ("first", "Edited during the run")]
    assert study.rows(board) > before
    assert study.rows("FROM leaderboard WHERE model = 'first'") and not study.rows(
        "FROM leaderboard WHERE note LIKE '%older%'"
    )
    assert study.rows("SELECT count(*) FROM result_history WHERE task = 'legal_ctp'") == [(1,)]


def test_only_the_new_model_runs_and_a_killed_run_is_launched_again(watched):
    study, asking, killed = watched.study, threading.Event(), threading.Event()

    def hold_back(call):
        asking.set()
        killed.wait(240)
        return reply(call)

    watched.server.reply = hold_back
    earlier = study.rows("FROM result_history")
    study.define(watched.server, first=True, second=True)
    assert asking.wait(240)
    (run,) = (run for run in unfinished_runs(watched.instance) if run.job_name == "refresh_results")
    (start,) = watched.instance.all_logs(run.run_id, of_type=dg.DagsterEventType.RUN_START)
    os.kill(start.dagster_event.pid, signal.SIGKILL)
    killed.set()
    watched.wait_until("SELECT 1 FROM results WHERE model = 'second' HAVING count(*) = 2")
    assert {model for model, _ in watched.asked()} == {"second"} and len(set(watched.asked())) == 6
    assert study.rows("FROM result_history WHERE model = 'first'") == earlier
    assert watched.instance.get_run_by_id(run.run_id).is_failure
    wait_for(lambda: not Presence(study.home, RUNS).dead(), "the dead runs to be cleared away")
