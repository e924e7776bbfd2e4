"""No column that a question needs is left out in silence. All questions here are invented."""

import json

import pytest

from legal_assets.core.options import RunOptions

STORY = "The tenant left the tap running overnight."


def with_column(name, text=STORY):
    return f"question,A,B,answer,{name}\nWho pays?,Tenant,Landlord,A,{text}\n"


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("needed_facts.csv", ["Rule: whoever breaks a window", "Facts: The courier broke the window."]),
        ("needed_instruction.csv", ["Count business days only.\n\nQuestion: Notice"]),
    ],
)
def test_a_needed_column_is_in_the_prompt(desk, data, name, texts):
    loaded = desk.load(data / "faults/layouts" / name)
    assert (loaded.errors, loaded.warnings, loaded.complete) == ([], [], True)
    assert all(text in loaded.prompts()[1].text for text in texts)
    assert not any("conflicting_answers" in item.flags for item in loaded.only)


def test_the_order_and_case_of_the_columns_change_no_prompt(desk):
    first = desk.table("context,facts,question,A,B,answer\nRule.,Fact.,Who?,x,y,A").prompts()
    assert desk.table("FACTS,question,A,B,answer,Context\nFact.,Who?,x,y,A,Rule.").prompts() == first


def test_each_worked_example_has_its_own_instruction(desk, data):
    loaded = desk.load(data / "faults/layouts/needed_instruction.csv")
    prompt = loaded.task.requests(loaded.only[2:], RunOptions(fewshot=2), loaded.only)[0].prompt.text
    assert all(prompt.count(each) == 1 for each in ("calendar days", "business days", "owes the money"))


def test_a_column_that_may_hold_a_name_is_shown_only_if_it_holds_prose(desk):
    assert STORY in desk.table(with_column("Contract")).prompts()[0].text
    loaded = desk.table(with_column("Contract", "Lease 12"))
    assert (loaded.only[0].metadata, loaded.warnings, loaded.complete) == ({"contract": "Lease 12"}, [], True)


@pytest.mark.parametrize("text", [STORY, "承租人整夜未关水龙头。", "the tap " * 8])
def test_prose_that_no_prompt_shows_leaves_the_result_incomplete(desk, text):
    loaded = desk.table(with_column("Story", text))
    assert (loaded.errors, loaded.complete) == ([], False)
    assert "'Story', so results are not complete. To show it, write `columns: {context: [Story]}`" in loaded.warnings[0]


def test_an_explanation_is_pointed_out_but_the_result_is_complete(desk):
    loaded = desk.table(with_column("Explanation"))
    assert loaded.complete and STORY not in loaded.prompts()[0].text
    assert "no prompt shows the text in 'Explanation'" in loaded.warnings[0]


@pytest.mark.parametrize("column", ["facts", "instruction"])
def test_a_prompt_of_ones_own_that_leaves_a_column_out_is_pointed_out(desk, column):
    loaded = desk.table(with_column(column, "Brief"), "prompt: '{{question}} {{options}}'")
    assert loaded.complete and f"add {{{{{column}}}}} to `prompt`" in loaded.warnings[0]


def test_a_short_column_that_decides_the_answer_is_named(desk):
    rows = "".join(f"Q{n}?,Yes,No,A,Ohio,{n}\nQ{n}?,Yes,No,B,Utah,1{n}\n" for n in (1, 2))
    loaded = desk.table("question,A,B,answer,state,number\n" + rows)
    assert not loaded.complete and "where 'state' differs" in loaded.warnings[0]


def test_rows_that_contradict_each_other_are_both_flagged(desk, data):
    loaded = desk.load(data / "faults/layouts/contradiction.csv")
    assert [item.flags for item in loaded.only] == [("conflicting_answers",)] * 2 + [()] * 2
    (warning,) = loaded.warnings
    assert "line 2 ('B') and line 3 ('A') give one question different answers" in warning


def test_contradicting_labels_are_flagged_and_one_stem_with_other_options_is_not(desk):
    loaded = desk.table("question,answer\nVoid?,Yes\nVoid?,no\nValid?,No\nValid?,no")
    assert [bool(item.flags) for item in loaded.only] == [True, True, False, False]
    assert not any(item.flags for item in desk.table("question,A,B,answer\nWhich?,p,q,A\nWhich?,r,s,B").only)


def test_a_first_record_without_a_question_is_named_and_the_others_load(desk):
    good = {"question": "Who?", "options": ["Ann", "Bo"], "answer": "A"}
    records = [{"options": ["x", "y"], "answer": "B"}, good, good | {"question": "Whom?"}]
    loaded = desk.load(desk.write("exam.jsonl", "\n".join(map(json.dumps, records))))
    assert [item.question for item in loaded.only] == ["Who?", "Whom?"]
    (error,) = loaded.errors
    assert "line 1: 'question' is empty" in error


def test_an_open_question_shows_or_names_its_columns_too(desk):
    content = f"instruction,context,facts,question,reference,story\nBe brief.,A rule.,A fact.,Who pays?,Ann.,{STORY}"
    loaded = desk.table(content)
    assert loaded.prompts()[0].text == "Be brief.\n\nA rule.\n\nA fact.\n\nQuestion: Who pays?\nAnswer:"
    assert not loaded.complete and "`columns: {context: [context, facts, story]}`" in loaded.warnings[0]
    loaded = desk.table(content, "columns: {context: [context, facts, story]}")
    assert loaded.complete and STORY in loaded.prompts()[0].text
