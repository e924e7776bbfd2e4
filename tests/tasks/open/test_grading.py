"""Grading, from a table to the stored rows."""

from types import SimpleNamespace

import pytest

import legal_assets as la
from legal_assets.core.home import Home
from tests.defs.test_sensor import settle
from tests.mock_openai import completion, error
from tests.tasks.open.conftest import reply


def test_another_judge_or_reference_asks_the_graded_model_nothing(firm):
    firm.questions(5)
    run = firm.run()
    assert not firm.metric()[2] and run.exit_status == 0 and "word overlap" in run.problems[0].cause

    forecast = firm.run(judge="judge", dry_run=True).judges["judge"]
    run = firm.run(judge="judge")
    assert (firm.asked("a"), firm.asked("judge"), forecast.computed, run.problems) == (0, 5, 5, [])
    assert firm.metric() == (50, 5, True)
    assert firm.rows("SELECT answer, score, reason FROM graded_answers WHERE item_id = '003'") == [
        ("=a says 3, worth 3", 75, "by its worth")
    ]
    ((spent, cost),) = firm.rows(
        "SELECT sum(cost_usd), (SELECT cost_usd FROM gradings) FROM spend WHERE model = 'judge'"
    )
    assert run.counts["spent_usd"] == pytest.approx(spent) == pytest.approx(cost) and 0 < spent < forecast.max_cost_usd

    firm.run()
    assert not firm.server.calls and firm.metric() == (50, 5, True)

    firm.questions(5, reference="No.")
    (held,) = (work.held for work in la.status(home=firm.home).stale if work.key.model == "a")
    assert "5 paid requests, and its judge judge has no entry with auto_spend" in held
    firm.run(judge=["judge", "harsh-judge"])
    assert (firm.asked("a"), firm.asked("judge"), firm.asked("harsh-judge")) == (0, 5, 5)
    assert firm.metric() == (25, 5, True)


def test_an_answer_without_a_verdict_is_left_out_and_asked_again(firm):
    faults = {
        "says 0": "I cannot say.",
        "says 1": error(500),
        "says 2": completion('{"grade": 1}', finish_reason="length"),
    }
    firm.server.reply = lambda call: next((fault for text, fault in faults.items() if text in call.prompt), reply(call))
    firm.questions(5)
    run = firm.run(judge="judge")
    assert firm.metric() == (87.5, 2, False) and run.exit_status == 1
    assert "3 of 5 answers are ungraded" in run.problems[0].cause
    assert firm.rows("SELECT grade, attempts FROM grades ORDER BY item_id LIMIT 3") == [(None, 3), (None, 1), (None, 3)]

    firm.server.reply = reply
    assert firm.run(judge="judge").exit_status == 0
    assert (firm.asked("a"), firm.metric()) == (0, (50, 5, True))


def test_rubric_rows_may_be_negative_and_only_the_mean_is_floored(firm):
    rubrics = ["x (8 points)\ny (4 points)\nz (-6 points)", "x unmet (8 points)\ny unmet (4 points)\nz (-6 points)"]
    firm.write(
        [(n, f"Invented question {n}?", rubric) for n, rubric in enumerate(rubrics)], ("id", "question", "rubric")
    )
    firm.run(judge="judge")
    assert firm.rows("SELECT score FROM scores WHERE protocol = 'official' ORDER BY item_id") == [(50,), (-50,)]
    assert (firm.metric()[0], firm.metric("rubric_normalized")[0]) == (0, pytest.approx(1 / 3))
    assert firm.rows("SELECT criterion, grade FROM grades WHERE item_id = '1'") == [
        ("x unmet", 0),
        ("y unmet", 0),
        ("z", 1),
    ]


@pytest.mark.parametrize("judge", [None, "harsh-judge"])
def test_the_report_tests_only_results_of_one_judge_and_says_why(firm, judge):
    firm.questions(5)
    firm.run("a", judge="judge")
    firm.run("b", judge=judge)
    page = la.report(firm.folder / "two.html", home=firm.home).path.read_text()
    assert f"by {judge or 'no judge'}" in page and "so their scores cannot be compared" in page
    assert "no scored item in common" not in page and 'id="differences"' not in page

    firm.run("a", judge="judge", variant="again")
    page = la.report(firm.folder / "three.html", home=firm.home).path.read_text()
    matrix = page.split('class="stacked matrix"')[1].split("</table>")[0]
    assert matrix.count('<td class="score') == 1 and "This is one of 2 such pairs." in page
    with pytest.raises(la.LegalAssetsError, match="same --judge"):
        la.rank("a", "b", home=firm.home)


def test_results_of_different_judges_are_neither_ranked_nor_compared(firm):
    firm.questions(5)
    firm.run("a", judge="judge")
    firm.run("b", judge="harsh-judge")
    board = "SELECT model, rank FROM leaderboard WHERE protocol = 'official' ORDER BY model"
    assert firm.rows(board) == [("a", None), ("b", 1)]
    assert not la.gate("a", min=10, home=firm.home)
    with pytest.raises(la.LegalAssetsError, match="same --judge"):
        la.compare("a", "b", home=firm.home)

    firm.run("b", judge="judge")
    assert firm.rows(board) == [("a", 1), ("b", 1)]
    assert la.gate("a", min=50, against="b", home=firm.home) and not la.gate("a", min=51, home=firm.home)


def test_a_limited_trial_of_another_judge_leaves_the_full_result_complete(firm):
    firm.questions(5)
    firm.run("a", judge="judge")
    firm.run("a", judge="harsh-judge", limit=2, variant="try")
    assert firm.rows("SELECT model, complete FROM results ORDER BY model") == [("a", True), ("a+try", False)]


