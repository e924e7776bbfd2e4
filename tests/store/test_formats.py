"""Homes that earlier releases left behind. scripts/build_home_fixture.py makes them, from invented questions."""

import json
import shutil
from pathlib import Path

import pytest

from legal_assets.core.errors import ConfigError
from legal_assets.store import format as home_format
from legal_assets.store.reading import existing_store
from legal_assets.store.store import Store
from tests.mock_openai import MockOpenAI
from tests.study import Study

HOMES = Path(__file__).parent / "homes"


def left_behind(version, folder):
    study = Study(folder)
    shutil.copytree(HOMES / f"format-{version}", study.home.root)
    return study


@pytest.mark.parametrize("version", range(1, home_format.FORMAT_VERSION + 1))
def test_results_history_and_paid_responses_outlive_an_upgrade(tmp_path, monkeypatch, version):
    study = left_behind(version, tmp_path)
    existing_store(study.home)
    assert study.rows("SELECT model, task, requests FROM results") == [("openai:invented", "legal_ptp", 3)]
    assert study.rows("SELECT DISTINCT item_id, change FROM score_changes") == [("legal_ptp:2", "added")]
    outputs = study.rows("SELECT item_id, output FROM outputs ORDER BY 1")

    study.write("legal_ptp", 4)
    with MockOpenAI() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        moved = {"moved_from": "https://models.example/v1"}
        assert study.run("openai:invented", model_settings=moved).exit_status == 0
    assert [call.prompt for call in server.calls] == ["Invented question 3 of legal_ptp"]
    assert study.rows("SELECT item_id, output FROM outputs ORDER BY 1")[:3] == outputs
    assert study.rows("SELECT requests FROM result_history ORDER BY created_at") == [(2,), (3,), (4,)]


def test_every_earlier_format_has_a_migration():
    assert sorted(home_format.MIGRATIONS) == list(range(1, home_format.FORMAT_VERSION))


def test_migrations_run_in_order_and_resume_after_a_failure(tmp_path, monkeypatch):
    study, done = left_behind(1, tmp_path), []

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(home_format, "FORMAT_VERSION", 3)
    monkeypatch.setattr(home_format, "MIGRATIONS", {1: lambda _: done.append(1), 2: full_disk})
    with pytest.raises(ConfigError, match="No space"):
        Store(study.home)
    home_format.MIGRATIONS[2] = lambda _: done.append(2)
    Store(study.home), Store(study.home)
    assert done == [1, 2]
    assert json.loads((study.home.root / "format.json").read_text()) == {"format_version": 3}


@pytest.mark.parametrize("text", ["", "[]", '{"format_version": "one"}', '{"format_version": 0}'])
def test_a_damaged_stamp_is_named(tmp_path, text):
    study = left_behind(1, tmp_path)
    (study.home.root / "format.json").write_text(text)
    with pytest.raises(ConfigError, match=r"format\.json names no format"):
        Store(study.home)
