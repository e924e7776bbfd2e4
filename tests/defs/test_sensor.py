"""The sensor's decisions and the jobs that it launches, without a daemon. test_browser.py has the real one."""

import json
import shutil

import pytest

import legal_assets as la
from legal_assets.core.errors import ConfigError
from legal_assets.defs.instance import QUIET_RUN, open_instance
from legal_assets.defs.location import build_definitions
from legal_assets.defs.triggers import decide
from legal_assets.engine import unattended
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.models.base import Identity
from legal_assets.models.hf.backend import HuggingFace
from legal_assets.store.store import Store
from legal_assets.tasks.laiw.task import LaiwTask
from tests.mock_openai import error
from tests.study import reply
from tests.support import SAMPLE_ARGUMENT, Cli


def launch(study, job, config=None, tags=None, *, may_fail=False):
    with open_instance(study.home) as instance:
        job = build_definitions(study.home).resolve_job_def(job)
        job.execute_in_process(QUIET_RUN | (config or {}), instance, tags=tags, raise_on_error=not may_fail)


def settle(study):
    """Tick until the sensor asks for nothing, and return the group of each run that it asked for."""
    groups = []
    with open_instance(study.home) as instance:
        while requests := decide(instance, Store(study.home)).run_requests:
            for request in requests:
                launch(study, request.job_name, request.run_config, request.tags, may_fail=True)
                groups.append(request.tags["legal-assets/group"])
            assert len(groups) < 12, groups
    return groups


def reasons(study):
    return {(each.key.model, each.key.task): each.reason for each in la.status(home=study.home.root).stale}


def test_automation_follows_an_edit_only_if_it_may_spend_or_needs_no_request(study, server):
    study.write("legal_ptp", 4)
    study.write("legal_ctp", 4)
    study.define(server, allowed=True, guarded=False)
    study.run("allowed", "guarded")
    study.write("legal_ptp", 4)
    assert settle(study) == []

    study.write("legal_ptp", 4, answers={0: "C"})
    server.calls.clear()
    assert settle(study) == ["sources:", "allowed", "guarded"]
    assert server.calls == [] and reasons(study) == {}

    study.write("legal_ptp", 4, answers={0: "C"}, questions={1: "Reworded"})
    shown = Cli(study.home.root).json("status")
    assert shown["files"] == [{"path": str(study.data / "legal_ptp.jsonl"), "change": "changed"}]
    assert [(row["model"], row["task"], row["reason"], row["held"]) for row in shown["stale"]] == [
        ("allowed", "legal_ptp", "the dataset changed", False),
        ("guarded", "legal_ptp", "the dataset changed", True),
    ]
    assert "1 paid request" in shown["stale"][1]["automation"] and shown["current"] == 2
    assert study.rows("SELECT model FROM results WHERE stale ORDER BY 1") == [("allowed",), ("guarded",)]
    assert settle(study) == ["sources:", "allowed"]
    launch(study, "refresh_everything")
    assert [(call.body["model"], call.prompt) for call in server.calls] == [("allowed", "Reworded")]
    assert study.rows("SELECT model, task FROM results WHERE stale") == [("guarded", "legal_ptp")]

    # The same again, with a survey that wrongly finds everything cached.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(unattended, "count_uncached", lambda *_: 0)
        assert settle(study) == ["guarded"]
    assert len(server.calls) == 1


def test_each_edit_costs_one_request_also_when_it_is_made_during_a_run(study, server):
    study.write("legal_ptp", 3)
    study.define(server, model=True)
    study.run("model")
    server.calls.clear()
    server.reply = lambda call: study.write("legal_ptp", 3, questions={1: "First", 2: "Second"}) and reply(call)
    study.write("legal_ptp", 3, questions={1: "First"})
    assert settle(study) == ["sources:", "model"] * 2
    assert [call.prompt for call in server.calls] == ["First", "Second"] and reasons(study) == {}


def test_a_report_follows_a_command_and_goes_on_leaving_out_the_replies(study, server):
    study.write("legal_ptp", 3)
    study.define(server, **{"the-later-model": False})
    study.run("baseline:random")
    path = la.report(items=False, home=study.home.root).path
    study.run("the-later-model")
    assert settle(study) == ["report:"]
    for file in (path, study.home.dagster / "storage" / "report.html"):
        assert "the-later-model" in (text := file.read_text(encoding="utf-8")) and "Invented question" not in text