def test_a_limit_and_a_cap_hold_for_the_judge(firm):
    firm.questions(5)
    firm.run()
    firm.run(judge="judge", limit=2)
    assert firm.asked("judge") == 2
    run = firm.run(judge="judge", max_cost=0)
    assert (firm.asked("judge"), run.exit_status, firm.metric()[1:]) == (0, 1, (2, False))


def test_a_list_of_authorities_is_read_once_and_again_if_it_changes_or_its_index_is_lost(firm):
    listed = firm.folder / "authorities.csv"
    listed.write_text("case name,citation,year\nBrown v. Board of Education,347 U.S. 483,1954\n")
    firm.write([("Invented question?", "Yes.")], ("question", "reference"))
    firm.server.reply = lambda call: "Brown v. Board, 347 U.S. 483 (9th Cir. 1954)."
    firm.run()
    (index,) = firm.home.glob("indexes/*")
    written = index.stat().st_mtime_ns
    firm.write([("Invented question?", "Yes."), ("Another?", "No.")], ("question", "reference"))
    firm.run()
    assert (index.stat().st_mtime_ns, firm.metric("cited_contradicted_count")[0]) == (written, 2)

    index.unlink()
    firm.run()
    assert index.exists()
    listed.write_text("case name,citation\nDoe v. Roe,999 F.3d 1\n")
    firm.run()
    assert (firm.rows("SELECT DISTINCT status, listed_as FROM cited"), firm.asked("a")) == ([("wrong court", None)], 0)


def test_a_changed_attachment_asks_its_own_row_again(firm):
    for name in ("one", "two"):
        (firm.folder / f"{name}.txt").write_text(f"Clause {name}.")
    (firm.folder / "authorities.txt").write_text("Brown v. Board of Education, 347 U.S. 483 (1954)")
    rows = [(f"Invented question {n}?", "Yes.", f"{name}.txt") for n, name in enumerate(("one", "two", "three"))]
    firm.write(rows, ("question", "reference", "attachments"))
    firm.server.reply = lambda call: "Brown v. Board, 347 U.S. 483, and Doe v. Roe, 999 F.3d 1."
    assert firm.run().exit_status == 1 and firm.asked("a") == 2
    assert firm.rows("SELECT DISTINCT authority, status FROM cited ORDER BY ALL") == [
        ("347 U.S. 483", "matched"),
        ("999 F.3d 1", "not in your list"),
    ]
    assert [firm.metric(name)[0] for name in ("cited_in_list", "cited_not_listed_count")] == [0.5, 2]

    for name in ("two", "three"):
        (firm.folder / f"{name}.txt").write_text(f"Amended {name}.")
    assert firm.run().exit_status == 0
    assert sorted("Amended" in call.prompt for call in firm.server.calls) == [True, True]


def test_one_call_grades_the_sample_of_each_public_format(firm, data):
    files = [data / "judging" / f"{name}.jsonl" for name in ("lexam_open_questions", "oab_question", "prbench_legal")]
    run = la.evaluate(files, "a", judge="judge", baselines=False, home=firm.home)
    assert run.exit_status == 0
    assert firm.rows("SELECT count(grade) FROM grades GROUP BY task ORDER BY task") == [(20,), (18,), (253,)]
    assert firm.rows("SELECT DISTINCT complete FROM results") == [(True,)]
    scores = dict(firm.rows("SELECT item_id, score FROM scores WHERE task = 'prbench_legal'"))
    assert scores["607b482edf6e03fee7c1838d"] == pytest.approx(100 * (89 - 47) / 89)


def test_the_audit_finds_a_judge_that_rewards_anything(firm):
    firm.write([(n, f"Invented question {n}?", f"=reference {n} worth 4") for n in range(3)])
    found = la.audit_judge("judge", "leases.csv", home=firm.home)
    assert [(each.answer, each.score, each.passed) for each in found.probes] == [
        ("empty", 0, True),
        ("the question", 0, True),
        ("another question's answer", 100, False),
        ("the reference", 100, True),
    ]


def test_automation_grades_again_only_with_auto_spend_and_a_lost_file_costs_nothing(firm):
    study = SimpleNamespace(home=Home(firm.home))
    firm.questions(3)
    firm.run(judge="judge")
    firm.questions(3, reference="No.")
    firm.server.calls.clear()
    assert "a" not in settle(study) and not firm.server.calls
    firm.define(auto_spend=["judge"])
    assert "a" in settle(study)
    assert (firm.asked("a"), firm.asked("judge"), firm.metric()) == (0, 3, (25, 3, True))

    for file in firm.home.glob("data/grades/*"):
        file.unlink()
    firm.run()
    assert not firm.server.calls and firm.rows("SELECT count(grade) FROM grades") == [(3,)]


def test_early_stopping_uses_a_judge_and_a_full_run_finds_its_grades(firm):
    firm.questions(150)
    early = la.gate_early("a", min=15, judge="judge", data=firm.folder / "leases.csv", home=firm.home)
    (outcome,) = early.outcomes
    assert early.passed and outcome.asked == firm.asked("a") == firm.asked("judge") < 150
    firm.run(judge="judge")
    assert firm.asked("judge") == 150 - outcome.asked and firm.metric()[0] == 50


def test_a_baseline_is_judged_only_if_it_is_named(firm):
    firm.questions(2)
    firm.run(judge="judge", baselines=True)
    assert firm.asked("judge") == 2 and firm.rows("SELECT model FROM results") == [("a",)]
    firm.run("baseline:echo", judge="judge")
    assert firm.asked("judge") == 2 and firm.metric(model="baseline:echo")[0] == 0
