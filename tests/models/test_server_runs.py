"""Whole runs of a model on a server, and dry runs before them."""

import signal
import subprocess
import threading

import pytest

from legal_assets.api.evaluation import Call, forecast_call, run_call
from legal_assets.cli._dry_run import print_dry_run
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.models.registry import resolve_model
from tests.mock_openai import KEY, MockOpenAI, completion, error
from tests.support import SMALL_MODEL, wait_for

ENTRY = """
models:
  api: {model: 'openai:m', settings: {retries: 1, reasoning_tokens: 0, price: {input: 1000, output: 5000}}}
"""
TASK = "scotus_prediction"
RUN = ("run", "--model", "api", "--task", TASK, "--no-baselines")


@pytest.fixture
def server(cli, monkeypatch):
    cli.home.mkdir()
    (cli.home / "models.yaml").write_text(ENTRY)
    with MockOpenAI() as mock:
        for name, value in mock.env.items():
            monkeypatch.setenv(name, value)
        yield mock


def plan(home, model="api", data=(), **options):
    return Call(data, [resolve_model(model, home)], [TASK], options=RunOptions(**options), baselines=False)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_failed_item_is_not_scored_and_the_next_run_asks_only_for_it(cli, server):
    server.reply = lambda call: error(500, f"for {KEY}") if call.prompt == server.calls[0].prompt else "A"
    home = Home.locate(cli.home)
    outcome = run_call(home, plan(home))
    tally = outcome.tallies["api"]
    assert outcome.exit_status == 1 and 0 < tally["failed"] < tally["requests"]
    assert not cli.rows("FROM scores JOIN outputs USING (model, task, item_id, mode) WHERE status = 'failed'")
    assert cli.value("SELECT DISTINCT error FROM outputs WHERE status = 'failed'") == "HTTP 500: for [hidden]"
    assert forecast_call(home, plan(home)).forecasts["api"].computed == 1

    server.reply, asked = lambda call: "B", len(server.calls)
    assert run_call(home, plan(home)).exit_status == 0
    assert len(server.calls) == asked + 1
    (totals,) = cli.rows("SELECT prompt_tokens, output_tokens, cost_usd FROM results")
    expected = {"prompt_tokens": 100, "output_tokens": 2, "cost_usd": 0.11}
    assert totals == pytest.approx({name: each * tally["requests"] for name, each in expected.items()})


def test_a_wrong_key_is_a_configuration_error_and_is_written_nowhere(cli, server):
    server.reply = lambda call: error(401, f"Incorrect API key: {KEY}")
    done = cli(*RUN, status=2)
    assert "rejects the key in OPENAI_API_KEY" in done.stderr
    assert KEY not in done.stdout + done.stderr
    assert [path for path, content in contents(cli.home).items() if KEY.encode() in content] == []
    assert {call.attempt for call in server.calls} == {1}


def test_ctrl_c_does_not_wait_for_slow_replies_and_keeps_those_that_came(cli, server):
    release = threading.Event()
    server.reply = lambda call: "A" if call.number <= 3 else str(release.wait(300))
    with subprocess.Popen(cli.command(*RUN), env=cli.environment, stderr=subprocess.PIPE, text=True) as run:
        try:
            wait_for(lambda: sum(log.read_text().count("\n") for log in cli.home.glob("responses/*/*")) == 3, "replies")
            run.send_signal(signal.SIGINT)
            _, stderr = run.communicate(timeout=60)
        finally:
            run.kill()
            release.set()
    assert run.returncode != 0 and "Traceback" not in stderr, stderr
    answered, asked = {call.prompt for call in server.calls[:3]}, len(server.calls)
    home = Home.locate(cli.home)
    assert run_call(home, plan(home)).exit_status == 0
    abandoned = cli.value("SELECT count(*) FROM spend WHERE cost_usd IS NULL AND error LIKE '%before the reply%'")
    assert abandoned == asked - 3 > 0
    assert answered.isdisjoint(call.prompt for call in server.calls[asked:])


def test_requests_in_flight_at_a_kill_are_in_spend_with_an_unknown_cost(cli, server):
    release = threading.Event()
    server.reply = lambda call: "A" if call.number <= 2 else str(release.wait(300))
    (cli.home / "models.yaml").write_text(ENTRY.replace("retries: 1", "concurrency: 1"))
    with subprocess.Popen(cli.command(*RUN), env=cli.environment, stderr=subprocess.DEVNULL) as run:
        try:
            wait_for(lambda: len(server.calls) == 3, "a third request")
        finally:
            run.kill()
            run.wait()
            release.set()
    counted = cli("sql", "SELECT count(*) AS sent, count(cost_usd) AS priced FROM spend", "--format", "csv")
    assert counted.stdout.split() == ["sent,priced", "3,2"]


def test_a_dry_run_gives_the_runs_counts_and_changes_nothing(cli, server, argument, capsys):
    home = Home.locate(cli.home)
    server.reply = lambda call: completion("A", usage=(len(call.prompt) // 4, 2))
    run_call(home, plan(home, limit=1))
    before, asked = contents(cli.home), len(server.calls)

    # These are the sample's files as the user's own, so a real run takes the sample's results away.
    foretold = cli.json(*RUN, "--data", argument, "--dry-run")
    assert (contents(cli.home), len(server.calls)) == (before, asked)

    tally = run_call(home, plan(home, data=[argument])).tallies["api"]
    counts = ("requests", "computed", "cached")
    assert [foretold[name] for name in counts] == [tally[name] for name in counts]
    assert 0 < tally["computed"] < tally["requests"]
    assert foretold["prompt_cost_usd"] == pytest.approx(tally["spent_usd"], rel=0.1)
    assert foretold["max_cost_usd"] == pytest.approx(foretold["prompt_cost_usd"] + tally["computed"] * 256 * 0.005)

    capsys.readouterr()
    print_dry_run(forecast_call(home, plan(home)), as_json=False)
    (row,) = (line.split() for line in capsys.readouterr().out.splitlines() if line.split()[:1] == ["api"])
    assert (row[1:4], row[-1]) == ([str(tally["requests"])] * 2 + ["0"], "0")


def test_a_dry_run_of_a_local_model_needs_no_weights(tmp_path):
    from transformers import AutoConfig, AutoTokenizer

    folder = tmp_path / "no-weights"
    for part in (AutoConfig, AutoTokenizer):
        part.from_pretrained(SMALL_MODEL).save_pretrained(folder)
    home = Home.locate(tmp_path / "home")
    (forecast,) = forecast_call(home, plan(home, f"hf:{folder}")).forecasts.values()
    assert 0 < forecast.computed_tokens < forecast.prompt_tokens
    assert (forecast.tokens_estimated, forecast.max_cost_usd) == (False, 0)
