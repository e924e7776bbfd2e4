"""Review sheets, from the draw to the corrected score. The reviewer's grades are invented."""

import csv
import re

import numpy as np
import openpyxl
import pytest

import legal_assets as la
from legal_assets.scoring.ppi import corrected_mean
from legal_assets.tasks.open.review_sheets import read_sheet, write_sheet
from tests.tasks.open.conftest import reply


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(path, rows):
    """As a German Excel does: semicolons, Windows-1252, and ids without their zeros."""
    with path.open("w", encoding="cp1252", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(row | {"item_id": int(row["item_id"])} for row in rows)
    return path


def human(number):
    return (number % 5 + number % 2) / 10


def test_a_reviewed_sample_corrects_the_judge_and_stays_with_its_answers(firm):
    firm.questions(80)
    firm.run(judge="judge")
    sheet = la.review_export(firm.folder / "r.csv", n=60, home=firm.home).path
    rows = rows_of(sheet)
    assert list(rows[0]) == ["review_id", "item_id", "question", "reference", "answer", "comment", "grade"]
    assert [row["item_id"] for row in rows] != sorted(row["item_id"] for row in rows)
    for row in rows[:50]:
        row["grade"] = str(human(int(row["item_id"]))).replace(".", ",")

    swapped = [rows[0] | {"answer": rows[1]["answer"]}, rows[1]]
    for faulty, cause in ((swapped, "another answer"), ([rows[0], rows[1] | {"grade": "7"}], "line 3: the grade 7")):
        with pytest.raises(la.LegalAssetsError, match=cause):
            la.review_import(save(firm.folder / "faulty.csv", faulty), home=firm.home)
    assert firm.rows("FROM reviews") == []

    firm.server.calls.clear()
    done = la.review_import(save(sheet, sorted(rows, key=lambda row: row["grade"])), home=firm.home)
    reviewed = [int(row["item_id"]) for row in rows[:50]]
    people, judged = np.array(list(map(human, reviewed))), np.array(reviewed) % 5 / 4
    wanted = corrected_mean(people, judged, np.array([n % 5 / 4 for n in range(80) if n not in reviewed]))
    ((value, low, high),) = firm.rows(
        "SELECT DISTINCT value, ci_low, ci_high FROM metrics WHERE metric = 'score_reviewed'"
    )
    assert (value, high - low) == pytest.approx(
        (100 * wanted.value, 100 * (wanted.high - wanted.low))
    ) and low < 25 < high
    assert done.summaries[0]["judge_bias"] == pytest.approx(100 * (judged - people).mean())
    assert (done.new, done.blank, firm.metric()[0], firm.server.calls) == (50, 10, 50, [])
    assert firm.rows("SELECT count(reviewed_score) FROM graded_answers") == [(50,)]

    with pytest.raises(la.LegalAssetsError, match="holds grades"):
        la.review_export(sheet, home=firm.home)
    questions = (firm.folder / "leases.csv").read_bytes()
    with pytest.raises(la.LegalAssetsError, match="not a review sheet"):
        la.review_export(firm.folder / "leases.csv", home=firm.home)
    assert (firm.folder / "leases.csv").read_bytes() == questions
    la.review_export(firm.folder / "next.csv", n=1, home=firm.home)
    following = rows_of(la.review_export(firm.folder / "next.csv", n=10, home=firm.home).path)
    assert [row["item_id"] for row in following] == [row["item_id"] for row in rows[50:]]

    firm.server.reply = lambda call: reply(call).replace("says", "holds")
    firm.run(system="Be brief.")
    assert firm.metric("score_reviewed") is None
    assert firm.rows("SELECT reviews, lapsed FROM review_summaries") == [(0, 50)]
    firm.run(judge="harsh-judge")
    assert firm.metric("score_reviewed")[0] == pytest.approx(100 * people.mean())


def test_the_commands_export_and_import_a_workbook(firm, cli):
    firm.questions(6)
    forecast = cli("run", "--data", "leases.csv", "--model", "a", "--judge", "judge", "--dry-run")
    assert "judge judge" in forecast.stdout and "baseline:" not in forecast.stdout
    assert "judged by judge" in cli("run", "--data", "leases.csv", "--model", "a", "--judge", "judge").stdout
    cli("review", "export", "--task", "leases", "--model", "a", "-n", 4, "-o", "r.xlsx")
    book = openpyxl.load_workbook(firm.folder / "r.xlsx")
    for *_, answer, _, grade in book.active.iter_rows(min_row=2):
        assert answer.value.startswith("=a says") and answer.data_type == "s"
        grade.value = 0.5
    book.save(firm.folder / "r.xlsx")
    assert "at least 15 reviews" in cli("review", "import", "r.xlsx").stderr
    assert firm.rows("SELECT DISTINCT value, ci_low FROM metrics WHERE metric = 'score_reviewed'") == [(50, None)]

    assert la.evaluate(firm.folder / "r.xlsx", "a", dry_run=True, home=firm.home).forecasts["a"].requests == 0

    (firm.folder / "leases.csv").unlink()
    cli("forget", firm.folder / "leases.csv")
    assert firm.rows("SELECT count(*) FROM reviews") == [(4,)]


def test_a_formula_stays_text_and_a_long_answer_loses_nothing(tmp_path):
    record = {"review_id": "r1", "question": "=1+1", "answer": "x" * 40_000}
    write_sheet(tmp_path / "r.csv", [record], 0)
    (row,) = rows_of(tmp_path / "r.csv")
    assert row["question"] == "'=1+1"
    assert row["answer"] + row["answer, part 2"] + row["answer, part 3"] == record["answer"]


@pytest.mark.parametrize(
    ("cell", "grade"), [('"0,5"', 0.5), ("75 %", 0.75), (".25", 0.25), ("0,5", None), ("good", None)]
)
def test_a_grade_is_read_or_named_as_a_fault(tmp_path, cell, grade):
    (tmp_path / "r.csv").write_text(f"review_id,item_id,answer,grade\nr1,1,a,{cell}\nr2,2,b,\nr3,3,c,\n")
    sheet = read_sheet(tmp_path / "r.csv")
    assert ([each.grade for each in sheet.filled], len(sheet.problems)) == (([], 1) if grade is None else ([grade], 0))


def review(firm, name, n, grade):
    rows = rows_of(la.review_export(firm.folder / name, n=n, home=firm.home).path)
    graded = [row | {"grade": grade(int(row["item_id"]))} for row in rows]
    return la.review_import(save(firm.folder / name, graded), home=firm.home).summaries[0]


def test_reviews_do_not_speak_for_questions_that_were_added_later(firm):
    def grade(number):
        return (0.9 if number < 60 else 0.1) + number % 2 / 10

    firm.questions(60)
    firm.run(judge="judge")
    before = review(firm, "first.csv", 50, grade)
    assert before["score_reviewed"] == pytest.approx(95, abs=2)

    firm.questions(62)
    firm.run()
    ((low, high),) = firm.rows("SELECT ci_low, ci_high FROM review_summaries")
    assert low < 100 * np.mean(list(map(grade, range(62)))) < high
    assert high - low > before["ci_high"] - before["ci_low"] + 6

    firm.questions(120)
    firm.run()
    la.review_export(firm.folder / "never-filled.csv", home=firm.home)
    assert firm.metric("score_reviewed") is None
    assert "too little about 60 of the 120 answers" in firm.rows("SELECT note FROM review_summaries")[0][0]

    after = review(firm, "second.csv", 20, grade)
    assert 50 < after["ci_low"] < 55 < after["ci_high"] < 62
    assert after["judge_bias"] == pytest.approx(-5, abs=10)


def test_reviews_of_unchanged_answers_do_not_speak_for_the_changed_ones(firm):
    firm.questions(80)
    firm.run(judge="judge")
    review(firm, "first.csv", 60, human)
    firm.server.reply = lambda call: re.sub(r"says(?=\D*\d*[05]\b)", "holds", reply(call))
    firm.run(system="Be brief.")
    ((reviews, lapsed, score, note),) = firm.rows("SELECT reviews, lapsed, score_reviewed, note FROM review_summaries")
    assert reviews + lapsed == 60 and 0 < lapsed < reviews
    assert score is None and "too little about 16 of the 80 answers" in note


def test_no_leader_is_named_that_a_review_contradicts(firm):
    """The judge gives a 100 and b 75."""
    firm.server.reply = lambda call: re.sub(r"(=a.*worth )\d", r"\g<1>4", re.sub(r"worth \d$", "worth 3", reply(call)))
    firm.questions(40)
    firm.run(["a", "b"], judge="judge")

    def reviewed(name, n):
        rows = rows_of(la.review_export(firm.folder / name, model="a", n=n, home=firm.home).path)
        graded = [row | {"grade": 0.2 + place % 2 / 5} for place, row in enumerate(rows)]
        la.review_import(save(firm.folder / name, graded), home=firm.home)

    def seen():
        board = firm.rows(
            "SELECT model, round(score), rank FROM leaderboard WHERE protocol = 'official' ORDER BY model"
        )
        standings = la.rank("a", "b", home=firm.home).tasks[0].standings
        assert sorted((each.model, round(each.score), each.rank) for each in standings) == board
        (gap,) = la.compare("a", "b", home=firm.home).tasks
        assert [round(gap.score_a), round(gap.score_b)] == [score for _, score, _ in board]
        return board, gap.verdict

    assert seen() == ([("a", 100, 1), ("b", 75, 2)], "A is better")
    reviewed("first.csv", 4)
    assert seen() == ([("a", 30, None), ("b", 75, 1)], "no test: too few reviews (4)")
    reviewed("second.csv", 16)
    assert seen() == ([("a", 30, 2), ("b", 75, 1)], "B is better (only A is reviewed)")
    shown = "SELECT DISTINCT round(ci_low, 6), round(ci_high, 6) FROM "
    assert firm.rows(shown + "leaderboard WHERE model = 'a'") == firm.rows(shown + "review_summaries")
    firm.questions(60)
    firm.run(["a", "b"])
    assert seen() == (
        [("a", 100, None), ("b", 75, 1)],
        "no test: reviews contradict the judge, and newer answers have none",
    )


def test_rows_that_the_reviewer_skipped_widen_the_interval(firm):
    firm.questions(50)
    firm.run(judge="harsh-judge")
    # Only the good answers, which are 30 of the 50, get their grade.
    found = review(firm, "first.csv", 50, lambda number: 1 if number % 5 > 1 else "")
    assert found["score_reviewed"] == 100 and found["ci_low"] < 60 and "Grade them too" in found["note"]
