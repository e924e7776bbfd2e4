import json
import os
import re

import pytest

from legal_assets.core.errors import ConfigError

OPTIONS = ("Buyer", "Seller", "Carrier")


def choices(items):
    return [(item.question, item.options, item.answer) for item in items]


def with_answers(*answers, options="Buyer,Seller,Carrier"):
    return "question,A,B,C,answer\n" + "".join(f"Q{n}?,{options},{answer}\n" for n, answer in enumerate(answers))


@pytest.mark.parametrize(
    "content",
    [
        "question,A,B,C,answer\nWho?,Buyer,Seller,Carrier,B",
        "Exam 2024\n\n Correct Answer ;Option C;Option B;Option A;QUESTION\nb;Carrier;Seller;Buyer;Who?",
        "Frage,Antwort 1,Antwort 2,Antwort 3,Antwort 4,Lösung\nWho?,Buyer,Seller,Carrier,,Seller",
        "question,choices,gold\nWho?,\"['Buyer', 'Seller', 'Carrier']\",B",
        "question,choices,gold\nWho?,['Buyer' 'Seller' 'Carrier'],B",
        'question,choices,gold\nWho?,"[""Buyer"", ""Seller"", ""Carrier""]",B',
        "question,options,answer\nWho?,Buyer | Seller | Carrier,B",
        "question,options,answer\nWho?,Buyer; Seller; Carrier,B",
        'question,options,answer\nWho?,"Buyer\nSeller\nCarrier",B',
        'question,options,answer\nWho?,"a) Buyer\nb) Seller\nc) Carrier",B',
        "question,options,answer\nWho?,A. Buyer B. Seller C. Carrier,B. Seller",
        "题目,选项A,选项B,选项C,答案\nWho?,Buyer,Seller,Carrier,Ｂ",
        json.dumps({"question": "Who?", "options": {"C": "Carrier", "A": "Buyer", "B": "Seller"}, "answer": "B"}),
        json.dumps({"question": "Who?", "choices": {"text": OPTIONS, "label": list("ABC")}, "answerKey": "B"}),
        json.dumps([{"question": "Who?", "choices": ["(A) Buyer", "(B) Seller", "(C) Carrier"], "answer": ["B"]}]),
    ],
)
def test_plain_layouts_need_no_task_file(desk, content):
    loaded = desk.table(content)
    assert (loaded.errors, list(loaded.items)) == ([], ["exam/test"])
    assert choices(loaded.only) == [("Who?", OPTIONS, "B")]


@pytest.mark.parametrize(
    "answers",
    [
        ("a", "(B)", "C."),
        (0, 1, 2),
        (1, 2, 3),
        ("1.0", "2.0", "3.0"),
        ("buyer", "Seller.", "Carrier"),
        ("A", "Seller", "c"),
    ],
)
def test_the_whole_column_settles_what_an_answer_means(desk, answers):
    assert [item.answer for item in desk.table(with_answers(*answers)).only] == list("ABC")


@pytest.mark.parametrize(
    ("content", "message", "setting", "letters"),
    [
        (with_answers(1, 2), r"line 2: the answer '1' could mean option B \(index0\) or option A", "index1", "AB"),
        (with_answers(1, 3, options="3,1,2"), r"option A \(index1\) or option B \(text\)", "text", "BA"),
        (with_answers("A", "C", options="C,A,B"), r"option A \(letter\) or option B \(text\)", "letter", "AC"),
    ],
)
def test_an_ambiguous_answer_asks_for_the_setting(desk, content, message, setting, letters):
    loaded = desk.table(content)
    assert re.search(f"exam.csv: .*{message}.*`answer_format: {setting}`.* in exam.yaml", loaded.errors[0])
    assert not loaded.only
    desk.write("exam.yaml", f"answer_format: {setting}")
    loaded = desk.load()
    assert (loaded.errors, "".join(item.answer for item in loaded.only)) == ([], letters)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("question,A,B,answer,gold\nWho?,x,y,A,B", "the answer could be in 'answer' or 'gold'"),
        ("question,A,B\nWho?,x,y", "has no answer column among question, A, B"),
        ("question,A,B,D,answer\nWho?,x,y,z,A", "the option column after 'B' is missing"),
        ("question,first,second,answer\nWho?,x,y,A", "the answers are letters, but no column of options"),
        ("question,A,B,answer\n", "has no rows below its header"),
    ],
)
def test_a_question_table_with_a_fault_fails_even_beside_a_good_one(desk, content, message):
    desk.write("good.csv", with_answers("A"))
    loaded = desk.table(content)
    assert message in loaded.errors[0]
    assert len(loaded.items["good/test"]) == 1


