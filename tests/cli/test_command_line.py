import json
import re

import typer.main

from legal_assets.cli import _printing, build_app
from tests.support import SMALL_MODEL


def test_a_real_model_runs_once_and_then_needs_no_torch(cli, argument):
    call = ("run", "--data", argument, "--model", f"hf:{SMALL_MODEL}", "--limit", 1, "--json")
    first = json.loads(cli(*call).stdout)
    assert first["requests"] == 12 and first["failed"] == 0
    assert 0 < first["computed_tokens"] < first["prompt_tokens"] / 2
    assert cli.value("SELECT count(DISTINCT model) FROM metrics") == 7
    assert len(cli.value("SELECT DISTINCT model_revision FROM lineage WHERE model LIKE 'hf:%'")) == 40

    again = cli(*call, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in again.stderr.splitlines()}
    assert "duckdb" in imported and not {"dagster", "torch"} & imported
    assert [json.loads(again.stdout)[name] for name in ("computed", "cached", "computed_tokens")] == [0, 12, 0]


def test_sql_and_forget(cli, argument):
    assert "no results" in cli("sql", "FROM items", status=2).stderr
    printed = cli("run", "--data", argument, "--model", "baseline:longest", "--no-baselines").stdout
    assert "baseline:longest" in printed and str(cli.home / "results.duckdb") in printed
    assert "at least two cases" in printed
    counting = "SELECT count(*) AS n, '§ 823 盗窃罪' AS text FROM items"
    assert json.loads(cli("sql", counting, "--format", "json").stdout) == [{"n": 14, "text": "§ 823 盗窃罪"}]
    assert cli("sql", counting, "--format", "csv", env={"LC_ALL": "C"}).stdout == "n,text\n14,§ 823 盗窃罪\n"
    assert "read-only" in cli("sql", "DROP TABLE metrics", status=2).stderr
    assert "nonesuch" in cli("sql", "FROM nonesuch", status=2).stderr
    cli("forget", argument)
    assert cli.value("SELECT count(*) FROM metrics") == 0


def test_a_wrong_call_exits_with_2(cli):
    assert "no file or folder" in cli("run", "--data", "nonesuch", status=2).stderr
    assert "no model folder" in cli("run", "--model", "hf:./nonesuch", status=2).stderr


def test_a_run_ends_with_its_findings_one_table_and_the_next_command(cli):
    printed = cli("run", "--task", "contract_review").stdout
    findings, table = re.split(r"(?m)^ ─+ $", printed)
    assert "Choose invented-careful." in findings and "1 invented answer and 2 false quotations" in findings
    assert '"Licensee shall not develop' in findings and "'24' for '12'" in findings
    columns = ["model", "score (95%)", "right", "wrong", "declined", "invented", "false quotations"]
    assert re.split(r"  +", findings.splitlines()[-1].strip()) == columns
    assert re.search(r"invented-hasty +76.0 \(.*\) +50 \(12 absent\) +10 +3 +1 +2", table)
    assert "Next, write the memo: legal-assets report -o report.html" in table


def test_a_limited_run_is_shown_beside_the_stored_result(cli, tmp_path):
    (tmp_path / "quiz.csv").write_text("question,A,B,answer\nWho pays?,Ann,Bob,A\nWho signs?,Ann,Bob,B\n")
    (tmp_path / "system.py").write_text("def answer(prompt):\n    return 'A'\n")
    run = ("run", "--data", "quiz.csv", "--model", "python:system.py:answer", "--no-baselines")
    cli(*run, cwd=tmp_path)
    printed = cli(*run, "--limit", 1, cwd=tmp_path).stdout
    assert re.search(r"answer +50.0 .*\n python:system.py:answer +(100|0).0 .* on 1 item; not stored", printed)


def test_help_lists_each_command_once_under_its_job(cli):
    printed = cli("--help").stdout
    assert printed.index("Evaluate:") < printed.index("\n  run ") < printed.index("Look after the home:")
    assert sorted(re.findall(r"(?m)^  (\w+)  ", printed)) == sorted(typer.main.get_command(build_app()).commands)
    assert "--model <value>" in cli("run", "--help").stdout


def test_a_narrow_terminal_keeps_each_name_whole(monkeypatch, capsys):
    monkeypatch.setattr(_printing, "_PIPED_WIDTH", 40)
    rows = [["invented-careful", "99.0 (93.0 to 99.9)", "", "none at all"]]
    _printing.print_table(["model", "score (95%)", "empty", "false quotations"], rows)
    printed = capsys.readouterr().out
    assert "invented-careful" in printed and "quotations" in printed and "empty" not in printed
    assert max(map(len, printed.splitlines())) <= 40 and "…" not in printed
