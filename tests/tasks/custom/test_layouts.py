"""The layouts of public benchmarks, with no task file. All questions here are invented."""

import json
import shutil

import pytest

from legal_assets.core.options import RunOptions
from legal_assets.core.records import Method, Response
from legal_assets.tasks.custom.stems import split_question

MAUD = "maud_notice_period_(termination)"


@pytest.fixture
def layouts(data):
    return data / "faults/layouts"


def answers(loaded):
    return [item.answer for item in loaded.only]


def lines(*records):
    return "\n".join(json.dumps(record, ensure_ascii=False) for record in records)


def test_agieval_shows_the_passage_and_each_letter_once(desk, layouts):
    loaded = desk.load(layouts / "agieval_lsat.jsonl")
    assert (loaded.errors, loaded.warnings, loaded.task.form, answers(loaded)) == ([], [], "choice", list("CEB"))
    prompt = loaded.prompts()[0].text
    assert "Ames is heard before Boyd." in prompt and "\nA. Boyd is heard on Tuesday.\n" in prompt
    assert "(A)" not in prompt


def test_agieval_with_a_list_of_letters_has_several_right_options(desk, layouts):
    loaded = desk.load(layouts / "agieval_jec.jsonl")
    assert (loaded.task.form, answers(loaded)) == ("multi", ["B", "ABD", "BCD"])
    (warning,) = loaded.warnings
    assert "line 4: 'label' is empty, so the row is skipped" in warning
    assert (loaded.errors, loaded.complete) == ([], True)


def test_a_lettered_option_with_no_text_keeps_its_place_and_no_letter_is_doubled(desk):
    loaded = desk.load(
        desk.write("q.jsonl", lines({"question": "谁？", "options": ["(A)甲", "(B)", "(C)丙"], "label": "C"}))
    )
    assert (loaded.only[0].options, answers(loaded)) == (("甲", "—", "丙"), ["C"])


def test_a_nested_quiz_may_call_its_question_text(desk):
    options = [{"text": "The tenant", "isCorrect": False}, {"text": "The landlord", "isCorrect": True}]
    loaded = desk.load(desk.write("quiz.json", lines({"questions": [{"text": "Who pays?", "answers": options}]})))
    assert (loaded.errors, loaded.only[0].question, answers(loaded)) == ([], "Who pays?", ["B"])


def test_a_published_layout_with_no_key_in_most_rows_is_an_error(desk):
    rows = [
        {"instruction": "选择。", "input": f"第{n}题？A: 甲 B: 乙", "answer": key}
        for n, key in enumerate(["A", "", ""])
    ]
    loaded = desk.load(desk.write("1_1.json", lines(*rows)))
    assert (len(loaded.errors), loaded.complete) == (2, False)


def test_a_skipped_file_of_predictions_is_sent_to_import(desk, data, layouts):
    shutil.copy(layouts / "quiz_nested.json", desk.folder)
    shutil.copy(data / "lawbench/predictions/zero_shot/GPT4/3-4.json", desk.folder)
    (warning,) = desk.load().warnings
    assert "3-4.json holds LawBench predictions; score them with 'legal-assets import'" in warning


def test_lexeval_takes_options_from_the_input_and_shows_the_instruction(desk, layouts):
    loaded = desk.load(layouts / "lexeval_single.json")
    assert (loaded.errors, loaded.warnings, loaded.task.form, answers(loaded)) == ([], [], "choice", list("BCEA"))
    assert [len(item.options) for item in loaded.only] == [4, 4, 5, 4]
    assert loaded.only[1].question.endswith("B公司为其担保。尚欠：")
    assert all(prompt.text.count("只写出正确选项的字母") == 1 for prompt in loaded.prompts())


def test_lexeval_with_several_letters(desk, layouts):
    loaded = desk.load(layouts / "lexeval_multi.json")
    assert (loaded.task.form, answers(loaded)) == ("multi", ["AC", "D", "ABCD"])
    assert loaded.only[2].options == ("鸣笛", "焚烧", "占道", "夜间施工")
    assert "line 4: 'answer' is empty" in loaded.warnings[0]
    assert (loaded.errors, loaded.complete) == ([], True)


@pytest.mark.parametrize("column", ["answer", "output"])
def test_an_instruction_and_an_input_without_options_are_free_text(desk, column):
    rows = [
        {"instruction": "概括案情。", "input": f"A: 甲 B: 乙 第{n}案", column: f"甲诉乙，第{n}案。"} for n in (1, 2)
    ]
    loaded = desk.load(desk.write("5_1.json", lines(*rows)))
    assert (loaded.errors, loaded.task.form) == ([], "text")
    assert loaded.prompts()[0].text == "概括案情。\n\nQuestion: A: 甲 B: 乙 第1案\nAnswer:"


