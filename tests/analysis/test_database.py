"""Comments, views, example queries and exports."""

import csv
import io
import json
import re
import shutil

import duckdb
import pyarrow.parquet as pq
import pytest
from sklearn.metrics import confusion_matrix

from legal_assets.analysis.exports import exporter
from legal_assets.core.bundled import SQL
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.store.partitions import Selection
from legal_assets.store.store import Store
from tests.analysis.results import HOSTILE_REPLIES, ODD_MODEL
from tests.support import ROOT

EXAMPLES = sorted((SQL / "examples").glob("*.sql"))
HOSTILE = "SELECT output FROM outputs WHERE task = 'legal_lqa' AND model <> 'plain'"
AS_CSV = {"'" + reply if reply[0] in "=@" else reply for reply in HOSTILE_REPLIES}


def export(cli, name, output, *selection):
    return exporter(name)(Store(Home(cli.home)), Selection(*selection), output)


def test_every_table_and_column_has_a_comment(stored):
    columns = stored.rows("FROM dictionary")
    assert len(columns) == stored.value("SELECT count(*) FROM information_schema.columns WHERE table_schema = 'main'")
    bare = [
        f"{row['table_name']}.{row['column_name']}"
        for row in columns
        if not (row["table_comment"] and row["column_comment"])
    ]
    assert not bare, "add these to sql/derived/90_comments.sql"


def test_the_sql_guide_names_every_example():
    named = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "sql.md").read_text(encoding="utf-8")))
    assert {path.stem for path in EXAMPLES} <= named


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_each_example_query_has_an_answer(stored, example):
    assert stored.rows(example.read_text(encoding="utf-8"))


@pytest.mark.parametrize("view", ["case", "conversation", "category", "difficulty"])
def test_a_breakdown_adds_up_to_the_metric(stored, view):
    where = "model = 'baseline:overlap' AND task = 'scotus_justice' AND mode = 2 AND protocol = 'official'"
    (whole,) = stored.rows(f"SELECT n, value FROM metrics WHERE {where} AND metric = 'accuracy'")
    parts = stored.rows(f"FROM accuracy_by_{view} WHERE {where}")
    assert len(parts) > 1
    assert sum(part["n"] for part in parts) == whole["n"]
    assert sum(part["n"] * part["accuracy"] for part in parts) / whole["n"] == pytest.approx(whole["value"])


def test_the_breakdown_by_justice_has_no_advocate(stored):
    justices = {row["justice"] for row in stored.rows("FROM accuracy_by_justice")}
    assert {"Justice Thomas", "Chief Justice Roberts"} <= justices
    assert len(justices) <= 9


def test_the_gain_is_over_mode_1(stored):
    where = "model = 'baseline:overlap' AND task = 'scotus_prediction' AND protocol = 'official'"
    first, _, third = stored.rows(f"FROM accuracy_by_mode WHERE {where} ORDER BY mode")
    assert (first["gain"], third["gain"]) == (0, pytest.approx(third["accuracy"] - first["accuracy"]))
    assert third["gain"] > 0


def test_the_confusion_matrix_agrees_with_scikit_learn(stored):
    where = "model = 'baseline:longest' AND task = 'scotus_advocate' AND mode = 1"
    answers = stored.rows(f"FROM answers WHERE {where}")
    expected = confusion_matrix([row["answer"] for row in answers], [row["predicted"] for row in answers])
    cells = stored.rows(f"FROM confusion WHERE {where} AND protocol = 'official'")
    assert {(cell["answer"], cell["predicted"]): cell["n"] for cell in cells} == {
        (answer, predicted): count
        for answer, row in zip("ABCD", expected, strict=True)
        for predicted, count in zip("ABCD", row, strict=True)
        if count
    }


def test_answers_and_cost_count_each_reply_once(stored):
    replies = stored.value("SELECT count(*) FROM outputs")
    assert stored.value("SELECT count(*) FROM answers") == stored.value("SELECT sum(requests) FROM cost") == replies


def test_views_show_where_the_protocols_differ(stored):
    (answer,) = stored.rows("FROM answers WHERE output = 'Answer: C'")
    assert (answer["score"], answer["corrected_predicted"], answer["corrected_score"]) == (0, "C", 100)
    (both,) = stored.rows("FROM official_vs_corrected WHERE model = ? AND task = 'legal_lc'", ODD_MODEL)
    assert both["difference"] == both["corrected"] - both["official"] != 0
    unreadable = {row["output"] for row in stored.rows("FROM unreadable_replies WHERE protocol = 'corrected'")}
    assert "=1+1" in unreadable
    assert "Answer: C" not in unreadable


def test_hardest_items_come_first_and_ignore_baselines(stored):
    rows = stored.rows("FROM hardest_items WHERE protocol = 'corrected'")
    assert [row["mean_score"] for row in rows] == sorted(row["mean_score"] for row in rows)
    assert {row["task"] for row in rows} == {"legal_lqa", "legal_lc", "citations_de"}
    assert (50, 2, "C") in {(row["mean_score"], row["models"], row["usual_wrong_answer"]) for row in rows}


