import json
import shutil
from pathlib import Path

import pytest

import legal_assets as la
from legal_assets.core.errors import ConfigError, InputError
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.files.candidate import Candidate
from legal_assets.tasks.lawbench.benchmark import BENCHMARK
from legal_assets.tasks.lawbench.catalog import DEFINITIONS
from legal_assets.tasks.lawbench.datasets import read_dataset
from legal_assets.tasks.lawbench.predictions import read_predictions
from legal_assets.tasks.registry import benchmarks

TERMS = DEFINITIONS["lawbench_3_4"]
OFFICIAL = "FROM metrics WHERE metric = 'score' AND protocol = 'official'"


@pytest.fixture
def real(data):
    return data / "lawbench"


def write_terms(path, reply, rows=500, example=""):
    """Invented predictions for 3-4, whose every reference is 12 months."""
    path.parent.mkdir(parents=True, exist_ok=True)
    row = {"origin_prompt": f"{TERMS.opening}。{example}\n事实:虚构", "prediction": reply, "refr": "刑期:12个月"}
    path.write_text(json.dumps(dict.fromkeys(range(rows), row)))
    return path


def test_a_file_is_recognised_by_its_instruction_under_any_name(real, tmp_path):
    for file in real.glob("*_shot/*.json"):
        moved = Candidate(Path(shutil.copy(file, tmp_path / "questions.json")))
        first = next(filter(None, (benchmark.recognise(moved) for benchmark in benchmarks().values())))
        assert first.feeds == ((f"lawbench_{file.stem.replace('-', '_')}", file.parent.name),)


def test_a_users_file_with_the_same_name_and_keys_is_left_alone(tmp_path):
    (path := tmp_path / "1-1.json").write_text('[{"instruction": "回答", "question": "问", "answer": "答"}]')
    assert BENCHMARK.recognise(Candidate(path)) is None


def test_the_prompt_is_the_published_one_and_an_imported_row_is_the_same_item(real):
    for file in (real / "predictions/zero_shot/GPT4").iterdir():
        found = read_predictions(file)
        if file.stem != "2-2":
            items = read_dataset(found.definition, real / "zero_shot" / file.name).items
            requests = BENCHMARK.task(found.definition.name, {}).requests(items, RunOptions(), items)
            assert [each.prompt.text for each in requests] == [row.prompt for row in found.rows]
            assert found.items(real / "zero_shot" / file.name) == items


def test_a_bad_data_row_is_named_and_the_others_are_read(real, tmp_path):
    rows = json.loads((real / "zero_shot/3-4.json").read_text(encoding="utf-8"))[:3]
    rows[0]["answer"], rows[1]["instruction"] = "四个月", ""
    (path := tmp_path / "3-4.jsonl").write_text("\n".join(map(json.dumps, rows)))
    found = read_dataset(TERMS, path)
    assert [each.answer for each in found.items] == [rows[2]["answer"]]
    assert [each.cause for each in found.problems if not each.warning] == [
        "line 1: the reference '四个月' is not in the form of LawBench's task 3-4 (prison term)",
        "line 2: the row's `instruction` is empty",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{}", "not a prediction file"),
        ('{"0": {"refr": "刑期:1个月"}}', "row 0 has no `prediction`"),
        ('{"0": {"prediction": "", "refr": 3}}', "`refr` must be text"),
        ('{"0": {"prediction": "", "refr": "B"}}', "not in the form"),
    ],
)
def test_a_bad_prediction_file_is_refused_with_its_cause(tmp_path, text, cause):
    (path := tmp_path / "3-4.json").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        read_predictions(path)


def test_of_several_models_the_named_one_is_imported(tmp_path):
    for model in "ab":
        write_terms(tmp_path / f"predictions/zero_shot/{model}/3-4.json", "12月", rows=1)
    home = Home(tmp_path / "home")
    with pytest.raises(ConfigError, match="several models: a, b"):
        BENCHMARK.importer().copy(home, tmp_path / "predictions", "c")
    assert BENCHMARK.importer().copy(home, tmp_path / "predictions", "b").task_splits == [(TERMS.name, "zero_shot")]


def test_imports_of_both_splits_and_runs_disturb_each_other_in_no_way(cli, real, tmp_path):
    write_terms(tmp_path / "out/zero_shot/m/3-4.json", "12月")
    write_terms(tmp_path / "out/elsewhere/m/3-4.json", "不知道", example="下面是一个例子:")
    assert la.import_outputs(tmp_path / "out", "m", home=cli.home).problems == []
    imported = f"SELECT split, value, n, complete {OFFICIAL} AND model = 'm' ORDER BY split"
    wanted = [
        {"split": "one_shot", "value": 0, "n": 500, "complete": True},
        {"split": "zero_shot", "value": 100, "n": 500, "complete": True},
    ]
    assert cli.rows(imported) == wanted

    def twelve(prompt):
        return "12月" if prompt.startswith(TERMS.opening) else ""

    run = la.evaluate(data=[real / "zero_shot/3-4.json"], models=[twelve], home=cli.home)
    assert run.task_splits == [(TERMS.name, "zero_shot")] and run.computed == 12
    scores = {row["model"]: row["value"] for row in cli.rows(f"{OFFICIAL} AND n = 12")}
    assert scores[run.named[0]] == scores["baseline:constant"] > scores["baseline:question"] > 0
    assert cli.rows(imported) == wanted

    la.import_outputs(real / "predictions/zero_shot/GPT4/3-4.json", "baseline:echo", home=cli.home)
    assert cli.value("SELECT count(*) FROM results WHERE stale") == 0
    assert cli.value(f"SELECT value {OFFICIAL} AND model = 'baseline:echo'") == pytest.approx(
        92.11583592675708, abs=1e-9
    )
    with pytest.raises(ConfigError, match="holds imported outputs"):
        la.evaluate(models=["baseline:echo"], home=cli.home)
    with pytest.raises(ConfigError, match="another name"):
        la.import_outputs(tmp_path / "out", run.named[0], home=cli.home)


def test_the_total_is_the_mean_of_the_tasks_and_names_the_approximation(cli, real, tmp_path):
    for model in ("GPT4", "synthetic"):
        shutil.copytree(real / "predictions/zero_shot" / model, tmp_path / "all", dirs_exist_ok=True)
    assert "approximated" in cli("import", tmp_path / "all", "--model", "m").stdout
    tasks = cli.rows(OFFICIAL)
    board = {row["level"]: row for row in cli.rows("FROM leaderboard WHERE protocol = 'official'")}
    assert len(tasks) == 20
    assert board["total"]["score"] == pytest.approx(sum(row["value"] for row in tasks) / 20)
    assert board["total"]["ci_low"] < board["total"]["score"] < board["total"]["ci_high"]
    assert [row["task"] for row in tasks if row["note"]] == ["lawbench_2_1"]
    assert {level for level, row in board.items() if "approximated" in row["note"]} == {"understanding", "total"}
