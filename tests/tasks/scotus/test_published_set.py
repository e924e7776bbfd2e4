"""The main job on the real published questions."""

import json
import re

import pytest

from tests.support import Cli


@pytest.fixture(scope="module")
def ran(data, tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("published"))
    cli(
        "run", "--data", data / "scotus", "--model", "baseline:longest", "--model", "baseline:central", "--no-baselines"
    )
    return cli


def normalised(text):
    return " " + " ".join(re.findall(r"[^\W_]+", text.lower())) + " "


def test_everything_is_loaded(ran):
    assert ran.value("SELECT count(*) FROM turns") == 4365
    counts = ran.rows("SELECT task, count(*) AS n FROM items GROUP BY task ORDER BY task")
    assert [row["n"] for row in counts] == [578, 752, 600, 505]
    assert ran.value("SELECT count(DISTINCT cluster_id) FROM items JOIN cases ON case_id = cluster_id") == 14


def test_shortcuts_score_as_they_do_on_the_whole_published_set(ran):
    sql = "FROM metrics WHERE model = ? AND task = ? AND metric = 'score' AND protocol = 'official' AND mode = 1"
    (longest,) = ran.rows(sql, "baseline:longest", "scotus_intention")
    assert 88 < longest["value"] < 92
    assert 80 < longest["ci_low"] < longest["value"] < longest["ci_high"] < 97
    assert longest["clusters"] == 15
    assert 48 < ran.rows(sql, "baseline:central", "scotus_advocate")[0]["value"] < 58


def test_no_scored_prompt_holds_its_answer_before_the_question(ran):
    rows = ran.rows(
        """SELECT prompt, question, options[ascii(answer) - 64] AS answer
           FROM outputs JOIN items USING (task, split, item_id) WHERE model = 'baseline:longest'"""
    )
    assert len(rows) == 3 * ran.value("SELECT count(*) FROM items WHERE NOT excluded") > 6900
    for row in rows:
        assert normalised(row["answer"]) not in normalised(row["prompt"][: row["prompt"].rindex(row["question"])])


def test_intention_mode_2_differs_wherever_something_was_said(ran):
    rows = ran.rows(
        """SELECT any_value(context ->> 'current') AS said, count(DISTINCT prompt) AS prompts
           FROM outputs JOIN items USING (task, split, item_id)
           WHERE task = 'scotus_intention' AND mode < 3 GROUP BY item_id"""
    )
    assert all(row["prompts"] == 1 + bool(row["said"]) for row in rows)
    assert sum(bool(row["said"]) for row in rows) > len(rows) / 2


def test_breakdowns_add_up(ran):
    where = "WHERE model = 'baseline:longest' AND task = 'scotus_justice' AND mode = 2 AND protocol = 'official'"
    accuracy = ran.value(f"SELECT value FROM metrics {where} AND metric = 'accuracy'")
    for view in ("accuracy_by_case", "accuracy_by_conversation"):
        assert ran.value(f"SELECT sum(correct) / sum(n) FROM {view} {where}") == pytest.approx(accuracy)


def test_the_leaderboard_total_is_the_mean_of_the_tasks(ran):
    where = "WHERE model = 'baseline:longest' AND protocol = 'official'"
    (total,) = ran.rows(f"FROM leaderboard {where} AND level = 'total'")
    assert total["score"] == pytest.approx(ran.value(f"SELECT avg(value) FROM metrics {where} AND metric = 'score'"))
    assert total["complete"] and total["ci_low"] < total["score"] < total["ci_high"]
    # This baseline answers alike in every mode, so averaging the modes must not narrow its interval.
    level = ran.value(f"SELECT ci_low FROM leaderboard {where} AND level = 'intention'")
    task = f"SELECT ci_low FROM metrics {where} AND metric = 'score' AND task = 'scotus_intention' AND mode = 1"
    assert level == pytest.approx(ran.value(task))


def test_export_writes_the_published_layout(ran, tmp_path):
    ran("export", "--format", "scotus", "--model", "baseline:longest", "-o", tmp_path)
    folders = {path.name for path in (tmp_path / "result_mode").iterdir()}
    assert folders == {"generate_result", "generate_result_justice", "intention_result", "prediction_result"}
    folder = tmp_path / "result_mode/intention_result/baseline_longest"
    assert len(list(folder.glob("*.json"))) == 15 * 3
    result = json.loads((folder / "Martin v. United States_mode3.json").read_text(encoding="utf-8"))
    assert result["used_cumulative_context"] and result["task_type"] == "intention_analysis"
    assert result["correct_answers"] == sum(detail["is_correct"] for detail in result["detailed_results"]) > 0
    summary = (folder / "baseline_longest_overall_accuracy_summary.txt").read_text(encoding="utf-8")
    assert f"({result['correct_answers']}/{result['total_questions']})" in summary and "Conversation 2:" in summary


def test_the_audit_finds_the_known_faults(ran):
    sets = {each["task"].removeprefix("scotus_"): each for each in ran.json("audit", "--strict", status=1)["sets"]}
    scores = {(task, each["name"]): each for task, found in sets.items() for each in found["shortcuts"]}
    flags = {(task, each["flag"]): each["items"] for task, found in sets.items() for each in found["flags"]}
    # The figures are those of the whole published set, of which these files are 15 cases.
    for key, expected in {
        ("intention", "longest"): 89.9,
        ("prediction", "longest"): 61.7,
        ("prediction", "line_breaks"): 85.2,
        ("justice", "shortest"): 40.9,
        ("advocate", "central"): 52.7,
        ("justice", "central"): 48.1,
    }.items():
        assert scores[key]["score"] == pytest.approx(expected, abs=3), key
        assert 30 < scores[key]["ci_low"] < scores[key]["score"] < scores[key]["ci_high"]
        assert not scores[key]["passed"]
    assert all(scores[task, "classifier"]["score"] > 50 and flags[task, "wrong_role"] > 5 for task in sets)
    assert flags["advocate", "answer_in_stem"] / 578 == pytest.approx(0.091, abs=0.01)
    assert flags["justice", "answer_in_stem"] / 600 == pytest.approx(0.058, abs=0.01)
    assert flags["justice", "repeated_option"] == 1
    assert flags["advocate", "junk_text"] > 30
    foreign = ran.rows("SELECT DISTINCT cluster_id, task FROM items WHERE list_contains(flags, 'foreign_background')")
    assert [row["cluster_id"] for row in foreign] == ["Delligatti v. United States"] * 3
    spoken = "SELECT len(offenders) FROM checks WHERE task = 'scotus_justice' AND name = 'background_is_facts'"
    assert ran.value(spoken) == 15