def test_a_hostile_reply_stays_text_in_every_format_of_sql(stored):
    assert set(HOSTILE_REPLIES) < {
        row["output"] for row in json.loads(stored("sql", HOSTILE, "--format", "json").stdout)
    }
    # The pipe is read with universal newlines.
    expected = {reply.replace("\r", "\n") for reply in AS_CSV}
    assert expected < {cell for (cell,) in csv.reader(io.StringIO(stored("sql", HOSTILE, "--format", "csv").stdout))}
    table = stored("sql", HOSTILE).stdout
    assert "<script>alert(1)</script>" in table
    assert "\x1b" not in table


def test_json_is_valid_and_loses_no_column(stored):
    done = stored("sql", "SELECT 1 AS a, 'nan'::DOUBLE AS a, [1.5] AS a_1", "--format", "json")
    assert json.loads(done.stdout) == [{"a": 1, "a_2": None, "a_1": [1.5]}]


def test_a_query_can_come_from_a_file_or_an_example(stored):
    assert stored("sql", "--example", "ranking").stdout == stored("sql", "--file", SQL / "examples/ranking.sql").stdout
    assert "Did you mean 'ranking'" in stored("sql", "--example", "rankings", status=2).stderr
    assert "Give one of" in stored("sql", status=2).stderr


def test_the_duckdb_export_needs_nothing_from_the_home(stored, cli, tmp_path):
    shutil.copytree(stored.home, cli.home, symlinks=True)
    cli("export", "--format", "duckdb", "-o", tmp_path / "it's all.duckdb")
    shutil.rmtree(cli.home)
    dictionary = stored.rows("FROM dictionary")
    with duckdb.connect(tmp_path / "it's all.duckdb", read_only=True, config={"enable_external_access": False}) as copy:
        assert copy.sql("FROM dictionary").to_arrow_table().to_pylist() == dictionary
        for name in {row["table_name"] for row in dictionary}:
            assert len(copy.sql(f"FROM {name}")) == stored.value(f"SELECT count(*) FROM {name}"), name
        assert set(HOSTILE_REPLIES) < {reply for (reply,) in copy.sql(HOSTILE).fetchall()}
        assert "v1.0.0" in str(copy.sql("SELECT tags FROM duckdb_databases()").fetchall())


def test_an_export_holds_only_the_selection(stored, tmp_path):
    path = export(stored, "duckdb", tmp_path, ["baseline:longest"], ["scotus_j*"])
    with duckdb.connect(path, read_only=True) as copy:
        for name in ("outputs", "outputs_history", "metrics", "confusion"):
            kept = copy.sql(f"SELECT DISTINCT model, task FROM {name}").fetchall()
            assert kept == [("baseline:longest", "scotus_justice")]
        assert copy.sql("SELECT DISTINCT benchmark FROM leaderboard").fetchall() == [("scotus",)]


def test_csv_files_keep_formulas_as_text_and_parquet_files_keep_them_exactly(stored, tmp_path):
    folders = {name: export(stored, name, tmp_path / name, [ODD_MODEL], ["legal_*"]) for name in ("csv", "parquet")}
    assert {path.stem for path in folders["csv"].iterdir()} == {path.stem for path in folders["parquet"].iterdir()}
    assert set(HOSTILE_REPLIES) < set(pq.read_table(folders["parquet"] / "outputs.parquet")["output"].to_pylist())
    with (folders["csv"] / "answers.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["output"] for row in rows} > AS_CSV
    assert {(row["model"], row["flags"]) for row in rows} == {(ODD_MODEL, "[]")}


def test_a_wrong_export_is_refused_and_writes_nothing(stored, tmp_path):
    (tmp_path / "open.duckdb.wal").touch()
    for message, arguments in {
        "Did you mean 'plain'": ("csv", tmp_path / "out", ["plane"]),
        "Nothing is stored": ("duckdb", tmp_path / "out", [], ["nothing*"]),
        "the home's own database": ("duckdb", stored.home / "results.duckdb"),
        "open for writing": ("duckdb", tmp_path / "open.duckdb"),
        "is a file": ("parquet", tmp_path / "open.duckdb.wal"),
    }.items():
        with pytest.raises(ConfigError, match=message):
            export(stored, *arguments)
    assert [path.name for path in tmp_path.iterdir()] == ["open.duckdb.wal"]


def test_each_published_score_stands_once_with_the_authors_facts(stored, data):
    assert stored.value("SELECT count(*) FROM published_scores WHERE benchmark = 'laiw'") == 72
    with (data / "laiw_outputs" / "published_leaderboard.csv").open(encoding="utf-8") as file:
        expected = {
            (float(row["total"]), row["size"], row["domain"], row["base_model"]) for row in csv.DictReader(file)
        }
    totals = "SELECT score, size, domain, built_on FROM leaderboard WHERE (benchmark, level) = ('laiw', 'total')"
    assert {tuple(value or "-" for value in row.values()) for row in stored.rows(f"{totals} AND published")} == expected
