import json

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


def test_a_floor_on_the_wrong_scale_is_an_error(home):
    with pytest.raises(la.LegalAssetsError, match="Did you mean 80"):
        la.gate_early("right30", min=0.8, tasks="leases", home=home)


def test_only_a_variant_takes_its_options_from_another_task(tmp_path, server):
    home, data = tmp_path / "home", [write_task(tmp_path / f"{name}.csv", 8) for name in ("first", "second")]
    serve(home, server, "right100")
    write_task(data[1], 8, edited=range(8))
    for variant, model, has_system in ((None, "right100", False), ("counsel", "right100+counsel", True)):
        run(home, data[0], "right100", system="You are a barrister.", variant=variant)
        before = len(server.calls)
        assert la.gate_early(model, min=50, data=data[1], home=home)
        assert {"barrister" in str(call.body) for call in server.calls[before:]} == {has_system}


def test_a_gate_fails_if_the_file_of_a_stored_result_is_gone(tmp_path, server):
    (folder := tmp_path / "tasks").mkdir()
    _, gone = (write_task(folder / f"{name}.csv", 8) for name in ("kept", "gone"))
    serve(home := tmp_path / "home", server, "right100")
    run(home, folder, "right100")
    gone.unlink()
    found = la.gate_early("right100", min=50, home=home)
    assert not found
    errors = [(each.path, each.cause) for each in found.problems if not each.warning]
    assert errors == [("right100 on gone/test", "its source is gone")]


def test_ids_that_a_file_of_predictions_lacks_are_named(tmp_path):
    (answers := tmp_path / "answers.csv").write_text("id,answer\nq0,yes\n")
    data = write_task(tmp_path / "leases.csv", 2)
    found = la.gate_early(f"predictions:{answers}", min=50, data=data, home=tmp_path / "home")
    assert "ids of leases/test that it lacks: q1" in [each.cause for each in found.problems]


def test_a_gate_tests_the_total_and_fails_on_a_partial_dataset(tmp_path, data):
    """`new` loses every fifth item, and on one task `old` has no right answer, so that task stops early."""
    home, lawbench = tmp_path / "home", data / "lawbench" / "zero_shot"
    run(home, lawbench, "baseline:random", tasks="lawbench_*", limit=1)
    items = la.sql("SELECT task, item_id, answer FROM items ORDER BY ALL", home=home).rows()
    for name, is_wrong in (("old", lambda n, task: task == "lawbench_1_2"), ("new", lambda n, task: n % 5 == 0)):
        rows = (
            {"task": task, "id": item_id, "answer": "不知道" if is_wrong(n, task) else answer}
            for n, (task, item_id, answer) in enumerate(items)
        )
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    new, old = (f"predictions:{tmp_path / name}.jsonl" for name in ("new", "old"))

    found = la.gate_early(new, against=old, home=home)
    *tasks, total = found.outcomes
    assert len(tasks) == 20 and all(each.passed for each in tasks)
    assert (total.task, total.verdict, total.asked) == ("total of lawbench", "lower", total.items)
    run(home, lawbench, new, old)
    assert [each.task for each in la.gate(new, against=old, home=home).failures if each.kind == "against"] == [
        total.task
    ]

    found = la.gate_early(old, min=10, tasks="lawbench_2_8", home=home)
    assert found.outcomes[0].passed and not found
    assert any("is a partial or doubtful dataset" in each.cause for each in found.problems)
