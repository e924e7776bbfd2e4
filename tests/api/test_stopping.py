import pytest
import yaml

import legal_assets as la
from tests.analysis.invented import number_in, reply, run, serve, write_task
from tests.mock_openai import MockOpenAI, completion, error
from tests.support import Cli


def faulty_reply(call):
    if "broken" in call.body["model"] and number_in(call.prompt) % 5 == 0:
        return error(400)
    return completion("Let me see", finish_reason="length") if "slow" in call.body["model"] else reply(call)


@pytest.fixture(scope="module")
def server():
    with MockOpenAI(faulty_reply) as running:
        yield running


@pytest.fixture(scope="module")
def home(tmp_path_factory, server):
    folder = tmp_path_factory.mktemp("stopping")
    home = folder / "home"
    serve(home, server, "right90", "right30", "right85", "right100", "right90broken", "right90slow", "right50")
    entries = yaml.safe_load((home / "models.yaml").read_text())
    entries["models"]["right50"]["settings"]["price"] = {"input": 1000, "output": 0}
    (home / "models.yaml").write_text(yaml.safe_dump(entries))
    data = [write_task(folder / f"{name}.csv", size) for name, size in (("leases", 200), ("pooled", 40), ("short", 40))]
    (folder / "pooled.yaml").write_text("metric: macro_f1")
    run(home, [*data, folder / "pooled.yaml"], "right90", limit=2)
    return home


def test_a_clear_gap_stops_early_stores_no_score_and_counts_toward_a_full_run(home, server):
    cli, before = Cli(home), len(server.calls)
    results = cli.rows("FROM result_history")
    (outcome,) = la.compare_early("right30", "right90", tasks="leases", home=home).outcomes
    assert (outcome.verdict, outcome.items) == ("lower", 200)
    assert 2 * outcome.asked - 2 <= outcome.computed == len(server.calls) - before <= 2 * outcome.asked <= 80
    assert cli.rows("FROM result_history") == results
    assert run(home, (), "right30", tasks="leases").computed == 200 - outcome.asked


def test_close_models_end_undecided_and_pass_a_gate(home):
    (outcome,) = la.compare_early("right85", "right90", tasks="short", home=home).outcomes
    assert (outcome.verdict, outcome.asked) == ("undecided", 40)
    assert la.gate_early("right85", against="right90", tasks="short", home=home)


def test_a_gate_settles_a_floor_early_either_way(home):
    passed, failed = (la.gate_early(model, min=60, tasks="leases", home=home) for model in ("right100", "right30"))
    assert (passed.passed, failed.passed) == (True, False)
    assert max(passed.outcomes[0].asked, failed.outcomes[0].asked) <= 48


def test_a_pooled_score_is_judged_on_all_items(home):
    (outcome,) = la.compare_early("right100", "right30", tasks="pooled", home=home).outcomes
    assert (outcome.verdict, outcome.asked) == ("higher", 40)
    assert "not a mean over items" in outcome.note


@pytest.mark.parametrize(("model", "note"), [("right90broken", "failed"), ("right90slow", "ended before an answer")])
def test_a_faulty_set_up_gives_no_verdict(home, model, note):
    found = la.compare_early("right100", model, tasks="leases", home=home)
    assert (found.exit_status, found.outcomes[0].verdict) == (1, "failed")
    assert note in found.outcomes[0].note


def test_the_cap_holds_and_the_gate_does_not_pass(home):
    found = la.gate_early("right50", min=50, tasks="leases", max_cost=1, home=home)
    assert not found and "--max-cost" in found.outcomes[0].note
    assert 0 < found.spent_usd <= 1
    assert Cli(home).value("SELECT sum(cost_usd) FROM spend WHERE model = 'right50'") == pytest.approx(found.spent_usd)


def test_the_commands(home):
    cli, early = Cli(home), ("--stop-early", "--task", "leases")
    assert "right90 is better than right30" in cli("compare", "right90", "right30", *early).stdout
    assert cli.json("gate", "right30", "--against", "right90", *early, status=1)["outcomes"][0]["verdict"] == "lower"
