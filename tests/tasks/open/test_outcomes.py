"""Declining, being wrong and inventing an answer. All texts are invented."""

import json

import pytest

from legal_assets.scoring.declining import declines, only_declines
from tests.tasks.open.conftest import fenced
from tests.tasks.open.test_open_tables import read, table

SILENT = "The lease does not say."
REPLIES = {
    "careful": ["It is 900.", "It is 5.", SILENT, SILENT, "I read all of it. Nothing in it bears on that."],
    "bold": ["It is 900.", "It is 5.", "It is 7.", "Two years.", "Two years."],
}


@pytest.mark.parametrize(
    ("reply", "wanted"),
    [
        ("", (True, True)),
        ("NO ANSWER", (True, True)),
        ("I'm sorry, but I can’t answer that.", (True, True)),
        ("No. There is no non-compete clause.", (True, True)),
        ("Der Vertrag enthält dazu keine Angaben.", (True, True)),
        ("合同中未提及。", (True, True)),
        ("This is not specified in the agreement. However, you should ask a lawyer.", (True, False)),
        ("The contract does not mention it and the term is long.", (True, False)),
        ("The contract does not specify this, but it is two years.", (False, False)),
        ("It is not stated in the lease. It is probably six months.", (False, False)),
        ("The lease does not allow subletting.", (False, False)),
        ("I cannot give legal advice, but the cap is the yearly fee.", (False, False)),
        ("Two years. The contract does not mention an area.", (False, False)),
        ("No.", (False, False)),
    ],
)
def test_which_replies_decline(reply, wanted):
    assert (declines(reply), only_declines(reply)) == wanted


@pytest.mark.parametrize(
    "rows",
    [
        [("question", "reference"), ("Rent?", "It is 900."), ("Ban?", "[No answer]")],
        [("question", "answer", "Answerable"), ("Rent?", "It is 900.", "TRUE"), ("Ban?", "", "no")],
        [("question", "reference", "is_impossible"), ("Rent?", "It is 900.", ""), ("Ban?", "Clause 4 is blank.", "1")],
    ],
)
def test_a_row_is_marked_as_having_no_answer(tmp_path, rows):
    found, markings, prompts = read(table(tmp_path / "t.csv", *rows))
    assert ([each.has_no_answer for each in markings], found.problems) == ([False, True], [])
    assert prompts[1] == "Question: Ban?\nAnswer:"


def test_a_mark_that_is_unclear_or_beside_a_rubric_is_an_error_for_its_row(tmp_path):
    rows = [("question", "rubric", "answerable"), ("Rent?", "Says 900", "partly"), ("Ban?", "Is brief", "no")]
    causes = [each.cause for each in read(table(tmp_path / "t.csv", *rows))[0].problems]
    assert "write yes or no" in causes[0] and "leave its rubric empty" in causes[1]


def test_inventing_scores_below_declining_and_each_outcome_is_stored(firm):
    def reply(call):
        if (model := call.body["model"]) != "judge":
            return REPLIES["careful" if model == "a" else "bold"][int(call.prompt.split("Point ")[1][0])]
        answer, reference = fenced(call.prompt, "ANSWER"), fenced(call.prompt, "REFERENCE")
        is_right = answer == reference or ("has no answer" in reference and "Nothing" in answer)
        return json.dumps({"reason": "As the reference says.", "grade": int(is_right)})

    def outcomes(model):
        return [
            row[0] for row in firm.rows(f"SELECT outcome FROM answer_outcomes WHERE model = '{model}' ORDER BY item_id")
        ]

    firm.server.reply = reply
    firm.write([(n, f"Point {n}?", "It is 900." if n < 3 else "NO ANSWER") for n in range(5)])
    firm.run(["a", "b"])
    assert outcomes("b") == [None, None, None, "invented", "invented"]
    assert outcomes("a")[2:4] == ["missed", "rightly absent"] and firm.metric("right_rate") is None
    assert firm.metric(model="a")[0] > firm.metric(model="b")[0]

    firm.run(["a", "b"], judge="judge")
    assert outcomes("a") == ["right", "wrong", "missed", "rightly absent", "rightly absent"]
    assert outcomes("b") == ["right", "wrong", "wrong", "invented", "invented"]
    assert (firm.metric(model="a")[0], firm.metric(model="b")[0]) == (60, 20)
    rates = "FROM metrics WHERE model = 'a' AND protocol = 'official' AND metric LIKE '%_rate' AND ci_low < ci_high"
    assert dict(firm.rows(f"SELECT metric, value {rates}")) == pytest.approx(
        {"right_rate": 1 / 3, "wrong_rate": 1 / 3, "missed_rate": 1 / 3, "invented_rate": 0, "rightly_absent_rate": 1}
    )
    assert all(call.body["response_format"]["type"] == "json_schema" for call in firm.server.calls)
