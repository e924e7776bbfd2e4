"""Real Celery workers, with real Redis and PostgreSQL servers on loopback."""

import os
import threading

import pytest

from legal_assets.cluster.settings import Queue
from legal_assets.core.errors import ConfigError, LegalAssetsError
from legal_assets.defs.instance import open_instance
from scripts.local_cluster import LocalCluster, find_program
from tests.forked import Forked
from tests.mock_openai import MockOpenAI, error
from tests.study import Study, reply
from tests.support import free_port, wait_for

ITEMS = 40


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    try:
        find_program("redis-server"), find_program("postgres")
    except ConfigError as missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(missing))
    study, alone = (Study(tmp_path_factory.mktemp(name)) for name in ("workers", "alone"))
    with MockOpenAI(reply) as server, LocalCluster(study.home) as cluster:
        for each in (study, alone):
            each.write("legal_ptp", ITEMS)
            each.define(server, **dict.fromkeys(("first", "second", "refused", "interrupted", "last"), False))
        cluster.start_servers()
        # Each worker sends a key of its own, so that the server can tell who is asking.
        workers = {
            f"Bearer {key}": cluster.start_worker([Queue.CPU], OPENAI_API_KEY=key, OPENAI_BASE_URL=server.url)
            for key in ("invented-one", "invented-two")
        }
        yield study, alone, server, workers


def both_at_work(then=reply):
    """Replies wait until both workers have asked, so that neither can take the other's batch by being quicker."""
    askers, both = set(), threading.Event()

    def answer(call):
        askers.add(call.authorization)
        if len(askers) == 2:
            both.set()
        assert both.wait(120)
        return then(call)

    return answer


def test_two_workers_share_one_task_and_agree_with_one_process(shared):
    study, alone, server, workers = shared
    alone.run("first")
    server.calls.clear()
    server.reply = both_at_work()
    assert study.run("first").tallies["first"]["computed"] == ITEMS
    assert study.results() == alone.results()
    assert len(server.calls) == ITEMS and {call.authorization for call in server.calls} == set(workers)
    with open_instance(study.home) as instance:
        assert "Postgres" in type(instance.run_storage).__name__
        assert {run.job_name for run in instance.get_runs()} == {"run"}


def test_a_local_model_is_not_sent_to_the_cpu_queue(shared, tmp_path):
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(ConfigError, match="No worker serves the queue gpu"):
        shared[0].run(f"hf:{tmp_path}")


def test_a_workers_error_reaches_the_run(shared):
    study, _, server, _ = shared
    server.reply = lambda call: error(401)
    with pytest.raises(ConfigError, match="401"):
        study.run("refused")


def test_ctrl_c_stops_the_workers(shared):
    study, _, server, _ = shared
    server.calls.clear()
    server.reply, server.latency = reply, 3
    run = Forked(study, "--model", "interrupted")
    wait_for(lambda: server.calls, "the first request")
    run.interrupt()
    assert run.wait() == 130 and "Traceback" not in run.log, run.log
    server.latency = 0
    assert len(server.calls) < ITEMS


def test_the_results_are_the_same_when_a_worker_is_killed(shared):
    study, alone, server, workers = shared
    server.reply = reply
    alone.run("second")
    server.calls.clear()
    key, victim = next(iter(workers.items()))

    def kill_midway(call):
        if sum(each.authorization == key for each in server.calls) >= 8:
            victim.kill()
        return reply(call)

    server.reply, server.latency = both_at_work(kill_midway), 0.05
    assert study.run("second").exit_status == 0
    assert victim.poll() == -9
    assert study.rows("FROM metrics WHERE model = 'second'") and study.results() == alone.results()
    # The workers may still have been finishing the interrupted run's requests.
    calls = [call for call in server.calls if call.body.get("model") != "interrupted"]
    assert ITEMS < len(calls) <= ITEMS + 4, "only the requests in flight are asked twice"


def test_a_run_ends_when_no_worker_is_left_and_resumes_without_them(shared):
    study, _, server, workers = shared
    settings = study.home.root / "cluster.yaml"
    settings.write_text(settings.read_text() + "wait_seconds: 0\n")
    server.calls.clear()

    def kill_all(call):
        for worker in workers.values() if call.number >= 10 else ():
            worker.kill()
        return reply(call)

    server.reply, server.latency = kill_all, 0.05
    with pytest.raises(LegalAssetsError, match="All workers have died"):
        study.run("last")
    settings.write_text("# No workers.\n")
    tally = study.run("last").tallies["last"]
    assert tally["cached"] >= 4 and tally["cached"] + tally["computed"] == ITEMS


def test_a_broker_that_does_not_answer_is_named_without_its_password(study, server):
    study.write("legal_ptp", 2)
    study.define(server, model=False)
    (study.home.root / "cluster.yaml").write_text(f"broker: redis://:hush@127.0.0.1:{free_port()}/0")
    with pytest.raises(ConfigError, match=r"The broker at 127.0.0.1:\d+, named in cluster.yaml") as caught:
        study.run("model")
    assert "hush" not in str(caught.value)