def test_a_report_on_one_matter_is_not_replaced_by_one_on_all(study):
    study.write("legal_ptp", 3)
    study.write("legal_ctp", 3)
    study.run("baseline:random", "baseline:majority")
    limits = {"tasks": ["legal_ptp"], "models": ["baseline:random"]}
    launch(study, "write_report", {"ops": {"report": {"config": limits}}})
    study.write("legal_ptp", 4)
    assert "report:" not in settle(study)
    text = (study.home.root / "report.html").read_text(encoding="utf-8")
    assert "question 2 of legal_ptp" in text and "legal_ctp" not in text and "baseline:majority" not in text


def test_a_call_extends_to_new_tasks_with_its_own_globs_and_options(study, server):
    study.write("legal_ptp", 4)
    study.define(server, model=True)
    study.run("model", tasks=["legal_?tp"], limit=2, baselines=True)
    study.write("legal_ctp", 4)
    study.write("legal_lqa", 4)
    assert settle(study) == ["sources:", "baselines:", "model"]
    assert study.rows("SELECT DISTINCT task, requests FROM results ORDER BY 1") == [("legal_ctp", 2), ("legal_ptp", 2)]
    assert study.rows("SELECT count(DISTINCT model), count(*) FROM results") == study.rows(
        "SELECT count(*), 2 * count(*) FROM results WHERE task = 'legal_ptp'"
    )


def test_a_new_scorer_asks_nothing_and_a_new_prompt_touches_only_its_task(study, server, monkeypatch):
    for task in ("legal_ptp", "legal_ctp"):
        study.write(task, 3)
    study.define(server, model=False)
    study.run("model")
    for part, reason in (("scorer_version", "the scorer changed"), ("prompt_version", "the prompt changed")):
        real = getattr(LaiwTask, part).fget
        changed = property(lambda task, real=real: "new" if task.name == "legal_ptp" else real(task))
        monkeypatch.setattr(LaiwTask, part, changed)
        assert reasons(study) == {("model", "legal_ptp"): reason}
        # A new prompt is checked for leaks before it is asked.
        assert settle(study) == ["sources:"] * (part == "prompt_version") + ["model"]
        assert study.rows(f"SELECT task FROM lineage WHERE {part} = 'new'") == [("legal_ptp",)]
    assert len(server.calls) == 6


def test_failed_work_is_retried_by_the_nightly_schedule(study, server):
    study.write("legal_ptp", 3)
    study.define(server, flaky=True)
    server.reply = lambda call: error(500) if "question 1" in call.prompt else reply(call)
    assert study.run("flaky").exit_status == 1
    study.define(server, flaky=True, locked=True)
    server.reply = lambda call: error(401)
    assert settle(study) == ["locked"]
    found = reasons(study)
    assert "1 of its requests failed" in found["flaky", "legal_ptp"] and "401" in found["locked", "legal_ptp"]

    server.reply = reply
    assert settle(study) == []
    launch(study, "refresh_everything")
    assert study.rows("SELECT model, failed FROM results ORDER BY 1") == [("flaky", 0), ("locked", 0)]


def test_a_sealed_split_is_never_touched(study, server, monkeypatch):
    study.write("legal_ptp", 3)
    study.define(server, old=True)
    study.run("old")
    monkeypatch.setattr(LaiwTask, "sealed_splits", ("test",))
    study.write("legal_ptp", 4)
    study.define(server, old=True, new=True)
    assert settle(study) == ["sources:"]
    launch(study, "refresh_everything")
    (stale,) = la.status(home=study.home.root).stale
    assert "sealed" in stale.held
    assert len(server.calls) == 3 and study.rows("FROM sealed_uses") == []


def test_a_deleted_sources_results_are_archived_and_restored_from_the_cache(study, server, tmp_path):
    kept, _ = shutil.copy(study.write("legal_ptp", 3), tmp_path), study.write("legal_ctp", 3)
    study.define(server, model=False)
    study.run("model")
    (study.data / "legal_ptp.jsonl").unlink()
    assert [key.task for key in la.status(home=study.home.root).orphaned] == ["legal_ptp"]
    settle(study)
    for table in ("items", "outputs", "scores", "metrics"):
        assert study.rows(f"SELECT DISTINCT task FROM {table}") == [("legal_ctp",)]
        assert len(study.rows(f"SELECT DISTINCT task FROM {table}_history")) == 2
    shutil.copy(kept, study.data)
    settle(study)
    assert len(study.rows("FROM results")) == 2 and len(server.calls) == 6


