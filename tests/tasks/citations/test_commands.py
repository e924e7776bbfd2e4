"""The commands and make targets, end to end. The runs share one home, as a developer's do."""

import json
import subprocess
from operator import itemgetter

import pytest
from typer.testing import CliRunner

from legal_assets.cli import build_app
from legal_assets.core.bundled import SAMPLE
from legal_assets.core.errors import ConfigError, LegalAssetsError
from legal_assets.engine.stages import scores
from tests.support import ROOT, Cli
from tests.tasks.citations.builders import TEXT, flat, gold, write_dataset


@pytest.fixture(scope="module")
def cli(tmp_path_factory):
    return Cli(tmp_path_factory.mktemp("citations") / "home")


@pytest.fixture
def call(cli, monkeypatch):
    """`citations ...` in this process, which spares each call the start of Dagster."""
    monkeypatch.delenv("BENCH_DATA_DIR", raising=False)

    def invoke(*arguments, status=0):
        words = ["citations", *map(str, arguments), "--home", str(cli.home)]
        done = CliRunner().invoke(build_app(), words, catch_exceptions=False)
        assert done.exit_code == status, done.stderr
        return done

    return invoke


@pytest.fixture(scope="module")
def first_run(cli, data):
    return cli.json("citations", "run", "-d", data / "citations" / "fixtures", env={"LC_ALL": "C"})


def test_refex_on_the_fixtures_gives_the_reference_figures_and_the_tables_agree(first_run, cli, data):
    expected = json.loads((data / "citations" / "fixtures" / "expected.json").read_bytes())
    assert flat({name: first_run[name] for name in expected}) == pytest.approx(flat(expected), abs=1e-12, rel=0)
    assert [round(first_run[name]["f1"], 5) for name in ("span_exact", "span_overlap")] == [0.65149, 0.87065]
    assert (first_run["split"], first_run["sealed_uses"], first_run["timing"]["docs_processed"]) == ("test", 1, 10)
    (row,) = cli.rows("FROM metrics WHERE metric = 'exact_f1' AND protocol = 'official' AND split = 'test'")
    assert [row["value"], row["ci_low"], row["ci_high"]] == pytest.approx(
        [first_run["span_exact"]["f1"], *first_run["f1_intervals"]["span_exact"]]
    )
    errors = cli.rows("SELECT error, count(*) AS n FROM citation_errors WHERE official AND split = 'test' GROUP BY ALL")
    assert {each["error"]: each["n"] for each in errors} == {"miss": 134, "false_alarm": 111}


def test_a_limited_second_use_is_counted_and_keeps_the_full_result(first_run, call, cli, data):
    text = call("run", "-d", data / "citations" / "fixtures", "-n", "1", "-v").stdout
    assert "Documents: 1 (limited run)" in text and "0 computed, 1 cached" in text and "used 2 times" in text
    assert "BGH, Beschluss vom 29. April 2015" in text and "bverfg" not in text
    board = cli.rows("SELECT complete, note FROM leaderboard WHERE split = 'test' AND protocol = 'official'")
    assert board == [{"complete": True, "note": "sealed split used 2 times"}]


def test_a_run_on_the_sample_records_no_sealed_use_and_can_gate(first_run, call, cli, tmp_path):
    uses, result = cli.value("SELECT count(*) FROM sealed_uses"), tmp_path / "out" / "result.json"
    done = call("run", "-d", SAMPLE / "citations", "--json", "-o", result, "--fail-under", "0.99", status=1)
    figures = json.loads(result.read_bytes())
    assert (figures["split"], done.stdout) == ("sample", "") and "below --fail-under" in done.stderr
    assert figures["span_exact"]["f1"] >= 0.8  # The workflow's gate.
    assert cli.value("SELECT count(*) FROM sealed_uses") == uses


