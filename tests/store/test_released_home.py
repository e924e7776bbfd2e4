"""A home that release 9841e41 makes, with that commit's own code, and that today's code then opens."""

import csv
import json
import os
import shutil
import subprocess
import sys

import duckdb
import pytest

from legal_assets.defs.instance import open_instance
from legal_assets.engine.orders import standing_orders
from legal_assets.store.store import Store
from tests.mock_openai import MockOpenAI
from tests.study import Study, reply
from tests.support import SAMPLE_ARGUMENT, Cli, unpack_release
from tests.tasks.open.test_review import rows_of as rows_in_sheet
from tests.tasks.open.test_review import save
from tests.versions.probes import INPUTS

RELEASE = "9841e41"
CALLS = (
    ("run", "--data", "data", "--model", "paid"),
    ("run", "--data", "own", "--model", "paid", "--fewshot", "1", "--no-baselines"),
    ("run", "--data", "open", "--model", "paid", "--judge", "judge", "--no-baselines"),
    ("review", "export", "--task", "leases", "--model", "paid", "-n", "16", "-o", "review.csv"),
    ("run", "--data", "argument", "--model", "paid", "--task", "scotus_j*", "--split", "published", "--limit", "2"),
    ("generate", "--data", "argument", "--task", "scotus_advocate", "--limit", "3"),
    ("run", "--data", "citations", "--model", "refex", "--no-baselines"),
    ("import", "outputs", "--model", "elsewhere"),
)
# One process makes all calls, because starting takes most of a call's time.
CALLER = """
import json, sys
from legal_assets.cli import build_app

for arguments in json.loads(sys.argv[1]):
    assert not build_app()(arguments, standalone_mode=False) or arguments[0] == "generate", arguments
"""
# Its rows describe the tables, and a later release may add to those.
NOT_RESULTS = {"dictionary", "store"}
STORED = ("items", "outputs", "grades", "reviews", "scores", "metrics", "result_history")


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


def answer_or_grade(call):
    if call.body["model"] != "judge":
        return reply(call)
    return json.dumps({"reason": "Invented.", **({"met": True} if "CRITERION" in call.prompt else {"grade": 0.5})})


def write_open_questions(folder):
    """Half are graded by a reference and half by a rubric. Each has a contract of its own."""
    folder.mkdir()
    rows = [("id", "question", "reference", "rubric", "attachments")]
    for number in range(20):
        (folder / f"{number}.txt").write_text(f"Invented lease {number}.\n\nThe rent is due monthly.\n")
        rubric = "Says void (2 points)\nCites clause 9 (1 point)" * (number % 2)
        rows.append((number, f"Is term {number} void?", "It is.", rubric, f"{number}.txt"))
    with (folder / "leases.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    study, code = Study(tmp_path_factory.mktemp("released")), tmp_path_factory.mktemp("code")
    unpack_release(RELEASE, code)
    shutil.copytree(SAMPLE_ARGUMENT, study.folder / "argument")
    shutil.copytree(SAMPLE_ARGUMENT.parent / "citations", study.folder / "citations")
    shutil.copytree(INPUTS / "custom", study.folder / "own")
    (study.folder / "outputs").mkdir()
    written = [{"doc_id": number, "prompt_0": "Invented", "logit_0": "A", "truth": "AB"[number]} for number in range(2)]
    (study.folder / "outputs" / "legal_ptp_write_out_info.json").write_text(json.dumps(written))
    environment = os.environ | {"PYTHONPATH": str(code), "LEGAL_ASSETS_HOME": str(study.home.root)}
    write_open_questions(study.folder / "open")

    def call(*calls):
        command = [sys.executable, "-c", CALLER, json.dumps(calls)]
        done = subprocess.run(command, env=environment, cwd=study.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    with MockOpenAI(answer_or_grade) as server:
        study.define(server, paid=False, judge=False)
        study.write("legal_ptp", 3)
        call(*CALLS)
        study.write("legal_ptp", 4)
        sheet = study.folder / "review.csv"
        save(sheet, [row | {"grade": number % 2} for number, row in enumerate(rows_in_sheet(sheet))])
        call(CALLS[0], ("review", "import", sheet.name))
        server.calls.clear()
        yield study, server, rows_of(study.home.database)


def assert_same_rows(study, before):
    now = rows_of(study.home.database, {name: columns for name, (columns, _) in before.items()})
    for name in before:
        # Rankings now rest on the reviewed score, so of that task only the stored rows must be the same.
        differing = set(now[name][1]) ^ set(before[name][1])
        assert not [row for row in differing if "'leases'" not in row or name in STORED], name


def test_a_released_home_has_the_same_rows_with_its_grades_and_reviews(released):
    study, server, before = released
    assert len(before["result_history"][1]) > len(before["results"][1]) > 15
    assert (len(before["grades"][1]), len(before["reviews"][1])) == (30, 16)
    Cli(study.home.root)("sql", "FROM results", cwd=study.folder)
    assert_same_rows(study, before)
    Cli(study.home.root)("report", "-o", "report.html", cwd=study.folder)
    assert study.rows("SELECT task FROM results WHERE stale_reason IS NOT NULL") == [("leases",)]
    shown = Cli(study.home.root).json("status", cwd=study.folder)
    # Open answers now have further metrics, and the reviewed score has another interval.
    assert [each["task"] for each in shown["stale"]] == ["leases"]
    assert (shown["files"], shown["current"]) == ([], len(before["results"][1]) - 1)
    assert len(standing_orders(study.home)) == 5 and server.calls == []


def test_the_same_calls_ask_nothing_and_give_the_same_scores(released):
    study, server, before = released
    scores = "SELECT model, task, mode, protocol, metric, round(value, 9) FROM metrics WHERE metric LIKE 'score%'"
    earlier = set(study.rows(scores))
    assert ("paid", "leases", None, "official", "score_reviewed", 50) in earlier
    for arguments in (each for each in CALLS if each[0] == "run"):
        tallies = Cli(study.home.root).json(*arguments, cwd=study.folder)["models"]
        assert {tally["computed"] for tally in tallies.values()} == {0}, arguments
    assert server.calls == []
    assert set(study.rows(scores)) == earlier
    assert_same_rows(study, {name: before[name] for name in ("outputs", "grades", "reviews")})
    assert study.rows("SELECT DISTINCT task FROM result_history WHERE NOT is_current ORDER BY 1") == [
        ("leases",),
        ("legal_ptp",),
    ]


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
