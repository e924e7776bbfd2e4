import pytest

import legal_assets as la
from legal_assets.scoring.wording import score_beside
from tests.analysis.invented import reply, run, serve, write_task
from tests.mock_openai import MockOpenAI
from tests.support import Cli


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gate")
    home, leases, cases = (
        folder / "home",
        write_task(folder / "leases.csv"),
        write_task(folder / "cases.csv", cluster=10),
    )
    with MockOpenAI(reply) as server:
        serve(home, server, "right90", "right85", "right30", "right100")
        run(home, [leases, cases], "right90", "right30")
        run(home, [leases], "right85")
        run(home, [leases], "right100", limit=10)
        yield home


def failures(home, model, **conditions):
    return [f"{each.task}: {each.detail}" for each in la.gate(model, home=home, **conditions).failures]


def test_a_floor_applies_to_each_task(home):
    assert la.gate("right90", min=90, home=home)
    assert not la.gate("right90", min=90.01, home=home)
    assert failures(home, "right30", min=50) == ["cases: 30.0 is below 50", "leases: 30.0 is below 50"]
    assert failures(home, "right85", min=86, total=True) == ["total of leases: 85.0 is below 86"]


def test_only_a_significant_drop_fails(home):
    assert failures(home, "right85", against="right90", tasks="leases") == []
    assert failures(home, "right90", against="right30") == []
    (failure,) = failures(home, "right30", against="right90", tasks="leases")
    assert failure.startswith("leases: a significant drop: -60.0 (")


def test_a_drop_that_cannot_be_tested_fails(home):
    (failure,) = failures(home, "right30", against="right90", tasks="cases")
    assert "too few clusters (4)" in failure


def test_a_missing_or_limited_result_fails_on_either_side(home):
    assert failures(home, "right85", against="right90") == ["cases: right85 has no result"]
    limited = ["leases: the result of right100 is incomplete (a limited run)"]
    assert failures(home, "right100", min=0) == failures(home, "right90", against="right100") == limited


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda path: write_task(path, edited=[3]), "stale (the dataset changed)"),
        (lambda path: path.write_bytes(b"\0\1\2"), "leases.csv"),
        (lambda path: path.unlink(), "stale ("),
    ],
    ids=["edited", "damaged", "deleted"],
)
def test_a_change_that_no_run_has_read_fails(home, edit, reason):
    path = home.parent / "leases.csv"
    try:
        edit(path)
        (failure,) = failures(home, "right90", min=0)
    finally:
        write_task(path)
    assert failure.startswith("leases: the result of right90 is stale") and reason in failure


def test_the_command_exits_with_1_on_a_failed_condition(home):
    cli = Cli(home)
    assert "right90 passes." in cli("gate", "right90", "--min", 80).stdout
    assert cli.json("gate", "right30", "--against", "right90", status=1)["passed"] is False


@pytest.mark.parametrize(
    ("model", "conditions", "message"),
    [
        ("right9", {"min": 1}, "Did you mean 'right90'"),
        ("right90", {"min": float("nan")}, "from 0 to 100"),
        ("right90", {"against": "right90"}, "itself"),
        ("right90", {"against": ""}, "by the name"),
    ],
)
def test_a_wrong_call_is_an_error(home, model, conditions, message):
    with pytest.raises(la.LegalAssetsError, match=message):
        la.gate(model, home=home, **conditions)


def test_a_score_just_below_the_floor_is_not_rounded_up_to_it():
    assert (score_beside(69.96, 70), score_beside(70, 70), score_beside(12.34, 70)) == ("69.96", "70.0", "12.3")
