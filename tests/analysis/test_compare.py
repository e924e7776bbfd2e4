import json
import shutil

import pytest
from statsmodels.stats.multitest import multipletests

from legal_assets.analysis.comparison import Side, compare
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.store.partitions import Selection
from legal_assets.store.store import Store
from tests.analysis.results import ODD_MODEL, PLAIN_MODEL, question_files, run_baselines

LONGEST, OVERLAP = "baseline:longest", "baseline:overlap"


def compared(cli, a, b, *tasks, protocol="official"):
    return compare(Store(Home(cli.home)), Side(*a), Side(*b), Selection((), tasks), protocol)


@pytest.fixture(scope="module")
def result(stored):
    return stored.json("compare", LONGEST, OVERLAP)


def test_differences_are_those_of_the_leaderboard(stored, result):
    rows = stored.rows("FROM leaderboard WHERE benchmark = 'scotus' AND protocol = 'official'")
    score = {(row["model"], row["level"]): row["score"] for row in rows}
    gaps = {gap["task"].removeprefix("scotus_"): gap["difference"] for gap in result["tasks"] + result["totals"]}
    assert gaps == pytest.approx({level: score[LONGEST, level] - score[OVERLAP, level] for _, level in score})
    assert result["warnings"] == []


def test_p_values_are_corrected_for_the_number_of_tasks(result):
    expected = multipletests([gap["p_value"] for gap in result["tasks"]], method="holm")[1]
    assert [gap["p_adjusted"] for gap in result["tasks"]] == pytest.approx(expected)


def test_flips_are_the_answers_on_which_the_verdicts_differ(stored, result):
    differing = """
        SELECT task, item_id, mode FROM scores WHERE protocol = 'official' AND starts_with(task, 'scotus_')
        GROUP BY ALL HAVING min(correct) < max(correct)
    """
    flips = {(gap["task"], flip["item_id"], flip["mode"]) for gap in result["tasks"] for flip in gap["flips"]}
    assert flips == {tuple(row.values()) for row in stored.rows(differing)}


def test_mode_against_mode(stored):
    printed = stored("compare", OVERLAP, "--modes", 3, 1, "--task", "*prediction").stdout
    where = "model = ? AND task = 'scotus_prediction' AND mode = 3 AND protocol = 'official'"
    gain = stored.value(f"SELECT gain FROM accuracy_by_mode WHERE {where}", OVERLAP)
    assert f"A: {OVERLAP} in mode 3" in printed
    assert f"{100 * gain:+.1f} (" in printed
    assert "favour A" in printed


def test_a_baseline_that_ignores_context_gains_nothing_from_it(stored):
    gaps = compared(stored, (LONGEST, 3), (LONGEST, 1)).tasks
    assert {(gap.difference, gap.p_value, gap.significant, len(gap.flips)) for gap in gaps} == {(0, 1, False, 0)}


def test_graded_answers_flip_by_their_scores(stored):
    found = compared(stored, [PLAIN_MODEL], [ODD_MODEL], "legal_lc", protocol="corrected")
    ((flip,),) = [gap.flips for gap in found.tasks]
    assert 0 < flip.score_b < flip.score_a == pytest.approx(100)
    assert (flip.reply_a, flip.reply_b) == ("可以向法院起诉", "可以起诉")
    assert found.tasks[0].difference == pytest.approx((100 - flip.score_b) / 2)
    assert found.totals == []


def test_the_leaderboard_has_the_interval_of_a_lone_task(stored):
    where = "model = 'refex' AND protocol = 'official'"
    (total,) = stored.rows(f"SELECT ci_low, ci_high FROM leaderboard WHERE {where}")
    assert stored.rows(f"SELECT ci_low, ci_high FROM metrics WHERE {where} AND metric = 'score'") == [
        pytest.approx(total)
    ]


@pytest.mark.parametrize(
    ("a", "b", "tasks", "message"),
    [
        (["baseline:longer"], [OVERLAP], [], "Did you mean 'baseline:longest'"),
        (["GPT-4"], [PLAIN_MODEL], [], "only published scores"),
        ([LONGEST], [PLAIN_MODEL], [], "no scored item in common.\nOnly baseline:longest has results for scotus_"),
        ([LONGEST], [OVERLAP], ["legal_*"], "no result for that task"),
        ([LONGEST, 4], [LONGEST, 1], [], "no scored item in common"),
    ],
)
def test_what_cannot_be_compared_is_explained(stored, a, b, tasks, message):
    with pytest.raises(ConfigError, match=message):
        compared(stored, a, b, *tasks)


def test_one_model_alone_is_a_wrong_call(stored):
    assert "Name a second model" in stored("compare", LONGEST, status=2).stderr


def test_only_items_that_both_answered_unchanged_are_paired(cli, data, tmp_path):
    source = next(path for path in question_files(data) if path.name.startswith("predict_next_"))
    file, home = shutil.copy(source, tmp_path / source.name), Home.locate(cli.home)
    run_baselines(home, [file], LONGEST)
    document = json.loads(file.read_text(encoding="utf-8"))
    first = next(question for each in document["conversations"] for question in each["questions"])
    first["question"] += " Think twice."
    file.write_text(json.dumps(document), encoding="utf-8")
    run_baselines(home, [file], OVERLAP, options=RunOptions(limit=5))

    found = compared(cli, [LONGEST], [OVERLAP])
    ((items, complete, p_value),) = [(gap.n, gap.complete, gap.p_value) for gap in found.tasks]
    assert (items, complete, p_value) == (4, False, None)
    for warning in (
        f"{LONGEST} is incomplete (out of date as the dataset changed)",
        f"{OVERLAP} is incomplete (a limited run)",
        "different dataset versions (changed items left out: 1)",
        "12 answers are paired",
    ):
        assert warning in "\n".join(found.warnings)
