"""A home that release 6a989a3 makes, with that commit's own code, and that today's code then opens."""

import json
import os
import shutil
import subprocess
import sys
import tarfile

import duckdb
import pytest

from legal_assets.defs.instance import open_instance
from legal_assets.engine.orders import standing_orders
from legal_assets.store.store import Store
from tests.mock_openai import MockOpenAI
from tests.study import Study, reply
from tests.support import ROOT, SAMPLE_ARGUMENT, Cli
from tests.versions.probes import INPUTS

RELEASE = "6a989a3"
CALLS = (
    ("run", "--data", "data", "--model", "paid"),
    ("run", "--data", "own", "--model", "paid", "--fewshot", "1"),
    ("run", "--data", "argument", "--model", "paid", "--task", "scotus_j*", "--split", "published", "--limit", "2"),
    ("generate", "--data", "argument", "--task", "scotus_advocate", "--limit", "3"),
    ("run", "--data", "citations", "--model", "refex", "--no-baselines"),
    ("import", "outputs", "--model", "elsewhere"),
)
# Its rows describe the tables, and a later release may add to those.
NOT_RESULTS = {"dictionary", "store"}


def rows_of(database, columns=None):
    """Each table's and view's columns and distinct rows."""
    with duckdb.connect(database.resolve(), read_only=True) as connection:
        listed = "SELECT table_name FROM information_schema.tables WHERE table_schema = 'main'"
        names = columns or {name: ["*"] for (name,) in connection.execute(listed).fetchall() if name not in NOT_RESULTS}
        found = {}
        for name, wanted in names.items():
            rows = connection.table(name).select(*(duckdb.ColumnExpression(each) for each in wanted))
            found[name] = rows.columns, sorted({repr(list(map(rounded, row))) for row in rows.fetchall()})
        return found


def rounded(value):
    return round(value, 9) if isinstance(value, float) else value


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    study, code = Study(tmp_path_factory.mktemp("released")), tmp_path_factory.mktemp("code")
    archive = subprocess.run(["git", "archive", "-o", code / "release.tar", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"this checkout lacks the commit {RELEASE}")
    with tarfile.open(code / "release.tar") as files:
        files.extractall(code, filter="data")
    shutil.copytree(SAMPLE_ARGUMENT, study.folder / "argument")
    shutil.copytree(SAMPLE_ARGUMENT.parent / "citations", study.folder / "citations")
    shutil.copytree(INPUTS / "custom", study.folder / "own")
    (study.folder / "outputs").mkdir()
    written = [{"doc_id": number, "prompt_0": "Invented", "logit_0": "A", "truth": "AB"[number]} for number in range(2)]
    (study.folder / "outputs" / "legal_ptp_write_out_info.json").write_text(json.dumps(written))
    environment = os.environ | {"PYTHONPATH": str(code), "LEGAL_ASSETS_HOME": str(study.home.root)}
    with MockOpenAI(reply) as server:
        study.define(server, paid=False)
        for count, arguments in zip((3, *[4] * len(CALLS)), (CALLS[0], *CALLS), strict=True):
            study.write("legal_ptp", count)
            command = [sys.executable, "-m", "legal_assets", *arguments]
            done = subprocess.run(command, env=environment, cwd=study.folder, capture_output=True, text=True)
            assert done.returncode == 0 or arguments[0] == "generate", done.stderr
        server.calls.clear()
        yield study, server, rows_of(study.home.database)


def assert_same_rows(study, before):
    now = rows_of(study.home.database, {name: columns for name, (columns, _) in before.items()})
    for name in before:
        assert now[name] == before[name], name


def test_a_released_home_has_the_same_rows_and_nothing_is_stale(released):
    study, server, before = released
    assert len(before["result_history"][1]) > len(before["results"][1]) > 20
    shown = Cli(study.home.root).json("status", cwd=study.folder)
    assert (shown["stale"], shown["files"], shown["current"]) == ([], [], len(before["results"][1]))
    assert_same_rows(study, before)
    assert len(standing_orders(study.home)) == 4 and server.calls == []


def test_the_same_calls_ask_nothing_and_replace_no_result(released):
    study, server, before = released
    for arguments in (each for each in CALLS if each[0] == "run"):
        tallies = Cli(study.home.root).json(*arguments, cwd=study.folder)["models"]
        assert {tally["computed"] for tally in tallies.values()} == {0}, arguments
    assert server.calls == []
    assert_same_rows(study, {name: before[name] for name in ("outputs", "metrics", "result_history", "leaderboard")})


def test_its_dagster_history_opens_also_where_its_settings_name_our_event_log(released):
    study, _, _ = released
    settings, folder = study.home.dagster / "dagster.yaml", study.home.dagster / "history" / "runs"
    storage = {
        "module": "legal_assets.pipeline.event_log",
        "class": "ConnectedEventLog",
        "config": {"base_dir": str(folder)},
    }
    settings.write_text(f"{settings.read_text()}\nevent_log_storage: {json.dumps(storage)}\n")
    (study.home.root / "format.json").write_text('{"format_version": 1}')
    Store(study.home)
    with open_instance(study.home) as instance:
        for (run_id,) in study.rows("SELECT DISTINCT dagster_run_id FROM lineage"):
            assert instance.get_run_by_id(run_id).is_success and instance.all_logs(run_id)
