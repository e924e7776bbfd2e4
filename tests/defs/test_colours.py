"""What the UI shows, read from the instance. test_browser.py has the real UI."""

import os
import random
from contextlib import suppress

import dagster as dg
import pytest
import yaml

import legal_assets as la
from legal_assets.core.errors import ConfigError
from legal_assets.defs.reconciling import register_partitions
from legal_assets.engine import result_work
from legal_assets.tasks.custom.task import OwnChoiceTask
from scripts.local_cluster import LocalCluster, find_program
from tests.defs.shown import Shown, write_table
from tests.mock_openai import completion, error
from tests.study import reply

LEASES, WILLS = "m|leases/test", "m|wills/test"


@pytest.fixture
def shown(study, server):
    for task in ("leases", "wills"):
        write_table(study, task, 4)
    study.define(server, m=False)
    found = Shown(study)
    with found.instance:
        yield found


def test_a_limited_or_failed_command_line_run_is_not_green(shown, study, server):
    study.run("m", limit=2)
    assert shown.green() == shown.failed() == set()
    shown.tick()
    found = shown.metadata("metrics", LEASES, observed=True)
    assert "limit" in found["state"] and found["scores and baselines"][0]["n"] == "2" and not shown.has_badge(LEASES)
    server.reply = lambda call: error(500) if "wills" in call.prompt else reply(call)
    study.run("m")
    for _ in ("before the sensor has looked", "after"):
        assert (shown.green("outputs"), shown.failed("outputs")) == ({LEASES}, {WILLS})
        assert "500" in shown.metadata("outputs", WILLS, observed=True)["state"]
        shown.tick()
    assert "m on wills/test: 2 of 4 requests failed" in shown.check("outputs", "requests_succeeded").description


def test_a_stale_result_stays_grey_when_a_key_is_added_and_is_green_again_when_the_edit_is_undone(shown, study):
    study.run("m")
    write_table(study, "leases", 4, edition=1)
    shown.tick()
    register_partitions(shown.instance, shown.store, ["openai:new"])
    assert (shown.green(), shown.green("items")) == ({WILLS}, {"wills/test"})
    assert "auto_spend" in shown.metadata("metrics", LEASES, observed=True)["state"]
    write_table(study, "leases", 4)
    shown.tick()
    assert shown.green() == {LEASES, WILLS} and shown.check("leaderboard", "results_are_current").passed


def test_a_result_is_not_green_while_its_file_cannot_be_read(shown, study):
    study.run("m")
    (study.data / "leases.csv").write_bytes(b"\0\1\2")
    shown.tick()
    assert shown.green() == {WILLS}
    assert "leases.csv" in shown.check("source_files", "files_are_readable").description
    (failure,) = shown.materialize(LEASES)
    assert "can no longer be read" in failure and "leases.csv" in failure and shown.green() == {WILLS}
    write_table(study, "leases", 4)
    shown.tick()
    assert shown.green() == {LEASES, WILLS}


def test_a_range_keeps_stored_options_and_a_failed_result_does_not_turn_the_others_red(shown, study, server):
    study.run("m", tasks=["leases"], fewshot=1)
    shown.tick()
    history = study.rows("FROM result_history")
    server.reply = lambda call: error(401)
    (failure,) = shown.materialize(LEASES, WILLS)
    assert "401" in failure and study.rows("FROM result_history") == history
    assert (shown.green(), shown.failed()) == ({LEASES}, {WILLS})
    write_table(study, "leases", 4, edition=1)
    shown.tick()
    assert (shown.green(), shown.failed()) == (set(), {WILLS})


def test_a_new_home_shows_the_sample_and_the_form_runs_its_fields_task(study):
    shown = Shown(study)
    with shown.instance:
        shown.tick()
        assert {"scotus_justice/sample", "contract_review/sample"} <= shown.green("items")
        assert shown.launch("run", {"tasks": ["contract_review"]}) == []
        assert "invented-careful|contract_review/sample" in shown.green()


def test_a_history_with_false_and_missing_events_is_corrected(shown, study):
    study.run("m")
    shown.instance.wipe_assets([dg.AssetKey("outputs")])
    shown.instance.report_runless_asset_event(
        dg.AssetMaterialization("metrics", partition="baseline:random|wills/test")
    )
    shown.tick()
    assert shown.green("outputs") == shown.green("metrics") == {LEASES, WILLS}
    assert shown.metadata("outputs", WILLS)["requests"] == 4


def test_the_sensor_leaves_a_check_to_the_run_that_is_about_to_make_it(shown, study):
    study.run("m")
    run = shown.instance.create_run_for_job(shown.definitions.resolve_job_def("generate"))
    shown.tick()
    key = dg.AssetCheckKey(dg.AssetKey("generated_questions"), "nothing_is_skipped")
    assert shown.instance.get_latest_asset_check_evaluation_record(key).run_id == run.run_id
    shown.instance.report_run_canceled(run)
    shown.tick()
    assert shown.check("generated_questions", "nothing_is_skipped").passed


def test_a_result_shows_its_score_beside_the_baselines_with_a_query_that_runs(shown, study):
    study.run("m", baselines=True)
    found = shown.metadata("metrics", LEASES)
    (expected,) = study.rows(
        "SELECT value, ci_low, ci_high FROM metrics "
        "WHERE model = 'm' AND task = 'leases' AND metric = 'score' AND protocol = 'official'"
    )
    assert (found["score"], found["ci_low"], found["ci_high"]) == pytest.approx(expected, abs=0.01)
    assert {"m", "baseline:longest"} <= {row["model"] for row in found["scores and baselines"]}
    assert (found["computed"], found["cached"], found["failed"], found["cost_usd"]) == (4, 0, 0, "unknown")
    assert "Invented question" in found["preview"][0]["prompt"]
    assert {row[:2] for row in study.rows(found["sql"])} == {("m", "leases")}


