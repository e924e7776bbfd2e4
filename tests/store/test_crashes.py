"""A judged run that adds questions to a finished study is ended by force, and the next one must make up for it."""

import json
import random
import shutil
import signal
import threading
from dataclasses import dataclass
from functools import partial

import duckdb
import pytest

from legal_assets.defs.dead_runs import unfinished_runs
from legal_assets.defs.instance import open_instance
from tests.forked import Forked, fill_disk_at, kill_at, publish_only_at_the_end, stop_files_growing_at
from tests.mock_openai import MockOpenAI
from tests.study import TORN, Study
from tests.study import reply as letter

BEFORE, AFTER, IN_FLIGHT = 3, 12, 2
OPEN_BEFORE, OPEN_AFTER = 2, 5
MODEL = ("--model", "model", "--judge", "judge")
METRICS = "SELECT * EXCLUDE (complete) FROM metrics ORDER BY ALL"


def reply(call):
    return (
        json.dumps({"reason": "invented", "grade": "ABC".index(letter(call)) / 2})
        if call.body["model"] == "judge"
        else letter(call)
    )


def write(study, choices, open_questions):
    study.write("legal_ptp", choices)
    rows = "".join(f"Invented open question {number}?,Yes.\n" for number in range(open_questions))
    (study.data / "leases.csv").write_text(f"question,reference\n{rows}")


@dataclass
class Scene:
    server: MockOpenAI
    start: Study
    changes: int = 0
    # The metrics before and after the run.
    whole_states: tuple = ()
    results: tuple = ()

    def copy(self, folder):
        study = Study(folder)
        shutil.copytree(self.start.home.root, study.home.root, symlinks=True)
        study.data.symlink_to(self.start.data)
        self.server.calls.clear()
        return study

    def check_and_resume(self, study):
        # Straight through DuckDB, since a command would first mend what it finds.
        with duckdb.connect(study.home.database, read_only=True) as connection:
            assert connection.execute(TORN).fetchall() == []
            assert connection.execute(METRICS).fetchall() in self.whole_states
        assert study.run("model", judges=["judge"]).exit_status == 0
        assert study.results() == self.results
        with open_instance(study.home) as instance:
            assert unfinished_runs(instance) == []
        assert len(self.server.calls) <= AFTER - BEFORE + 2 * (OPEN_AFTER - OPEN_BEFORE) + 2 * IN_FLIGHT


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    with MockOpenAI(reply, latency=0.03) as server:
        start = Study(tmp_path_factory.mktemp("start"))
        write(start, BEFORE, OPEN_BEFORE)
        start.define(server, concurrency=IN_FLIGHT, model=False, judge=False)
        start.run("model", judges=["judge"])
        write(start, AFTER, OPEN_AFTER)
        scene = Scene(server, start)
        undisturbed = scene.copy(tmp_path_factory.mktemp("undisturbed"))
        run = Forked(undisturbed, *MODEL, fault=publish_only_at_the_end)
        assert run.wait() == 0, run.log
        scene.changes, scene.results = run.changes, undisturbed.results()
        scene.whole_states = start.rows(METRICS), undisturbed.rows(METRICS)
        assert start.rows(METRICS) != undisturbed.rows(METRICS)
        yield scene


@pytest.mark.parametrize("seed", range(20))
def test_kill_at_a_random_point(scene, tmp_path, seed):
    draw = random.Random(seed)
    # One point from each twentieth of the run, so that no stage is passed over by chance.
    point = 1 + int((seed + draw.random()) / 20 * (scene.changes - 3))
    delay = draw.choice([0, draw.uniform(0, 0.04)]) if seed < 18 else 0
    study = scene.copy(tmp_path)
    run = Forked(study, *MODEL, fault=partial(kill_at, point, delay))
    assert run.wait() == -signal.SIGKILL, run.log
    scene.check_and_resume(study)


def test_ctrl_c_while_the_model_answers(scene, tmp_path, monkeypatch):
    study, halfway, sent = scene.copy(tmp_path), threading.Event(), threading.Event()

    def hold_back(call):
        if call.number > 6:
            halfway.set()
            sent.wait(120)
        return reply(call)

    monkeypatch.setattr(scene.server, "reply", hold_back)
    run = Forked(study, *MODEL)
    assert halfway.wait(240), run.log
    run.interrupt()
    status = run.wait()
    sent.set()
    assert status == 130 and "Traceback" not in run.log, run.log
    scene.check_and_resume(study)


@pytest.mark.parametrize(("fault", "share"), [(fill_disk_at, 0.6), (fill_disk_at, 0.85), (stop_files_growing_at, 0.5)])
def test_a_disk_that_fills_up(scene, tmp_path, fault, share):
    study = scene.copy(tmp_path)
    run = Forked(study, *MODEL, fault=partial(fault, int(share * scene.changes)))
    assert run.wait() == 1 and "intact" in run.log and "Traceback" not in run.log, run.log
    scene.check_and_resume(study)


@pytest.mark.parametrize("point", [14, 19, 24])
def test_a_kill_while_the_home_is_being_made(study, point):
    study.write("legal_ptp", BEFORE)
    assert Forked(study, "--model", "baseline:random", fault=partial(kill_at, point, 0.01)).wait() == -signal.SIGKILL
    assert study.run("baseline:random").tallies["baseline:random"]["requests"] == BEFORE