def test_the_history_shows_which_items_moved_a_score(study, server):
    server.reply = lambda call: "B" if call.prompt == "Reworded" else "A"
    study.write("legal_ptp", 4)
    study.define(server, model=False)
    study.run("model")
    study.write("legal_ptp", 5, questions={1: "Reworded"}, answers={3: "C"})
    study.run("model")
    assert study.rows(
        "SELECT item_id[-1], change, predicted_before, predicted_after, correct_before, correct_after "
        "FROM score_changes WHERE protocol = 'corrected' ORDER BY 1"
    ) == [("1", "changed", "A", "B", 0, 1), ("3", "changed", "A", "A", 1, 0), ("4", "added", None, "A", None, 0)]
    assert study.rows(
        "SELECT m.n, m.is_current, (SELECT question FROM items_history i WHERE item_id = 'legal_ptp:1' "
        "AND i.dataset_version = m.dataset_version) FROM metrics_history m "
        "WHERE metric = 'score' AND protocol = 'official' ORDER BY created_at"
    ) == [(4, False, "Invented question 1 of legal_ptp"), (5, True, "Reworded")]


def test_a_new_hub_revision_is_fetched_by_the_nightly_schedule_only(study, server, monkeypatch, tmp_path):
    from legal_assets.api.evaluation import Call, run_call
    from legal_assets.store import locations

    revisions = []

    def upload(count):
        study.write("legal_ptp", count)
        revisions.append(shutil.move(study.data, tmp_path / f"commit{count}"))

    monkeypatch.setattr(locations, "download", lambda _: (revisions[-1], revisions[-1].name))
    upload(3)
    study.define(server, model=True)
    run_call(study.home, Call(["hf://datasets/invented/legal-ptp"]))
    settle(study)
    upload(4)
    assert settle(study) == [] and reasons(study) == {}
    assert la.status(home=study.home.root, remote=True).stale
    launch(study, "refresh_everything")
    assert study.rows("SELECT input_files[1].revision FROM lineage WHERE model = 'model'") == [("commit4",)]
    assert len(server.calls) == 4


def test_the_schedule_and_ignored_models_are_configurable(study, server):
    study.write("legal_ptp", 3)
    study.run("baseline:random")
    study.define(server, large=True)
    settings = {"nightly": "30 4 * * 1-5", "timezone": "Europe/Berlin", "ignore_models": ["la*"]}
    (study.home.root / "automation.yaml").write_text(json.dumps(settings))
    nightly = build_definitions(study.home).resolve_schedule_def("nightly")
    assert (nightly.cron_schedule, nightly.execution_timezone) == ("30 4 * * 1-5", "Europe/Berlin")
    assert settle(study) == [] and "ignores" in la.status(home=study.home.root).stale[0].held


@pytest.mark.parametrize(
    ("text", "message"),
    [("nightly: at two", "cron"), ("timezone: Mars", "Europe/Berlin"), ("nighly: '0 1 * * *'", "mean 'nightly'")],
)
def test_bad_settings_are_named_and_stop_only_automation(study, text, message):
    store = Store(study.home)
    (study.home.root / "automation.yaml").write_text(text)
    assert build_definitions(study.home).resolve_job_def("evaluate")
    with pytest.raises(ConfigError, match=f"automation.yaml: line 1.*{message}"):
        unattended.standing_work(store, ModelPool(study.home))


def test_questions_follow_the_transcripts(study):
    (transcript,) = SAMPLE_ARGUMENT.glob("*.pdf")
    study.data.mkdir()
    shutil.copy(transcript, study.data)
    la.generate(study.data, tasks="scotus_advocate", limit=2, home=study.home.root)
    assert settle(study) == []
    (study.data / transcript.name).rename(study.data / "Invented Later v. Invented Case.pdf")
    assert settle(study) == ["sources:"]
    assert study.rows("SELECT DISTINCT task, split, cluster_id FROM items") == [
        ("scotus_advocate", "generated", "Invented Later v. Invented Case")
    ]


def test_an_entry_does_not_start_a_local_model_on_the_sample(study, monkeypatch):
    monkeypatch.setattr(HuggingFace, "identity", lambda _: Identity("hf", "invented"))
    la.evaluate(models="baseline:random", tasks="scotus_justice", split="sample", baselines=False, home=study.home.root)
    (study.home.root / "models.yaml").write_text("models: {large: 'hf:invented/large'}")
    assert settle(study) == ["sources:"]
    assert all("local model" in each.held for each in la.status(home=study.home.root).stale) and reasons(study)
