import json
import shutil

import pytest

from legal_assets.api.evaluation import Call, run_call
from legal_assets.api.importing import import_outputs
from legal_assets.core.errors import ConfigError, InputError
from legal_assets.core.home import Home
from legal_assets.models.registry import resolve_model
from legal_assets.tasks.laiw.catalog import DEFINITIONS, LEVELS
from legal_assets.tasks.laiw.write_outs import SUFFIX, Row, find_write_outs, read_write_out, write_write_out

BOARD = "FROM leaderboard WHERE model = ? AND protocol = 'official'"
SCORES = "SELECT model, value FROM metrics WHERE metric = 'score' AND protocol = 'official' ORDER BY model"


def write_perfect(folder, task, size):
    truth = (*DEFINITIONS[task].labels, "甲乙")[0]
    return write_write_out(folder, task, [Row(number, "题", truth, truth) for number in range(size)])


def test_levels_and_total_equal_the_official_ones(cli, data):
    expected = json.loads((data / "laiw_outputs/expected.json").read_text(encoding="utf-8"))
    printed = cli("import", data / "laiw_outputs/synthetic-open", "--model", "open [v1]|a/b")
    assert "GPT-4" in printed.stdout
    assert "legal_ar 45 of 1000" in printed.stderr
    levels = cli.rows(BOARD, "open [v1]|a/b")
    wanted = expected["levels"]["synthetic-open"]
    assert {row["level"]: row["score"] for row in levels} == pytest.approx(wanted, abs=1e-9, rel=0)
    assert not any(row["complete"] for row in levels)


def test_a_whole_level_ranks_with_the_published_models_and_a_partial_one_has_no_score(cli, tmp_path):
    for task in (*LEVELS["CLA"], "legal_scm"):
        write_perfect(tmp_path / "out", task, DEFINITIONS[task].rows)
    assert import_outputs(tmp_path / "out", "mine", home=cli.home).problems == []
    found = {row["level"]: (row["score"], row["complete"], row["rank"]) for row in cli.rows(BOARD, "mine")}
    assert found == {"CLA": (pytest.approx(100), True, 1), "LFI": (None, False, None), "total": (None, False, None)}
    assert cli.value(f"SELECT rank {BOARD} AND level = 'CLA' AND published", "GPT-4") == 2


def test_imports_disturb_neither_each_other_nor_a_run(cli, tmp_path):
    home = Home(cli.home)
    first = write_perfect(tmp_path / "a", "legal_scm", 260)
    import_outputs(first, "a", home=home.root)
    before = cli.rows("FROM lineage")
    first.unlink()
    second = write_write_out(tmp_path / "b", "legal_scm", [Row(0, "题", "B", "C")])
    import_outputs(second, "b", home=home.root)
    assert cli.rows("FROM lineage WHERE model = 'a'") == before
    assert cli.value("SELECT complete AND NOT stale FROM results WHERE model = 'a'")

    second.write_text('[{"logit_0": "C", "truth": "C"}, {"truth": "C"}]')
    assert import_outputs(second, "b", home=home.root).exit_status == 1
    assert cli.rows(SCORES) == [{"model": "a", "value": 100}, {"model": "b", "value": 0}]

    shutil.rmtree(next(home.imported.glob("model-b-*")))
    assert run_call(home, Call(models=[resolve_model("baseline:echo", home)])).task_splits == []
    assert cli.rows(SCORES) == [{"model": "a", "value": 100}]


def test_rows_as_other_tools_write_them(tmp_path):
    path = tmp_path / f"legal_ar{SUFFIX}"
    rows = [
        {"doc_id": 0, "prompt_0": "题until", "logit_0": " 264\n", "truth": 264},
        {"doc_id": 0, "logit_0": None, "truth": "133"},
    ]
    path.write_text(json.dumps(rows))
    assert read_write_out(path) == [Row(0, "题", " 264\n", "264"), Row(1, "", "", "133")]
    path.write_text("[]")
    with pytest.raises(InputError, match="no rows"):
        read_write_out(path)


def test_the_glm_variant_stands_in_only_for_the_models_that_the_scorer_names(tmp_path):
    plain, variant = (write_perfect(tmp_path, task, 1) for task in ("legal_ctp", "legal_ctp_glm"))
    assert find_write_outs(tmp_path, "ChatGLM-6B")[0] == {"legal_ctp": variant}
    assert find_write_outs(tmp_path, "other")[0] == {"legal_ctp": plain, "legal_ctp_glm": variant}


def test_a_folder_must_hold_one_model(tmp_path):
    with pytest.raises(ConfigError, match="no write-out files"):
        find_write_outs(tmp_path, "m")
    for model in "ab":
        write_perfect(tmp_path / model, "legal_ar", 1)
    with pytest.raises(ConfigError, match="several folders: a, b"):
        find_write_outs(tmp_path, "m")
