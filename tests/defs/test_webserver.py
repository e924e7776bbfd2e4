"""One home under a real webserver and daemon, taken through backfills, faults and edits in this order."""

import shutil

import pytest

from legal_assets.core.bundled import SAMPLE
from tests.dagster_server import serving
from tests.defs.shown import Shown, write_table
from tests.mock_openai import MockOpenAI, error
from tests.study import Study, reply
from tests.support import SAMPLE_ARGUMENT, Cli, wait_for

TABLES = ["leases/test", "wills/test"]
COMPLETE = "SELECT model || '|' || task || '/' || split FROM results WHERE complete"


def pairs(models, tasks=TABLES):
    return {f"{model}|{task}" for model in models for task in tasks}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("webserver"))
    for task in ("leases", "wills"):
        write_table(study, task, 4)
    (transcript,) = SAMPLE_ARGUMENT.glob("*.pdf")
    shutil.copy(transcript, study.data)
    shutil.copytree(SAMPLE / "citations", study.data / "citations")
    with MockOpenAI(reply) as server:
        study.define(server, paid=False, broken=False)
        study.run("paid", tasks=["leases"], fewshot=2)
        (study.home.root / "automation.yaml").write_text("sensor_seconds: 3")
        cli, shown = Cli(study.home.root), Shown(study)
        with shown.instance, serving(cli.command("ui"), cli.environment, study.folder / "log") as ui:
            ui.switch_sensor("keep_current", on=False)
            yield ui, study, server, shown


def complete(study):
    return {key for (key,) in study.rows(COMPLETE)}


def test_a_job_backfill_stores_every_result_and_keeps_stored_options(running):
    ui, study, server, _ = running
    history = "FROM result_history WHERE model = 'paid' AND task = 'leases'"
    before, wanted = study.rows(history), pairs(["baseline:random", "paid"])
    assert ui.backfill(sorted(wanted), job="evaluate") == "COMPLETED_SUCCESS"
    assert complete(study) == wanted and study.rows(history) == before and len(server.calls) == 8
    assert ui.colours("outputs") == ui.colours("metrics") == (wanted, set())


def test_an_asset_backfill_passes_over_pairs_that_make_no_sense_and_ends_with_the_report(running):
    ui, study, _, shown = running
    tasks = shown.instance.get_dynamic_partitions("task_split")
    (citations,) = set(tasks) - set(TABLES)
    models, earlier = ["baseline:longest", "baseline:random"], complete(study)
    assets = ["outputs", "scores", "metrics", "leaderboard", "report"]
    assert ui.backfill(sorted(pairs(models, tasks)), assets=assets) == "COMPLETED_SUCCESS"
    assert complete(study) == earlier | pairs(models) and not study.rows(
        "FROM results WHERE task = ?", citations.split("/")[0]
    )
    assert ui.colours("outputs") == ui.colours("metrics") == (complete(study), set())
    assert "baseline:longest" in (study.home.root / "report.html").read_text(encoding="utf-8")
    rows = shown.metadata("leaderboard")["results by task"]
    assert [(row["task"], row["model"]) for row in rows[:2]] == [(task, "paid") for task in TABLES]
    assert len(rows) == 6 and "[" in rows[0]["official"] and "baseline:" in rows[0]["best baseline"]
    wait_for(lambda: ui.sync("leaderboard") == ui.sync("report") == "FRESH", "nothing to be unsynced")


def test_a_broken_server_fails_its_partition_and_a_generation_says_what_it_skipped(running):
    ui, study, server, shown = running
    server.reply = lambda call: error(500) if call.body["model"] == "broken" else reply(call)
    runs = [ui.launch("evaluate", partition="broken|wills/test"), ui.launch("generate")]
    assert list(map(ui.outcome, runs)) == ["FAILURE", "SUCCESS"]
    assert ui.colours("outputs") == (complete(study), {"broken|wills/test"})
    assert "500" in shown.metadata("outputs", "broken|wills/test", observed=True)["state"]
    check = shown.check("generated_questions", "nothing_is_skipped")
    assert not check.passed and "intention: was not generated, because it needs a model" in check.description


def test_with_the_sensor_off_an_edit_shows_as_stale_and_bad_files_fail_checks(running):
    ui, study, _, shown = running
    runs, unaffected = shown.instance.get_runs_count(), {key for key in complete(study) if "wills" in key}
    write_table(study, "leases", 4, edition=1, more="9,An invented question with a bad answer?,one,two,three,Z\n")
    (study.data / "deeds.csv").write_text('id,question,A,B,answer\n1,"An open quote,one,two,A\n')

    def descriptions():
        found = shown.check("source_files", "files_are_readable"), shown.check("items", "rows_are_usable")
        return " ".join(check.description for check in found if not check.passed)

    wait_for(lambda: "deeds.csv" in descriptions() and ui.colours()[0] == unaffected, "the checks and colours", 60)
    assert "leases.csv" in descriptions() and "6" in descriptions() and "Z" in descriptions()
    assert (
        "paid on leases/test: stale: the dataset changed"
        in shown.check("leaderboard", "results_are_current").description
    )
    assert [ui.sync("items", task) for task in TABLES] == ["STALE", "FRESH"]
    assert ui.sync("metrics", "paid|wills/test") == "FRESH" and shown.instance.get_runs_count() == runs


def test_with_the_sensor_on_an_edit_takes_two_runs_that_say_why(running):
    ui, study, server, shown = running
    (study.data / "deeds.csv").unlink()
    write_table(study, "leases", 4, edition=1)
    earlier, calls = shown.instance.get_runs_count(), len(server.calls)
    ui.switch_sensor("keep_current", on=True)
    followed = pairs(["baseline:longest", "baseline:random"]) | {"paid|wills/test"}
    wait_for(lambda: ui.colours()[0] == followed == complete(study), "the baselines")
    runs = shown.instance.get_runs()[:-earlier]
    reasons = [run.tags["legal-assets/reason"] for run in reversed(runs)]
    assert reasons == ["leases.csv is changed", "leases/test: the dataset changed"] and len(server.calls) == calls
    assert "auto_spend" in shown.check("leaderboard", "results_are_current").description
