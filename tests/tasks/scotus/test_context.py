"""Context and leaks, on invented question files."""

import json
from dataclasses import replace

import pytest

from legal_assets.core.errors import InputError
from legal_assets.core.records import Method
from legal_assets.tasks.scotus.items import build_items
from legal_assets.tasks.scotus.kinds import ADVOCATE, INTENTION, PREDICTION
from legal_assets.tasks.scotus.prompts import load_wording
from legal_assets.tasks.scotus.question_files import kind_of, read_question_file
from legal_assets.tasks.scotus.task import OralArgumentTask

STATEMENT = "We rely on the plain\ntext of the act."
CURRENT = (
    f"Justice Birch\n### Justice Birch:\nOn what do you rely?\n### Counsel:\n{STATEMENT}\n### Justice Birch:\nWhy?"
)
KEYWORD = {
    "question": "We rely on the ____ of the act.",
    "options": {"A": "long title", "B": "plain\ntext", "C": "first draft", "D": "last clause"},
    "answer": "B",
    "metadata": {"context_info": {"speaker": "Counsel", "original_statement": STATEMENT}},
}


def talk(number):
    return f"### Justice Cedar:\nRemark number {number}."


@pytest.fixture
def write(tmp_path):
    def write_file(dialogues, questions=(), background="Some facts.", name="questions.json"):
        conversations = [{"conversation_id": n, "dialogue": text, "questions": []} for n, text in dialogues.items()]
        conversations[-1]["questions"] = list(questions)
        document = {"source_file": "Case _ Oyez.md", "background": background, "conversations": conversations}
        (tmp_path / name).write_text(json.dumps(document))
        return read_question_file(tmp_path / name)

    return write_file


def only_item(file, kind=ADVOCATE, others=()):
    (item,) = build_items(kind, file, [file, *others], load_wording())
    return item


def test_modes_grow_from_background_to_three_earlier_conversations(write):
    item = only_item(write({n: talk(n) for n in range(1, 6)} | {6: CURRENT}, [KEYWORD]))
    shown = [OralArgumentTask("scotus_advocate").prompt(item, mode, Method.LETTER).context for mode in (1, 2, 3)]
    assert shown[0] == "Background:\nSome facts.\n\n"
    assert shown[1] == shown[0] + "Transcript so far:\nJustice Birch: On what do you rely?\n\n"
    assert [line[-2] for line in shown[2].splitlines() if "Remark" in line] == ["3", "4", "5"]
    assert item.options[1] == "plain text"


def test_missing_conversations_come_from_a_fuller_file_or_end_the_context(write):
    gappy = write({1: talk(1), 4: talk(4), 5: CURRENT}, [KEYWORD])
    assert only_item(gappy).context["earlier"] == ["Justice Cedar: Remark number 4."]
    fuller = write({n + 1: talk(n) for n in range(5)} | {6: "## " + CURRENT}, name="fuller.json")
    assert [text[-2] for text in only_item(gappy, others=[fuller]).context["earlier"]] == ["2", "3", "4"]


@pytest.mark.parametrize("leak", ["the Plain-Text rule", "PLAIN\n text.", "plain\n### Counsel:\ntext"])
def test_an_earlier_conversation_with_the_answer_is_dropped(write, leak):
    item = only_item(write({1: talk(1), 2: f"### Justice Cedar:\n{leak}", 3: CURRENT}, [KEYWORD]))
    assert (item.excluded, item.context["earlier"]) == (False, ["Justice Cedar: Remark number 1."])


def test_only_whole_words_leak(write):
    assert not only_item(write({1: CURRENT}, [KEYWORD], background="They explain texts.")).excluded


@pytest.mark.parametrize(
    ("dialogue", "background", "flag"),
    [
        (CURRENT, "It turns on the plain text.", "answer_in_background"),
        (CURRENT.replace("On what", "On plain text"), "Facts.", "answer_in_conversation"),
        (talk(1), "Facts.", "cut_not_found"),
    ],
)
def test_an_unsafe_item_is_excluded_with_its_reason(write, dialogue, background, flag):
    item = only_item(write({1: dialogue}, [KEYWORD], background))
    assert (item.excluded, item.flags) == (True, (flag,))


def test_an_answer_in_the_instruction_excludes_the_item_instead_of_blocking_the_task(write):
    question = KEYWORD | {"options": KEYWORD["options"] | {"B": "Supreme Court"}}
    assert only_item(write({1: CURRENT}, [question])).flags == ("answer_in_prompt",)


def test_intention_is_cut_at_a_loosely_quoted_question(write):
    spoken = "Isn't that the very argument that we rejected in the last case about this statute -- I mean, twice?"
    question = KEYWORD | {"question": f"What was the judge's aim in asking '{spoken[:80]}, and more than once?'"}
    item = only_item(write({1: f"### Justice Birch:\nOne moment. {spoken}"}, [question]), INTENTION)
    assert item.context["current"] == "Justice Birch: One moment."


def test_prediction_is_cut_at_the_right_option(write):
    question = KEYWORD | {"options": KEYWORD["options"] | {"B": "Why?"}}
    assert only_item(write({1: CURRENT}, [question]), PREDICTION).context["current"].endswith("text of the act.")


def test_the_second_layer_finds_a_leak_that_the_first_let_through(write):
    task, item = OralArgumentTask("scotus_advocate"), only_item(write({1: CURRENT}, [KEYWORD]))
    leaking = replace(item, item_id="leaking", context={**item.context, "earlier": ["Counsel: the plain text"]})
    assert task.checks([item, leaking])[0].offenders == ("leaking",)


def test_a_faulty_question_is_reported_and_the_others_are_kept(write):
    file = write({7: CURRENT}, [KEYWORD | {"answer": "E"}, KEYWORD])
    assert list(file.questions) == [(7, 1)]
    assert file.problems[0].cause == "conversation 7, question 1: the answer 'E' names no option"


def test_a_wrong_layout_names_the_place(tmp_path):
    (tmp_path / "q.json").write_text('{"conversations": [{"dialogue": "x"}]}')
    with pytest.raises(InputError, match=r"q\.json.*conversations\.0\.conversation_id"):
        read_question_file(tmp_path / "q.json")


def test_every_real_file_is_recognised_without_its_name(data, tmp_path):
    for number, path in enumerate(sorted((data / "scotus").glob("*/*.json"))):
        renamed = tmp_path / f"{number}.json"
        renamed.symlink_to(path)
        assert kind_of(renamed, {}).folder == path.parent.name, path.name
