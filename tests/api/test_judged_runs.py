"""A judge beside the other parts of the engine: verdicts, retries and early stopping. All rows are invented."""

import yaml

import legal_assets as la
from tests.mock_openai import error
from tests.tasks.open.conftest import firm, reply  # noqa: F401 - a fixture


def test_a_changed_judge_keeps_its_result_stale_while_the_model_runs_on_another_task(firm):  # noqa: F811
    firm.questions(2)
    firm.run(judge="judge")
    entries = yaml.safe_load((file := firm.folder / "models.yaml").read_text())
    entries["models"]["judge"]["settings"]["revision"] = "2"
    file.write_text(yaml.safe_dump(entries))
    assert la.status(home=firm.home).stale[0].reason == "the judge changed"

    (firm.folder / "wills.csv").write_text("question,A,B,answer\nInvented question 1?,Yes,No,A\n")
    firm.run(data="wills.csv")
    assert firm.rows("SELECT complete, stale_reason FROM results WHERE task = 'leases'") == [
        (False, "the judge changed")
    ]


def test_an_ungraded_answer_is_judged_again_although_another_request_keeps_failing(firm):  # noqa: F811
    def failing(call):
        return error(400) if call.body["model"] == "a" and "question 1" in call.prompt else reply(call)

    firm.questions(2)
    firm.server.reply = lambda call: "No verdict." if call.body["model"] == "judge" else failing(call)
    firm.run(judge="judge")
    firm.server.reply = failing
    firm.run(judge="judge")
    assert firm.asked("judge") == 1 and firm.rows("SELECT item_id, grade FROM grades") == [("000", 0)]


def test_early_stopping_with_judge_none_does_not_ask_the_stored_judge(firm):  # noqa: F811
    rows = [(number, f"Invented question {number}?", f"Yes it is, by clause {number}.") for number in range(2)]
    firm.write(rows, ("id", "question", "answer"))
    (firm.folder / "leases.yaml").write_text("data: leases.csv\nkind: text\nmetric: rouge\n")
    firm.run(data="leases.yaml", judge="judge")
    assert la.compare_early("a", "b", judge="none", home=firm.home).passed
    assert (firm.asked("b"), firm.asked("judge")) == (2, 2)
