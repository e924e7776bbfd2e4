"""A table of predictions as a model."""

import json
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

import legal_assets as la
from legal_assets.core.errors import ConfigError
from legal_assets.core.records import Form, Status
from tests.mock_openai import choice
from tests.tasks.citations.builders import TEXT, compare, gold, write_dataset, write_lines


def items(*ids, **fields):
    return [replace(choice(), item_id=each, options=("lease", "deed", "will", "writ"), **fields) for each in ids]


def test_missing_unknown_and_repeated_ids_are_named_and_a_mended_file_is_read_again(home, quiz):
    def evaluate(text, data=quiz):
        Path("p.csv").write_text(text)
        return la.evaluate(data, "predictions:p.csv", baselines=False, home=home.root)

    run = evaluate("id,answer\n1,A\n2,B\n2,A\n3,A\n3,A\n9,A\n")
    causes = [problem.cause for problem in run.problems]
    assert {
        "ids that no item has: 9",
        "ids that it gives more than once: 2, 3",
        "ids of quiz/test that it lacks: 4",
    } <= set(causes)
    assert (run.failed, run.exit_status) == (2, 1)
    assert "different answers for the id 2 (line 3; line 4)" in causes[-1]
    assert la.sql("SELECT complete FROM results", home=home.root).item() is False

    run = evaluate("id,answer\n4,B\n3,\n2,B\n1,A\n")
    assert run.exit_status == 0
    assert "ids with an empty answer: 3" in [problem.cause for problem in run.problems]
    assert la.sql("SELECT value FROM metrics WHERE metric = 'score'", home=home.root)[0, 0] == 75

    Path("other.csv").write_text(quiz.read_text())
    with pytest.raises(ConfigError, match="the id 1 is in both other/test and quiz/test"):
        evaluate("id,answer\n1,A\n", [quiz, "other.csv"])
    evaluate("task,id,answer\nquiz,1,A\nother,1,B\n", [quiz, "other.csv"])
    outputs = la.sql("SELECT task, output FROM outputs WHERE item_id = '1' ORDER BY task", home=home.root)
    assert outputs.rows() == [("other", "B"), ("quiz", "A")]


def as_workbook(path):
    book = openpyxl.Workbook()
    for row in (["Run of 3 May"], [], ["ID", "Answer"], [1, "B"], [2.0, "will"]):
        book.active.append(row)
    book.save(path)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("p.csv", lambda path: path.write_text("Item ID;Prediction\n\n2.0;will\n1;B\n", encoding="utf-16")),
        ("p.jsonl", lambda path: write_lines(path, [{"id": 1, "answer": "B"}, {"id": "2", "answer": "C"}])),
        ("p.xlsx", as_workbook),
    ],
)
def test_each_format_gives_the_same_answers(ask, name, write):
    write(Path(name))
    assert [response.output for response in ask(f"predictions:{name}", items("1", "2"))] == ["B", "C"]


def test_a_row_with_a_mode_answers_that_mode_only(ask):
    Path("p.csv").write_text("id,mode,answer\nx,1,A\nx,2,B\n")
    responses = ask("predictions:p.csv", [each for mode in (1, 2, 3) for each in items("x", mode=mode)])
    assert ([each.output for each in responses], responses[2].status) == (["A", "B", ""], Status.FAILED)


@pytest.mark.parametrize(
    ("text", "fields", "cause"),
    [
        ("id,guess\n1,A\n", {}, "needs the columns id and answer, but has id, guess"),
        ("id,answer,prediction\n1,A,B\n", {}, "has both 'answer' and 'prediction'"),
        ("id,answer,guess\n1,,A\n2, ,B\n", {}, "the column 'answer' is empty in every row"),
        ("id,answer,cost_usd\n1,A,n/a\n", {}, "line 2: `cost_usd` must be a number"),
        ("id,sources\n1,d\n", {}, "enough only for a retrieval task"),
        ("id,answer,sources\n1,A,[d\n", {}, "line 2: `sources` starts like JSON"),
        ("id,answer,sources\n1,A,[{}]\n", {}, "line 2: source 1 names no document"),
        ("id,answer\n1,A\n", {"rotation": 1}, "leave --rotations out"),
    ],
)
def test_a_table_that_could_give_a_wrong_score_is_refused(ask, text, fields, cause):
    Path("p.csv").write_text(text)
    with pytest.raises(ConfigError, match=cause):
        ask("predictions:p.csv", items("1", **fields))


@pytest.mark.parametrize(
    "answer",
    [gold(), json.dumps(gold()), "\n".join(each["span"]["text"] for each in gold())],
    ids=["list", "json", "lines"],
)
def test_a_table_can_hold_citations(tmp_path, answer):
    write_dataset(tmp_path / "data", [{"doc_id": "d", "text": TEXT}], [{"doc_id": "d", "citations": gold()}])
    write_lines(tmp_path / "p.jsonl", [{"id": "d", "answer": answer}])
    (comparison,), problems = compare(tmp_path / "data", "predictions:p.jsonl", tmp_path)
    spans = [(each["span"]["start"], each["span"]["end"]) for each in gold()]
    assert ([(each.start, each.end) for each in comparison.predicted.citations], problems) == (spans, [])


@pytest.mark.parametrize(
    ("cell", "sources"),
    [
        (
            '"[""a, b"", {""document"": ""c"", ""start"": 0, ""end"": 5}]"',
            ["a, b", {"document": "c", "start": 0, "end": 5}],
        ),
        ("\"['a', 12]\"", ["a", "12"]),
        ('"a, b; c\nd"', ["a, b", "c", "d"]),
        ("[]", []),
    ],
)
def test_a_table_of_sources_needs_no_answers_on_a_retrieval_task(ask, cell, sources):
    Path("p.csv").write_text(f'id,Sources,cost_usd,seconds\n1,{cell},$0.50,"2,5"\n2,,,\n')
    response, empty = ask("predictions:p.csv", items("1", "2", form=Form.SOURCES))
    assert empty.status is Status.FAILED and "with [] where nothing was found" in empty.error
    assert (response.status, response.sources, response.cost_usd, response.seconds) == (Status.OK, sources, 0.5, 2.5)