def test_the_form_takes_a_study_a_variant_and_a_cap(shown, study, server):
    added = {"name": "priced", "model": "openai:p", "base_url": server.url, "input_price": 1.0, "output_price": 1.0}
    file = study.home.root / "models.yaml"
    file.write_text(f"# A comment of the user's.\n{file.read_text()}")
    assert shown.launch("add_model", added) == [] and file.read_text().startswith("# A comment")
    before = file.read_text()
    assert (
        "Did you mean" in shown.launch("add_model", added | {"settings": {"concurency": 2}})[0]
        and file.read_text() == before
    )

    (path := study.folder / "study.yaml").write_text(
        "data: [data]\nmodels: [priced]\nvariants: {a: {}, b: {system: Hi}}"
    )
    assert "max-cost" in shown.launch("run", {"study": str(path), "max_cost": 0.0, "baselines": False})[0]
    assert server.calls == [] and len(shown.failed()) == 4
    assert shown.launch("run", {"study": str(path), "baselines": False}) == []
    assert shown.materialize("priced|wills/test", variant="c", options={"fewshot": 1}) == []
    models = ("priced+a", "priced+b")
    assert shown.green() == {
        "priced+c|wills/test",
        *(f"{m}|{task}/test" for m in models for task in ("leases", "wills")),
    }


def test_replies_that_were_cut_off_fail_the_health_check(shown, study, server):
    server.reply = lambda call: completion("<think>Let me see", finish_reason="length")
    study.run("m", method="generate", tasks=["wills"])
    check = shown.check("metrics", "results_are_healthy")
    assert not check.passed and "m on wills/test" in check.description and shown.failed() == {WILLS}


def test_status_the_catalog_the_gate_and_the_colours_agree_after_random_events(shown, study, server, monkeypatch):
    chance, tasks, models = random.Random(1), ["leases", "wills"], ["m", "baseline:longest"]
    study.run("m", tasks=["leases"])
    study.run("baseline:longest", tasks=["wills"])

    def materialize(**config):
        keys = [f"{chance.choice(models)}|{task}/test" for task in shown.instance.get_dynamic_partitions("task_split")]
        shown.materialize(chance.choice(keys).removesuffix("/test"), **config)

    def fail():
        status = chance.choice([401, 500])
        server.reply = lambda call: error(status)
        materialize(options={"use_cache": False})
        server.reply = reply

    def cancel():
        def interrupted(*_):
            raise dg.DagsterExecutionInterruptedError

        with monkeypatch.context() as patch, suppress(dg.DagsterExecutionInterruptedError):
            patch.setattr(result_work, chance.choice(["build_outputs", "build_scores", "build_metrics"]), interrupted)
            materialize(options={"use_cache": False})

    def edit():
        write_table(study, chance.choice(tasks), 4, edition=chance.randrange(3))

    def delete():
        write_table(study, "leases", 4)
        (study.data / "wills.csv").unlink(missing_ok=True)

    def limit():
        materialize(options={"limit": 2})

    def command():
        study.run(chance.choice(models))

    def change_model():
        file = study.home.root / "models.yaml"
        entries = yaml.safe_load(file.read_text())
        entries["models"]["m"]["settings"]["revision"] = chance.choice("ab")
        file.write_text(yaml.safe_dump(entries))

    def raise_version():
        monkeypatch.setattr(OwnChoiceTask, chance.choice(["prompt_version", "scorer_version"]), str(chance.random()))
        shown.cursor = None  # An upgrade restarts the daemon.

    def break_file():
        (study.data / "leases.csv").write_bytes(b"\0\1\2")

    actions = [materialize, edit, edit, fail, cancel, cancel, delete, limit, command, command]
    actions += [change_model, change_model, raise_version, break_file]
    chance.shuffle(actions)
    seen = set()
    for position, action in enumerate(actions):
        action()
        shown.tick()
        status = la.status(home=study.home.root)
        outdated = {f"{each.key.model}|{each.key.task_split}" for each in status.stale}
        rows = study.rows("SELECT model, task, model || '|' || task || '/' || split, complete, limited FROM results")
        expected = {key for *_, key, complete, _ in rows if complete}
        where = f"after {[each.__name__ for each in actions[: position + 1]]}"
        for model, task, key, complete, limited in rows:
            assert complete == (key not in outdated and not limited), where
            assert la.gate(model, min=0, tasks=task, home=study.home.root).passed == complete, where
        for asset in ("outputs", "scores", "metrics"):
            assert shown.green(asset) == expected, where
            assert shown.keys("IN_PROGRESS", asset) == set(), where
        assert {key for *_, key, _, _ in rows if shown.has_badge(key)} == expected, where
        retries = {f"{each.key.model}|{each.key.task_split}" for each in status.stale if each.action == "retry"}
        assert retries <= shown.failed() and not shown.failed() & expected, where
        seen.add(frozenset(expected))
    assert len(seen) > 2


def test_an_edit_takes_green_away_under_postgresql_too(study):
    try:
        find_program("redis-server"), find_program("postgres")
    except ConfigError as missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(missing))
    write_table(study, "leases", 4)
    with LocalCluster(study.home) as cluster:
        cluster.start_servers()
        study.run("baseline:longest")
        shown = Shown(study)
        with shown.instance:
            assert "Postgres" in type(shown.instance.run_storage).__name__
            assert shown.green() == {"baseline:longest|leases/test"}
            write_table(study, "leases", 4, edition=1)
            shown.tick()
            assert shown.green() == set() and not shown.check("leaderboard", "results_are_current").passed
