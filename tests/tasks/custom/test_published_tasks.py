import shutil
from collections import Counter

import pytest
from sklearn.metrics import balanced_accuracy_score
from statsmodels.stats.proportion import proportion_confint

from legal_assets.core.records import Response
from legal_assets.scoring.intervals import estimate
from tests.support import SMALL_MODEL


def metrics(task, items, replies, protocol):
    counts = [
        (item.item_id, task.score(item, Response(reply), protocol).counts)
        for item, reply in zip(items, replies, strict=True)
    ]
    return {name: each.value for name, each in estimate(counts, lambda totals: task.metrics(totals, protocol)).items()}


def test_lexam_runs_as_it_is_and_breaks_down_by_its_columns(cli, data):
    cli("run", "--data", data / "own_tasks/lexam_mcq.xlsx", "--model", "baseline:majority", "--no-baselines")
    answers = cli.rows("SELECT answer, count(*) AS n FROM items WHERE task = 'lexam_mcq' GROUP BY ALL ORDER BY 1")
    assert [row["n"] for row in answers] == [447, 433, 382, 398]
    (total,) = cli.rows("SELECT * FROM leaderboard WHERE benchmark = 'lexam_mcq' AND protocol = 'official'")
    assert (total["score"], total["complete"]) == (pytest.approx(100 * 447 / 1660), True)
    rows = cli.rows("FROM scores_by_column WHERE protocol = 'official' AND column_name IN ('language', 'area')")
    assert {row["value"]: row["n"] for row in rows} == {
        "de": 1041,
        "en": 619,
        "Interdisciplinary": 544,
        "Public": 476,
        "Criminal": 449,
        "Private": 191,
    }
    for row in rows:
        right = cli.value(
            "SELECT count(*) FROM items WHERE answer = 'A' AND (metadata ->> ?) = ?", row["column_name"], row["value"]
        )
        expected = [right / row["n"], *proportion_confint(right, row["n"], method="wilson")]
        assert [row[name] / 100 for name in ("score", "ci_low", "ci_high")] == pytest.approx(expected)


@pytest.mark.parametrize(("name", "rows", "labels"), [("hearsay", 5, 2), ("oral_argument_question_purpose", 7, 7)])
def test_the_leak_check_flags_every_legalbench_training_row(desk, data, name, rows, labels):
    loaded = desk.load(data / "own_tasks" / name)
    assert list(loaded.items) == [f"{name}/train"]
    assert Counter(item.flags for item in loaded.only) == {("answer_in_prompt",): rows}
    assert len(loaded.task.checks(loaded.only)[0].offenders) == rows
    assert (len(loaded.task.asking.labels), loaded.task.asking.metric) == (labels, "balanced_accuracy")


@pytest.fixture
def hearsay(desk, data):
    """The published folder, with invented test rows."""
    folder = shutil.copytree(data / "own_tasks/hearsay", desk.folder / "hearsay", copy_function=shutil.copyfile)
    folder.chmod(0o755)
    rows = "".join(f"{n}\t{answer}\tInvented fact {n}.\n" for n, answer in enumerate(["No", "No", "No", "Yes"]))
    (folder / "test.tsv").write_text("index\tanswer\ttext\n" + rows)
    return folder


def test_a_legalbench_test_set_has_the_published_prompt_and_balanced_accuracy(desk, hearsay):
    loaded = desk.load()
    assert (loaded.errors, loaded.warnings, list(loaded.items)) == ([], [], ["hearsay/test"])
    assert loaded.prompts()[0].text == (hearsay / "base_prompt.txt").read_text().replace("{{text}}", "Invented fact 0.")
    truths, replies = [item.answer for item in loaded.only], [" no.\n\nQ: More", "Yes", "No", "The answer is Yes."]
    official, corrected = (metrics(loaded.task, loaded.only, replies, each) for each in ("official", "corrected"))
    assert official["score"] == pytest.approx(100 * balanced_accuracy_score(truths, ["No", "Yes", "No", "No"]))
    assert corrected["score"] == pytest.approx(100 * balanced_accuracy_score(truths, ["No", "Yes", "No", "Yes"]))


def test_free_text_is_scored_by_rouge_or_exact_match(desk):
    content, replies = "question,answer\nWhen?,three years\n谁?,本院认为", ["<think>Hm</think>Three years.", "本院"]
    loaded = desk.table(content, "kind: text")
    assert metrics(loaded.task, loaded.only, replies, "corrected")["rouge1"] == pytest.approx((1 + 2 / 3) / 2)
    loaded = desk.table(content, "metric: exact_match")
    assert metrics(loaded.task, loaded.only, replies, "corrected")["score"] == 50


def test_a_real_model_answers_every_kind_under_an_ascii_locale(cli, desk):
    desk.write("Prüfung.csv", "question,A,B,answer\n§ 823 盗窃罪?,Paris,Rome,A\n".encode("gb18030"))
    desk.write("labels.csv", "question,answer\nIs theft a crime?,Yes\nIs reading a crime?,No\n")
    desk.write("essay.csv", "question,answer\nWhat is a tort?,A tort is a civil wrong.\n")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = ("--model", f"hf:{SMALL_MODEL}", "--max-tokens", 6, "--no-baselines")
    assert cli.json("run", "--data", desk.folder, *arguments, env=ascii_only)["computed"] == 4
    assert cli.value("SELECT count(DISTINCT benchmark) FROM leaderboard WHERE complete") == 3
    assert cli.value("SELECT count(*) FROM outputs WHERE status = 'ok'") == 4
    shown = cli("sql", "SELECT task, question FROM items WHERE question LIKE '§%'", "--format", "csv", env=ascii_only)
    assert shown.stdout.splitlines()[1] == "Prüfung,§ 823 盗窃罪?"
