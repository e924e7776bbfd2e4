"""The main job, on copies of the invented argument."""

import json
from dataclasses import replace

import dagster as dg
import pytest

from legal_assets.api.evaluation import Call, run_call
from legal_assets.api.session import Session
from legal_assets.core.errors import ConfigError, LegalAssetsError
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Response
from legal_assets.models.baselines import Baseline
from legal_assets.models.registry import resolve_model
from legal_assets.tasks.scotus import benchmark

LONGEST = "baseline:longest"
TOTAL = "FROM leaderboard WHERE model = ? AND level = 'total' AND protocol = 'official'"


@pytest.fixture
def run(cli):
    def run_in_process(*data, model=LONGEST, tasks=("scotus_*",), **options):
        home = Home(cli.home)
        return run_call(home, Call(data, [resolve_model(model, home)], tasks, None, RunOptions(**options), False))

    return run_in_process


def edit_one_question(argument):
    (path,) = argument.glob("justice_*")
    path.write_text(path.read_text().replace("power of sale", "power of sale and of foreclosure"))


def test_only_what_changed_is_computed(run, cli, argument):
    assert run(argument).tallies[LONGEST]["computed"] == 42
    assert run().tallies[LONGEST]["cached"] == 42
    edit_one_question(argument)
    tally = run().tallies[LONGEST]
    assert (tally["computed"], tally["cached"]) == (3, 39)
    assert cli.value("SELECT count(*) FROM outputs WHERE prompt LIKE '%foreclosure%'") == 3


def test_a_result_on_older_items_is_marked(run, cli, argument):
    run(argument)
    edit_one_question(argument)
    run(model="baseline:shortest")
    (old,), (new,) = cli.rows(TOTAL, LONGEST), cli.rows(TOTAL, "baseline:shortest")
    assert (old["complete"], old["rank"], old["note"]) == (False, None, "older dataset version")
    assert (new["complete"], new["rank"]) == (True, 1)


def test_a_limited_run_is_incomplete_and_never_replaces_a_full_one(run, cli, argument):
    run(argument, limit=1)
    assert cli.value(f"SELECT note {TOTAL}", LONGEST) == "limited run"
    assert not cli.value("SELECT bool_or(complete) FROM metrics")
    assert run().tallies[LONGEST]["computed"] == 30
    run(limit=1)
    assert cli.value(f"SELECT complete {TOTAL}", LONGEST)


def test_a_total_with_a_task_missing_has_no_score(run, cli, argument):
    run(argument, tasks=["scotus_j*"])
    (total,) = cli.rows(TOTAL, LONGEST)
    assert (total["score"], total["complete"]) == (None, False)


def test_a_failed_request_is_not_scored_and_is_asked_again(run, cli, argument, monkeypatch):
    answer = Baseline.answer

    def failing_first(self, requests):
        return ((i, Response.failure("down") if i == 0 else response) for i, response in answer(self, requests))

    with monkeypatch.context() as patch:
        patch.setattr(Baseline, "answer", failing_first)
        assert run(argument).exit_status == 1
    assert cli.value("SELECT count(*) FROM scores WHERE protocol = 'official'") == 41
    assert cli.value(f"SELECT note {TOTAL}", LONGEST) == "failed requests"
    assert run().tallies[LONGEST]["computed"] == 1
    assert cli.value(f"SELECT complete {TOTAL}", LONGEST)


def test_responses_before_an_interruption_are_kept(run, argument, monkeypatch):
    answer = Baseline.answer

    def interrupted(self, requests):
        yield from answer(self, requests[:10])
        raise LegalAssetsError("interrupted")

    with monkeypatch.context() as patch, pytest.raises(LegalAssetsError, match="interrupted"):
        patch.setattr(Baseline, "answer", interrupted)
        run(argument)
    assert run().tallies[LONGEST]["computed"] == 32


def test_files_that_go_bad_are_named_and_lose_nothing(run, cli, argument):
    run(argument)
    spoiled = [next(argument.glob(pattern)) for pattern in ("*.pdf", "justice_*")]
    for path in spoiled:
        path.write_bytes(path.read_bytes()[:900])
    outcome = run(argument)
    assert outcome.exit_status == 1
    assert {problem.path for problem in outcome.problems if "cut off" in problem.cause} == set(map(str, spoiled))
    assert (cli.value("SELECT count(*) FROM turns"), cli.value("SELECT count(*) FROM items")) == (37, 14)
    assert "can no longer be read" in cli.value(f"SELECT note {TOTAL} AND score > 0 AND NOT complete", LONGEST)


