"""An option changes what is sent or is refused, and a dry run shows how a table was read. All rows are invented."""

import json

import pytest

import legal_assets as la
from legal_assets.cli._dry_run import print_dry_run
from legal_assets.core.errors import ConfigError
from tests.tasks.open.conftest import firm  # noqa: F401 - a fixture


@pytest.fixture
def desk(firm):  # noqa: F811
    firm.questions(8)
    return firm


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("a", {"method": "letter"}),
        ("a", {"rotations": True}),
        ("a", {"seed": 3}),
        ("predictions:p.csv", {"fewshot": 1}),
    ],
)
def test_an_option_that_would_change_nothing_is_refused(desk, model, options):
    (desk.folder / "p.csv").write_text("id,answer\n000,Yes.")
    with pytest.raises(ConfigError, match=f"--{next(iter(options))} has no effect"):
        desk.run(model, dry_run=True, **options)


def test_fewshot_is_refused_for_a_task_that_takes_no_examples(desk):
    with pytest.raises(ConfigError, match=r"--fewshot has no effect for a on .*scotus_justice"):
        la.evaluate(models="a", fewshot=1, dry_run=True, home=desk.home)


def test_methods_states_only_what_was_sent(desk):
    (desk.folder / "p.csv").write_text("id,answer\n" + "\n".join(f"{n:03},Yes." for n in range(8)))
    run = desk.run(["a", "predictions:p.csv"], fewshot=2, seed=3)
    assert [call.prompt.count("Question:") for call in desk.server.calls] == [3] * 8
    assert any("--fewshot has no effect on leases" in each.cause for each in run.problems)
    of_model, of_sheet = (
        la.rank("a", "predictions:p.csv", home=desk.home).methods.partition("Models: ")[2].split("; ")[:2]
    )
    assert "fewshot 2, seed 3" in of_model and "fewshot" not in of_sheet and "seed" not in of_sheet


def test_a_users_system_gets_no_column_that_gives_the_answer_away(desk):
    seen = []

    def system(item):
        seen.append(item["columns"])
        return "Yes."

    desk.write(
        [("Void?", "It is void.", "Says void", "See clause 9.", "Leases")],
        ("question", "answer", "rubric", "Solution", "area"),
    )
    (desk.folder / "leases.yaml").write_text("columns: {answer: answer}")
    desk.run(system)
    assert seen == [{"area": "Leases"}]


def test_a_dry_run_shows_each_rubric_as_it_was_read_and_the_earlier_turns(desk, capsys):
    turns = json.dumps([{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Yes?"}])
    rows = [
        ("q1", "Void?", "Lease:\n- Says void (2 P.)\n-1 point for each slip\nTotal: 2", turns),
        ("q2", "Due?", "Cites Art. 6 (1)", ""),
    ]
    desk.write(rows, ("id", "question", "rubric", "messages"))
    print_dry_run(desk.run(dry_run=True), as_json=False)
    shown = " ".join(capsys.readouterr().out.split())
    assert "item q1: +2 Lease: Says void -1 for each slip (each time)" in shown
    assert "item q2: +1 Cites Art. 6 (1)" in shown and "User: Hi Assistant: Yes? User: Void?" in shown