def test_each_bad_row_is_named_and_the_others_are_kept(desk):
    rows = ["Good?,x,y,z,A", ",x,y,z,A", "Q?,x,y,z,", "Q?,x,,z,A", "Q?,x,y,,C", 'Q?,x,y,z,"A or B"', "Q?,#REF!,y,z,B"]
    loaded = desk.table("question,A,B,C,answer\n" + "\n".join([*rows, "Q?,x,y,z,3"]))
    assert [item.question for item in loaded.only] == ["Good?"]
    assert sorted(int(re.search(r"exam.csv: line (\d)", error)[1]) for error in loaded.errors) == [3, 4, 5, 6, 7, 8, 9]


def test_ids_follow_the_row_and_extra_columns_are_kept(desk):
    header, one, two = "question,A,B,answer,Area of Law,case_id\n", "One?,x,y,A,Tort,7\n", "Two?,x,y,B,,\n"
    first, second = desk.table(header + one + two).only
    assert (first.metadata, first.cluster_id) == ({"area_of_law": "Tort", "case_id": "7"}, "7")
    assert second.cluster_id == second.item_id
    assert [item.item_id for item in desk.table(header + two + one + one).only] == [
        second.item_id,
        first.item_id,
        f"{first.item_id}-2",
    ]


def test_a_repeated_id_names_both_lines(desk):
    content = "id,question,A,B,answer\n1,One?,x,y,A\n1,Two?,x,y,B"
    loaded = desk.table(content)
    assert len(loaded.only) == 2
    assert "line 3: the id '1' is also that of line 2" in loaded.warnings[0]
    assert "line 3: the id '1' is also that of line 2" in desk.table(content, "columns: {id: id}").errors[0]


def test_answers_without_options_are_labels_or_free_text(desk):
    loaded = desk.table("question,answer\nOne?,Yes\nTwo?,no\nThree?,yes\nFour?,Yes")
    assert (loaded.task.form, [item.answer for item in loaded.only]) == ("label", ["Yes", "no", "Yes", "Yes"])
    loaded = desk.table("question,answer\nOne?,The buyer bears the risk.\nTwo?,Within three years.")
    assert loaded.task.form == "text"
    assert "read as free text" in loaded.warnings[0]


@pytest.mark.parametrize(
    ("name", "task"),
    [
        ("Prüfung 2024 (final) [v2].CSV", "Prüfung_2024_final_v2/test"),
        pytest.param("q" * 251 + ".csv", "q" * 100 + "/test", id="longest"),
        ("题库.txt", "题库/test"),
        ("leases/dev.csv", "leases/validation"),
        ("dev/leases.csv", "leases/test"),
        ("leases/train/0000.csv", "leases/train"),
        ("leases/data/test-00000-of-00001.csv", "leases/test"),
    ],
)
def test_the_task_is_named_after_the_file(desk, name, task):
    desk.write(name, with_answers("A"))
    assert list(desk.load().items) == [task]


def test_folders_side_by_side_are_splits(desk):
    for split in ("dev", "test"):
        desk.write(f"{split}/exam.csv", with_answers("A"))
    assert list(desk.load().items) == ["exam/test", "exam/validation"]


