import json
import shutil
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import duckdb

from legal_assets.store.garbage import collect
from legal_assets.store.reading import connect
from legal_assets.store.store import Store
from tests.forked import Forked
from tests.study import TORN, Study

# Connects again and again until its input is closed.
ANALYST = """
import duckdb, json, select, sys
database, read_only, torn = sys.argv[1], sys.argv[2] == "read-only", sys.argv[3]
states, wrong = set(), []
while not select.select([sys.stdin], [], [], 0.1)[0]:
    try:
        connection = duckdb.connect(database, read_only=read_only)
    except duckdb.IOException as error:
        assert "lock" in str(error)  # DuckDB lets one writer or many readers in, and the other analyst was first.
        continue
    with connection:
        if not read_only:
            connection.execute("CREATE OR REPLACE TABLE mine AS FROM metrics")
        first = connection.execute("SELECT count(*) FROM outputs").fetchone()
        select.select([sys.stdin], [], [], 0.3)
        wrong += connection.execute(torn).fetchall()
        wrong += {connection.execute("SELECT count(*) FROM outputs").fetchone()} - {first}
        states.add(first[0])
    select.select([sys.stdin], [], [], 0.2)
print(json.dumps({"states": sorted(states), "wrong": wrong}))
"""


def test_four_runs_write_while_analysts_read(study, server, tmp_path):
    alone = Study(tmp_path / "alone")
    for each in (study, alone):
        each.write("legal_ptp", 5)
        each.define(server, one=False, two=False, three=False)
        each.run("one")
        each.write("legal_ptp", 20)
        each.write("legal_ctp", 20)
    alone.run("one", "two", "three")
    server.calls.clear()
    server.latency = 0.02
    analysts = [
        subprocess.Popen(
            [sys.executable, "-c", ANALYST, study.home.database, mode, TORN],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        for mode in ("read-only", "read-write")
    ]
    try:
        runs = [Forked(study, "--model", model) for model in ("one", "two", "three", "three")]
        assert [run.wait() for run in runs] == [0] * 4, [run.log for run in runs]
    finally:
        reports = [json.loads(analyst.communicate()[0]) for analyst in analysts]
    assert all(report["states"] and not report["wrong"] for report in reports), reports
    assert len({state for report in reports for state in report["states"]}) > 1
    assert len(server.calls) == 3 * 40 - 5, "two runs of one model pay once"
    collect(Store(study.home), timedelta(0))
    assert study.results() == alone.results()


def test_a_copy_that_was_made_while_an_analyst_wrote_is_made_again(tmp_path, monkeypatch):
    real_copy, copies = shutil.copy, []

    def copy(source, folder):
        copies.append(made := Path(real_copy(source, folder)))
        if len(copies) == 1:
            made.write_bytes(made.read_bytes()[:12288].ljust(made.stat().st_size, b"x"))
        return made

    monkeypatch.setattr(shutil, "copy", copy)
    with duckdb.connect(tmp_path / "results.duckdb") as analyst:
        analyst.execute("CREATE TABLE mine AS SELECT 7 AS n; CHECKPOINT")
        with connect(tmp_path / "results.duckdb") as reader:
            assert reader.execute("FROM mine").fetchall() == [(7,)]
    assert len(copies) == 2