def test_real_data_replaces_the_sample_and_a_bad_file_does_not(run, cli, argument, tmp_path):
    assert run().sample
    (tmp_path / "bad.pdf").write_text("no PDF")
    assert run(tmp_path / "bad.pdf", tasks=()).exit_status == 1
    assert cli.value("SELECT DISTINCT split FROM metrics") == "sample"
    assert not run(*argument.glob("*.json")).sample
    for table in ("items", "outputs", "scores", "metrics", "leaderboard", "lineage"):
        assert cli.value(f"SELECT DISTINCT split FROM {table}") == "published"
    assert cli.value("SELECT count(*) FROM turns") == 0


def test_a_leak_fails_the_blocking_check_and_stops_only_its_task(run, cli, argument, monkeypatch):
    build_items = benchmark.build_items

    def leaky(kind, *arguments):
        for item in build_items(kind, *arguments):
            yield replace(item, context={**item.context, "current": "the burden of proof"})

    monkeypatch.setattr(benchmark, "build_items", leaky)
    outcome = run(argument)
    assert outcome.exit_status == 1 and "no_answer_leaks" in outcome.problems[0].cause
    assert {each.task for each in outcome.task_splits} == {"scotus_intention", "scotus_prediction", "scotus_advocate"}
    with Session(Home(cli.home)) as session:
        check = dg.AssetCheckKey(dg.AssetKey("items"), "no_answer_leaks")
        evaluated = session.launcher.instance.get_latest_asset_check_evaluation_record(check).evaluation
        assert not evaluated.passed and "scotus_justice/published" in evaluated.metadata["offenders"].value
        with pytest.raises(LegalAssetsError, match="blocked by the check"):
            session.launcher.launch("evaluate", {}, {"dagster/partition": f"{LONGEST}|scotus_justice/published"})


def test_lineage_names_inputs_and_the_dagster_run(run, cli, argument):
    run(argument)
    (lineage,) = cli.rows("FROM lineage WHERE task = 'scotus_justice'")
    assert [each["path"] for each in lineage["input_files"]] == [str(next(argument.glob("justice_*")))]
    assert json.loads(lineage["settings"])["model"] == {"rule": "longest"}
    with Session(Home(cli.home)) as session:
        assert session.launcher.instance.get_run_by_id(lineage["dagster_run_id"]).is_success


def test_a_wrong_name_gets_a_suggestion(run, argument):
    with pytest.raises(ConfigError, match="Did you mean 'longest'"):
        run(argument, model="baseline:longset")
    with pytest.raises(ConfigError, match="Did you mean 'scotus_justice'"):
        run(argument, tasks=["scotus_justic"])


def test_rotations_tell_picking_an_option_from_picking_a_letter(run, cli, argument):
    assert run(argument, tasks=["scotus_i*"], rotations=True).tallies[LONGEST]["requests"] == 4 * 3 * 4
    run(model="baseline:majority", tasks=["scotus_i*"], rotations=True)
    run(tasks=["scotus_i*"])  # A plain run keeps the larger result.
    rows = cli.rows("SELECT model, metric, value FROM metrics WHERE mode = 1 AND protocol = 'official'")
    found = {(row["model"].removeprefix("baseline:"), row["metric"]): row["value"] for row in rows}
    assert [found["longest", name] for name in ("consistency", "letter_bias")] == [1, 0]
    assert [found["majority", name] for name in ("consistency", "letter_bias", "accuracy_over_rotations")] == [
        0,
        0.75,
        0.25,
    ]
    assert cli.value("SELECT count(*) FROM outputs") == 2 * 4 * 3
    assert cli.value("SELECT DISTINCT share FROM option_order WHERE model = ?", LONGEST) == 0.25
    assert cli.value("SELECT letter_bias FROM option_order_by_task WHERE model = 'baseline:majority'") == 0.75


def test_a_reply_that_its_back_end_doubts_is_scored_and_reported(run, argument, monkeypatch):
    doubted = Response("A", error="offsets are in UTF-16 units")
    monkeypatch.setattr(Baseline, "answer", lambda _, requests: ((i, doubted) for i in range(len(requests))))
    outcome = run(argument, tasks=["scotus_j*"])
    assert (outcome.exit_status, outcome.tallies[LONGEST]["failed"]) == (1, 0)
    assert "UTF-16 units" in outcome.problems[-1].cause
