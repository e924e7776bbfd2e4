import json

import pytest

import legal_assets as la
from legal_assets.analysis.baseline import ItemScore, read_baseline, write_baseline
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


@pytest.fixture(scope="module")
def baseline(home):
    path = home.parent / "baseline.json"
    assert la.gate("right90", save=path, home=home)
    return path


def test_a_baseline_holds_no_text_and_is_the_same_when_it_is_saved_again(home, baseline):
    saved = baseline.read_bytes()
    assert la.gate("right90", baseline=baseline, save=baseline, home=home)
    assert not la.gate("right30", baseline=baseline, save=baseline, home=home)
    assert baseline.read_bytes() == saved and b"clause" not in saved and b"yes" not in saved
    assert [sum(item["score"] for item in task["items"].values()) for task in json.loads(saved)["tasks"]] == [3600] * 2


def test_newly_wrong_items_are_listed_and_counted_against_the_limit(home, baseline):
    found = la.gate("right85", baseline=baseline, home=home)
    rows = la.sql(
        "SELECT item_id FROM scores WHERE task = 'leases' AND protocol = 'official' "
        "AND model IN ('right85', 'right90') GROUP BY 1 HAVING sum(score) = 100 ORDER BY 1",
        home=home,
    )
    assert [(each.item_id, each.before, each.after) for each in found.newly_wrong] == [
        (name, 100, 0) for name in rows["item_id"]
    ]
    assert [each.detail for each in found.failures] == [
        "right85 has no result",
        f"90.0 to 85.0; 2 of 40 items are newly wrong, with at most 0 allowed: {', '.join(rows['item_id'])}",
    ]
    assert la.gate("right85", baseline=baseline, tasks="leases", max_newly_wrong=2, home=home)
    found = la.gate("right85", against="right90", tasks="leases", max_newly_wrong=1, home=home)
    assert not found and len(found.newly_wrong) == 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text.replace('"score": 100.0', '"score": 0.0', 1),
        lambda text: text.replace('"score": 100.0', '"score": NaN', 1),
        lambda text: json.dumps(json.loads(text) | {"tasks": []}),
        lambda text: text[: len(text) // 2],
        lambda text: "",
        lambda text: "[]",
    ],
)
def test_a_damaged_baseline_is_an_error(home, baseline, tmp_path, damage):
    (path := tmp_path / "damaged.json").write_text(damage(baseline.read_text()))
    with pytest.raises(la.LegalAssetsError, match="Restore it"):
        la.gate("right90", baseline=path, home=home)


def test_a_baseline_of_other_items_tasks_or_judges_fails(home, baseline, tmp_path):
    saved = read_baseline(baseline, "official")
    leases = saved["leases", "test"]
    items = leases.items | {"gone": leases.items["q0"], "q1": ItemScore(score=100, hash="other")}
    del items["q2"]
    other = {("leases", "test"): leases.model_copy(update={"items": items, "judges": ["judge"]})}
    write_baseline(path := tmp_path / "other.json", "official", other)
    assert [each.partition(". If")[0] for each in failures(home, "right90", baseline=path, max_newly_wrong=99)] == [
        "cases: the baseline has no such task",
        "leases: the baseline was graded by judge, and this result by no judge",
        "leases: the items differ from the baseline's "
        "(not in the baseline: q2; only in the baseline: gone; edited: q1)",
    ]
    with pytest.raises(la.LegalAssetsError, match="holds official scores"):
        la.gate("right90", baseline=baseline, protocol="corrected", home=home)


def test_any_metric_can_be_a_condition_and_a_missing_one_fails(home):
    wanted = ["score >= 85", "score=85", "score>85", "quotes_altered<=0"]
    missed, missing = failures(home, "right85", require=wanted)
    assert missed == "leases: score is 85, and must be > 85" and "lacks it" in missing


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
        ("right90", {"min": 0.9}, "Scores run from 0 to 100, so --min cannot be 0.9. Did you mean 90"),
        ("right90", {"require": "score>=0.9"}, "Scores run from 0 to 100"),
        ("right90", {"require": "score"}, "in quotes"),
        ("right90", {"require": "score=>80"}, "in quotes"),
        ("right90", {"max_newly_wrong": 1}, "goes with --baseline"),
        ("right90", {"baseline": "absent.json"}, "baseline cannot be read"),
        ("right90", {"save": __file__}, "will not write over it"),
        ("right90", {"against": "right90"}, "itself"),
        ("right90", {"against": ""}, "by the name"),
    ],
)
def test_a_wrong_call_is_an_error(home, model, conditions, message):
    with pytest.raises(la.LegalAssetsError, match=message):
        la.gate(model, home=home, **conditions)


def test_a_score_just_below_the_floor_is_not_rounded_up_to_it():
    assert (score_beside(69.96, 70), score_beside(70, 70), score_beside(12.34, 70)) == ("69.96", "70.0", "12.3")