def test_each_run_reports_its_own_folder_and_what_an_edit_changed(call, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    names = {"first": "a", "second": "bc"}
    for folder, ids in names.items():
        documents = [{"doc_id": name, "text": f"{TEXT} {name}"} for name in ids]
        write_dataset(tmp_path / folder, documents, [{"doc_id": name, "citations": gold()} for name in ids])
    code = "def find(text):\n    print('noise')\n    assert not text.endswith('c')\n    return [(5, 14, 'law')]\n"
    (tmp_path / "edited.py").write_text(code)
    options = ("-s", "train", "-e", "python:edited:find", "--json")
    assert json.loads(call("run", "-d", "first", *options).stdout)["total_docs"] == 1

    monkeypatch.setenv("BENCH_DATA_DIR", "second")
    failing = call("run", *options, status=1)
    figures = json.loads(failing.stdout)
    assert (figures["total_docs"], figures["span_exact"]["r"], figures["timing"]["docs_errored"]) == (2, 0.25, 1)
    assert "count as missed" in failing.stderr

    (tmp_path / "edited.py").write_text(code.replace("'c'", "'z'"))
    change = json.loads(call("run", *options).stdout)["change"]
    assert (change["difference"], change["documents_changed"]) == (pytest.approx(2 / 3 - 0.4), 1)

    broken = write_dataset(tmp_path / "broken", annotations=[{"doc_id": "d"}] * 2)
    with pytest.raises(LegalAssetsError, match="line 1 and line 2"):
        call("run", "-d", broken, *options)
    assert cli.value("SELECT bool_and(complete) FROM leaderboard WHERE split = 'train'")


def test_diagnose_writes_json_and_a_page_but_never_reads_the_test_split(call, data, tmp_path):
    folder = data / "citations"
    found = json.loads(call("diagnose", "-d", folder / "fixtures", "--json", "--html", tmp_path / "page.html").stdout)
    assert (found["misses_by_type"], len(found["examples"]["case_misses"])) == ({"case": 74, "law": 60}, 15)
    assert (tmp_path / "page.html").read_text(encoding="utf-8").count("<section") == 10
    assert "Boundary mismatches" in call("diagnose", "-d", folder / "fixtures", "-n", "1").stdout
    for where in ([folder / "fixtures", "-s", "test"], [folder / "fixtures_arrow" / "test"]):
        with pytest.raises(ConfigError, match="sealed"):
            call("diagnose", "-d", *where)


def test_validate_passes_only_without_errors(call, tmp_path):
    assert "All checks passed" in call("validate", "-d", write_dataset(tmp_path)).stdout
    write_dataset(tmp_path, annotations=[{"doc_id": "d", "citations": [gold()[0]] * 2}])
    assert "2 errors:\n   1. " in call("validate", "-d", tmp_path, status=1).stdout
    assert not json.loads(call("validate", "-d", tmp_path, "--json", status=1).stdout)["passed"]


@pytest.mark.parametrize(
    ("target", "words"),
    [
        ("bench", "run --split test"),
        ("bench-test", "run --split test"),
        ("bench-ci", "run --data-dir resources/sample/citations --split sample"),
        ("bench-dev", "run --split validation"),
        ("bench-quick", "run --split validation --limit 50"),
        ("bench-json", "run --split validation --json"),
        ("bench-validate", "validate --split validation"),
        ("diagnose", "diagnose --split validation"),
    ],
)
def test_each_make_target_names_its_split(target, words):
    assert f"citations {words}" in subprocess.check_output(["make", "-n", target], cwd=ROOT, text=True)


def test_scoring_on_several_cores_stores_the_same_rows_in_the_same_order(first_run, call, cli, data, monkeypatch):
    monkeypatch.setattr(scores, "_DOCUMENTS_FOR_PROCESSES", 1)
    monkeypatch.setattr(scores, "_REPLIES_AT_ONCE", 1)
    monkeypatch.setattr(scores, "usable_cores", lambda: 2)
    call("run", "-d", data / "citations" / "fixtures", "-s", "train")
    for table, order in (("scores", "protocol"), ("citation_errors", "model")):
        query = f"SELECT * EXCLUDE split FROM {table} WHERE model = 'refex' AND split = ?"
        spread, alone = (sorted(cli.rows(query, split), key=itemgetter(order)) for split in ("train", "test"))
        assert spread == alone != []