def test_a_benchmarks_name_is_not_taken_over(desk):
    desk.write("scotus_justice.csv", with_answers("A"))
    assert "which is a benchmark's name" in desk.load().errors[0]


OPEN = "question,reference\nVoid?,Yes."


@pytest.mark.parametrize(
    ("old", "new"), [(with_answers("A"), with_answers("B")), (OPEN, f"{OPEN}."), (OPEN, with_answers("B"))]
)
def test_a_second_file_with_the_name_of_a_task_is_an_error_and_replaces_nothing(desk, old, new):
    first = desk.load(desk.write("old/exam.csv", old))
    loaded = desk.load(desk.write("new/exam.csv", new))
    assert (loaded.only, loaded.complete) == (first.only, False)
    assert re.search("new/exam.csv: would be the task exam, which .*old/exam.csv already is", loaded.errors[0])


def test_a_file_that_is_given_again_through_a_link_is_one_task(desk):
    first = desk.load(desk.write("real/exam.csv", with_answers("A")))
    (desk.folder / "link").symlink_to(desk.folder / "real")
    loaded = desk.load(desk.folder / "link/exam.csv")
    assert (loaded.errors, len(loaded.only)) == ([], len(first.only))


def test_other_files_in_a_folder_do_not_fail_it(desk, data):
    for path in (data / "citations/ler/expected.json", data / "laiw_outputs/published_leaderboard.csv"):
        desk.write(path.name, path.read_bytes())
    desk.write("models.yaml", "models:\n  mine: {model: 'hf:x'}")
    desk.write("chart.yaml", "apiVersion: v1\nkind: {{ unclosed\nmetadata: x")
    desk.write("budget.xls", b"\xd0\xcf\x11\xe0")
    desk.write("notes.txt", "Заметки".encode("cp1251"))
    loaded = desk.table(with_answers("A"))
    assert (loaded.errors, list(loaded.items)) == ([], ["exam/test"])
    assert "skipped: budget.xls, expected.json, published_leaderboard.csv" in loaded.warnings[0]


def test_a_table_with_other_columns_says_what_to_write(desk):
    (error,) = desk.load(desk.write("clauses.csv", "clause,verdict\nx,y")).errors
    assert re.search(r"it has clause, verdict.*`columns: .*` in clauses.yaml beside it", error)


def test_options_go_on_past_z(desk):
    rows = [{"question": "Q?", "choices": [f"option {n}" for n in range(32)], "gold": gold} for gold in (0, 27)]
    loaded = desk.table(json.dumps(rows))
    assert [item.answer for item in loaded.only] == ["A", "AB"]
    assert "\nAB. option 27\n" in loaded.prompts()[1].text


def test_an_undecodable_table_fails_only_if_it_may_hold_questions(desk):
    desk.write("staff.csv", "name,town\nKläger für,Größe".encode("mac_roman"))
    (error,) = desk.table("question,answer\nKläger für Größe".encode("mac_roman") + b"\x81\x98,").errors
    assert "exam.csv: line 2: is not UTF-8" in error


def test_a_name_that_is_not_utf8_is_read_from_its_folder(desk):
    path = desk.write(os.fsdecode("Prüfung.csv".encode("cp1252")), with_answers("A"))
    assert list(desk.load().items) == ["Prüfung/test"]
    with pytest.raises(ConfigError, match="is not UTF-8"):
        desk.load(path)


@pytest.mark.parametrize(
    ("options", "cause"),
    [("|".join(map(str, range(1001))), "the limit of 1,000 options"), ("[" * 600 + "]" * 600, "fewer than two")],
    ids=["many", "deep"],
)
def test_options_past_a_limit_fail_their_row(desk, options, cause):
    assert cause in desk.table(f"question,options,answer\nQ?,{options},A").errors[0]