@pytest.mark.parametrize(
    ("text", "stem", "options"),
    [
        ("谁？A:甲B:乙C:丙", "谁？", "甲|乙|丙"),
        ("谁？A、甲 B、乙 C、丙", "谁？", "甲|乙|丙"),
        ("谁？\nＡ．甲\nＢ．乙\n答案：", "谁？", "甲|乙"),
        ("谁？\nA: 甲\nB: \nC: 丙\nD: 丁", "谁？", "甲|—|丙|丁"),
        ("A 公司起诉。\n谁？\nA 甲\nB 乙\nC 丙", "A 公司起诉。\n谁？", "甲|乙|丙"),
        ("Who? (A) Ann (B) Bo", "Who?", "Ann|Bo"),
        ("A、B、C、D、E五人。谁？\nA: A、B\nB: 丁和C、D", "A、B、C、D、E五人。谁？", "A、B|丁和C、D"),
        ("A: Hello.\nB: Go.\nWho left?\nA: Ann\nB: Bo", "A: Hello.\nB: Go.\nWho left?", "Ann|Bo"),
        ("谁？A: 甲\nB: 乙\nC. 丙\nD:", "谁？", "甲|乙|丙"),
        ("Did Plan A. work?", "Did Plan A. work?", ""),
    ],
)
def test_options_within_a_question(text, stem, options):
    found = split_question(text)
    assert (found[0], "|".join(found[1])) == (stem, options)


def test_plain_questions_that_list_their_options_stay_labels_unless_the_kind_is_set(desk):
    content = "question,answer\nWho? A. Ann B. Bo,A\nWhom? A. Cy B. Di,B"
    assert desk.table(content).task.form == "label"
    assert desk.table(content, "kind: choice").only[1].options == ("Cy", "Di")


def test_maud_takes_its_options_from_the_prompt(desk, layouts):
    loaded = desk.load(layouts / MAUD)
    assert (loaded.errors, loaded.warnings, answers(loaded)) == ([], [], list("CADC"))
    assert loaded.only[0].options[3:] == ('"Reasonable" notice: no fixed period', "None")
    (request, *_) = loaded.task.requests(loaded.only, RunOptions(method=Method.LETTER), loaded.only)
    published = (layouts / MAUD / "base_prompt.txt").read_text(encoding="utf-8")
    assert (request.labels, request.prompt.text) == (tuple("ABCDE"), published.replace("{{text}}", request.question))
    assert loaded.task.score(loaded.only[0], Response(" E"), "official").predicted == "E"


def test_a_maud_task_whose_answers_are_all_one_letter_loads(desk, layouts):
    (desk.folder / "maud").mkdir()
    shutil.copyfile(layouts / MAUD / "base_prompt.txt", desk.folder / "maud/base_prompt.txt")
    desk.write("maud/test.tsv", "index\tanswer\ttext\n0\tA\tOne day.\n1\tA\tTwo days.")
    loaded = desk.load()
    assert (loaded.errors, answers(loaded)) == ([], ["A", "A"])


def test_a_quiz_marks_its_right_answers(desk, layouts):
    loaded = desk.load(layouts / "quiz_nested.json")
    assert (loaded.errors, loaded.warnings, answers(loaded)) == ([], [], ["B", "B", "C", "AC"])
    assert loaded.only[2].options == ("600", "1,200", "1,800")
    assert not any("orrect" in prompt.text for prompt in loaded.prompts())


MARKED = {"question": "Who?", "options": [{"answerText": "Ann", "isCorrect": 0}, {"answerText": "Bo", "isCorrect": 1}]}
KEYED = {"question": "Who?", "answers": ["Ann", "Bo"], "correct": "Bo"}
PASSAGE = "Bo signed the lease."


@pytest.mark.parametrize(
    "document",
    [
        {"passage": PASSAGE, "questions": [MARKED]},
        {"quiz": {"title": "T", "sections": [{"passage": PASSAGE, "questions": [KEYED]}]}},
        [{"passage": PASSAGE, "questions": [MARKED]}],
        {"quiz": {"passage": PASSAGE, "leases": {"q1": KEYED}}},
    ],
)
def test_questions_are_found_at_any_depth_with_the_passage_around_them(desk, document):
    loaded = desk.load(desk.write("quiz.json", json.dumps(document, indent=1)))
    assert (loaded.errors, loaded.warnings, loaded.task.form, answers(loaded)) == ([], [], "choice", ["B"])
    assert loaded.prompts()[0].text.endswith(f"{PASSAGE}\n\nQuestion: Who?\nA. Ann\nB. Bo\nAnswer:")


def test_a_nested_record_without_a_question_is_named(desk):
    loaded = desk.load(desk.write("quiz.json", json.dumps({"quiz": {"questions": [{"answers": ["x", "y"]}, KEYED]}})))
    assert "record 1" in loaded.errors[0] and len(loaded.only) == 1
