"""A result is named by its task, split, model and variant, and nothing replaces a result of another name."""

import pytest

import legal_assets as la
from legal_assets.defs.instance import open_instance
from legal_assets.tasks.laiw.task import LaiwTask

TABLES = ("results", "metrics", "leaderboard", "result_history")


@pytest.fixture
def run(study, server):
    study.write("legal_ptp", 8)
    study.define(server, m=False, other=False)
    return lambda *models, **more: la.evaluate(study.data, models or "m", home=study.home.root, **more)


def tables(study):
    return [study.rows(f"FROM {name} ORDER BY ALL") for name in TABLES]


def warnings(run):
    return [str(each) for each in run.problems if "--variant" in each.cause]


def test_a_limited_run_with_other_options_leaves_the_full_results_in_place(run, study):
    run()
    before = tables(study)
    limited = run(limit=5, fewshot=2)
    assert tables(study) == before
    assert limited.computed == 5 and set(limited.metrics.filter(model="m")["n"]) == {5}
    assert len(warnings(limited)) == 1 and "stays in place" in warnings(limited)[0]
    assert run(limit=5, fewshot=2).computed == 0
    assert [work.key.model for work in la.status(home=study.home.root).stale] == ["other"]


def test_a_limited_run_leaves_a_full_result_on_older_items_in_place(run, study):
    run(baselines=False)
    study.write("legal_ptp", 9)
    run(baselines=False, limit=2)
    assert study.rows("SELECT requests, stale FROM results") == [(8, True)]


def test_other_options_replace_a_result_with_a_warning_and_leave_the_baselines(run, study):
    run()
    assert "replaces its result" in warnings(run(fewshot=2, dry_run=True))[0]
    (warning,) = warnings(run(fewshot=2))
    assert warning.startswith("m: this run replaces")
    assert study.rows("SELECT model FROM result_history WHERE NOT is_current") == [("m",)]


def test_a_variant_stands_beside_the_plain_result(run, study, server):
    run(baselines=False)
    assert warnings(run(variant="two", fewshot=2, baselines=False)) == []
    assert run(variant="same", baselines=False).computed == 0
    for table in ("results", "metrics", "leaderboard"):
        assert study.rows(
            f"SELECT DISTINCT model, base_model, variant FROM {table} WHERE model LIKE 'm%' ORDER BY 1"
        ) == [
            ("m", "m", None),
            ("m+same", "m", "same"),
            ("m+two", "m", "two"),
        ]
    before = tables(study)
    assert run("m+two", baselines=False).computed == 0 and tables(study) == before
    assert la.compare("m", "m+two", home=study.home.root).tasks[0].n == 8


def test_a_call_takes_one_run_and_none_when_all_is_current(run, study):
    study.write("legal_ctp", 2)
    study.write("legal_lqa", 2)
    run(tasks="legal_lqa", baselines=False)
    for expected in (["run"], []):
        with open_instance(study.home) as instance:
            earlier = instance.get_runs_count()
            run("m", "other")
            assert [each.job_name for each in instance.get_runs()][:-earlier] == expected


def test_results_of_two_scorer_versions_are_not_ranked_together(run, study, monkeypatch):
    run(baselines=False)
    monkeypatch.setattr(LaiwTask, "scorer_version", "next")
    with monkeypatch.context() as patch:
        patch.setattr("legal_assets.engine.running.unscored_targets", lambda *_: [])
        run("other", baselines=False)
    assert study.rows("SELECT model, stale FROM results ORDER BY 1") == [("m", True), ("other", False)]
    assert study.rows("FROM leaderboard WHERE model = 'm' AND note LIKE '%older scorer version%' AND rank IS NULL")
    run("other", baselines=False)
    assert study.rows("SELECT DISTINCT stale, scorer_version FROM results JOIN lineage USING (model)") == [
        (False, "next")
    ]


def test_a_raised_scorer_version_that_gives_the_same_scores_leaves_the_result(run, study, monkeypatch):
    run(baselines=False)
    before = study.rows("FROM result_history")
    monkeypatch.setattr(LaiwTask, "earlier_scorer_versions", (before[0][7],))
    monkeypatch.setattr(LaiwTask, "scorer_version", "next")
    assert [work.key.model for work in la.status(home=study.home.root).stale] == ["other"]
    run("other", baselines=False)
    assert study.rows("FROM result_history WHERE model = 'm'") == before
    assert study.rows("SELECT DISTINCT stale FROM results") == [(False,)]


@pytest.mark.parametrize("first", ["exam.yaml", "first.yaml"])
def test_two_task_files_on_one_table_are_two_tasks(study, first):
    study.data.mkdir()
    (study.data / "exam.csv").write_text("question,A,B,answer\nInvented one?,x,yy,A\nInvented two?,xx,y,A\n")
    for name in (first, "second.yaml"):
        (study.data / name).write_text(f"data: exam.csv\ninstruction: Answer as {name} says.\n")
    for given in ("exam.csv" if first == "exam.yaml" else first, "second.yaml"):
        la.evaluate(study.data / given, "baseline:longest", baselines=False, home=study.home.root)
    tasks = [(first.removesuffix(".yaml"), 2, False), ("second", 2, False)]
    assert study.rows("SELECT task, requests, stale FROM results ORDER BY 1") == tasks
    assert la.status(home=study.home.root).stale == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"variant": "a+b"}, "variant's name"),
        ({"fewshots": 1}, "Did you mean 'fewshot'"),
        ({"limit": 0}, "Bad option limit"),
        ({"tasks": [3]}, "The argument tasks of evaluate takes"),
    ],
)
def test_a_wrong_call_raises_the_packages_error(run, arguments, message):
    with pytest.raises(la.LegalAssetsError, match=message):
        run(**arguments)
