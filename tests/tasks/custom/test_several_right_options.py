import json
from collections import Counter

import pytest

from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Method, Response
from legal_assets.models.registry import open_backend, resolve_model

PETS = ["Dogs", "Fish", "Cats", "Birds"]


def quiz(*answers, options=PETS):
    rows = ({"question": f"Which {n}?", "options": options, "answer": answer} for n, answer in enumerate(answers))
    return "\n".join(map(json.dumps, rows))


@pytest.mark.parametrize(
    "answer",
    [
        *("AC", "ac", "CA", "A, C", "a;c", "A|C", "A and C", "(A)(C)", "A、C。", "选项ＡＣ", "['A', 'C']", "[A, C]"),
        *(["C", "A"], [0, 2], "0,2", "Dogs; Cats", ["Dogs", "Cats"]),
    ],
)
def test_ways_to_write_two_right_options(desk, answer):
    loaded = desk.table(quiz(answer))
    assert (loaded.errors, loaded.task.form, loaded.only[0].answer) == ([], "multi", "AC")


@pytest.mark.parametrize("answer", ["bad", "A or C", "A/C", "AF", "AA", "1.2"])
def test_an_answer_that_only_looks_like_several_is_an_error(desk, answer):
    loaded = desk.table(quiz("A", answer))
    assert (loaded.task.form, len(loaded.only)) == ("choice", 1)
    assert "line 2: the answer" in loaded.errors[0]


def test_an_option_that_reads_like_several_letters_is_one_option(desk):
    loaded = desk.table(quiz("A and B", options=["Ann", "Bo", "A and B"]))
    assert (loaded.task.form, loaded.only[0].answer) == ("choice", "C")


def test_with_over_26_options_commas_separate_the_letters(desk):
    loaded = desk.table(quiz("AB", "A, B", options=[f"Clause {n}" for n in range(30)]))
    assert [item.answer for item in loaded.only] == ["AB", "A,B"]
    assert [loaded.task.score(item, Response("A, B"), "official").counts["correct"] for item in loaded.only] == [0, 1]


def test_a_lone_row_with_several_answers_is_an_error_and_changes_no_other_row(desk):
    loaded = desk.table(quiz(*"ABCD" * 3, "AB"))
    assert "line 13: has several right options, unlike most rows" in loaded.errors[0]
    assert (loaded.task.form, len(loaded.only)) == ("choice", 12)


@pytest.mark.parametrize(
    ("reply", "predicted", "exact", "partial", "f1"),
    [
        ("ABD", "ABD", 1, 1, 1),
        ("The answer is D, B and A.", "ABD", 1, 1, 1),
        ("A, B", "AB", 0, 2 / 3, 0.8),
        ("ABCD", "ABCD", 0, 0, 6 / 7),
        ("I cannot say.", None, 0, 0, 0),
    ],
)
def test_exact_and_partial_credit(desk, reply, predicted, exact, partial, f1):
    loaded = desk.table(quiz("ABD"))
    score = loaded.task.score(loaded.only[0], Response(reply), "official")
    assert score.predicted == predicted
    assert [score.counts[name] for name in ("correct", "partial_credit", "option_f1")] == pytest.approx(
        [exact, partial, f1]
    )


def test_questions_with_several_answers_are_always_asked_by_generation(desk):
    loaded = desk.table(quiz("AC", "B"))
    request, _ = loaded.task.requests(loaded.only, RunOptions(method=Method.LETTER, fewshot=1), loaded.only)
    assert request.method is Method.GENERATE
    assert request.prompt.text.startswith("One or more options are right.")


def test_the_baselines_answer_with_sets(desk, tmp_path):
    loaded, home = desk.table(quiz(*["AC", "AC", "B"] * 100)), Home(tmp_path / "home")
    requests = loaded.task.requests(loaded.only, RunOptions(), loaded.only)

    def chosen(name):
        replies = open_backend(resolve_model(name, home), home).answer(requests)
        return Counter(loaded.task.score(loaded.only[index], each, "official").predicted for index, each in replies)

    found = {name.removeprefix("baseline:"): chosen(name) for name in loaded.task.baselines}
    assert (found["majority"], found["all"], found["longest"]) == ({"AC": 300}, {"ABCD": 300}, {"D": 300})
    assert len(found["random"]) == 15 and None not in found["random"]
