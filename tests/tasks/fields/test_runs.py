"""A review table through the pipeline: sheets, a function and a server with a small window, in one home."""

import json
import re
import shutil
from pathlib import Path

import pytest

from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Document, Response
from legal_assets.models.registry import open_backend, resolve_model
from legal_assets.scoring.values import ValueType
from legal_assets.tasks.fields.cells import Field, cell_item
from legal_assets.tasks.fields.task import FieldsTask
from tests.mock_openai import MockOpenAI, completion, error
from tests.support import ROOT, SMALL_MODEL, Cli

HASTY, CAREFUL = "predictions:invented_hasty_system.csv", "predictions:invented_careful_system.csv"
FUNCTION = """
import datetime, json

def answer(item):
    assert "750" not in json.dumps([item["columns"], item["question"]])
    if "Supply" in item["columns"]["document"]:
        parties = ["Invented Mills Ltd", "Invented Bakeries plc"]
        start = {"answer": datetime.date(2024, 3, 14), "passage": "starts on 14 March 2024"}
        return {"Start": start, "Parties": parties}.get(item["columns"]["field"])
"""
WINDOW = 6000
CAP = "The total liability of the Supplier under this agreement shall not exceed £750,000."
FILLER = "".join(f"Schedule line {number} lists one more kind of flour. " for number in range(400))


def small_server(call):
    if len(call.prompt) > WINDOW:
        return error(400, "This model's maximum context length is 1500 tokens.", code="context_length_exceeded")
    found = CAP in call.prompt and "Field: Cap" in call.prompt
    text = json.dumps({"answer": "£750k" if found else None, "passage": CAP if found else None})
    return completion(text, usage=(len(call.prompt) // 4, 9))


@pytest.fixture(scope="module")
def firm(tmp_path_factory):
    folder = Path(shutil.copytree(ROOT / "tests/versions/inputs/fields", tmp_path_factory.mktemp("firm") / "review"))
    (folder / "system.py").write_text(FUNCTION)
    with (folder / "Invented Supply Agreement.txt").open("a", encoding="utf-8") as file:
        file.write(FILLER)
    cli = Cli(folder.parent / "home")
    with MockOpenAI(small_server) as server, pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for name, value in server.env.items():
            patch.setenv(name, value)
        models = [f"--model={name}" for name in (HASTY, CAREFUL, "python:system.py:answer", "openai:mock")]
        done = cli("run", "--data", folder, *models)
        yield cli, server, done


def outcomes(cli, model):
    return dict(
        map(dict.values, cli.rows("SELECT outcome, count(*) FROM field_results WHERE model = ? GROUP BY 1", model))
    )


def metrics(cli, model):
    rows = cli.rows("SELECT metric, value FROM metrics WHERE model = ? AND protocol = 'official'", model)
    return dict(map(dict.values, rows))


def test_sheets_are_scored_by_meaning_beside_a_baseline_that_finds_nothing(firm):
    cli, *_ = firm
    assert cli.rows("SELECT DISTINCT task FROM results") == [{"task": "contract_review"}]
    assert outcomes(cli, CAREFUL) == {"right": 26, "missed": 1, "rightly absent": 5}
    assert outcomes(cli, HASTY) == {"right": 22, "wrong": 4, "missed": 1, "invented": 1, "rightly absent": 4}
    assert outcomes(cli, "baseline:nothing") == {"missed": 27, "rightly absent": 5}
    expected = {"score": 100 * 44 / 54, "precision": 22 / 27, "recall": 22 / 27, "wrong_rate": 4 / 27}
    expected |= {"missed_rate": 1 / 27, "invented_rate": 1 / 5, "passage_found_rate": 4 / 6}
    assert metrics(cli, HASTY) == pytest.approx(expected)
    assert metrics(cli, "baseline:nothing")["score"] == 0
    assert cli.value("SELECT DISTINCT clusters FROM metrics") == 4


def test_a_rate_of_zero_is_only_as_sure_as_the_cells_that_it_is_a_share_of(firm):
    """Five of the 32 cells are empty."""
    cli, *_ = firm
    sql = "SELECT value, ci_high FROM metrics WHERE model = ? AND protocol = 'official' AND metric = 'invented_rate'"
    assert cli.rows(sql, CAREFUL) == [{"value": 0, "ci_high": pytest.approx(3.841459 / (5 + 3.841459))}]


def test_an_invented_and_a_misquoted_clause_are_told_apart(firm):
    cli, *_ = firm
    sql = "SELECT outcome, passage_status, passage_changes FROM field_results WHERE model = ? AND type = 'clause'"
    assert [tuple(row.values()) for row in cli.rows(f"{sql} AND passage_status <> 'found' ORDER BY 1", HASTY)] == [
        ("invented", "not found", None),
        ("wrong", "altered", "'24' for '12'"),
    ]


def test_each_field_has_rates_with_intervals(firm):
    cli, *_ = firm
    sql = "SELECT cells, out_of, rate, ci_low, ci_high FROM field_rates WHERE model = ? AND field = ? AND outcome = ?"
    (row,) = cli.rows(sql, HASTY, "Non-compete", "invented")
    assert list(row.values()) == pytest.approx([1, 2, 0.5, 0.0945, 0.9055], abs=1e-4)


def test_a_function_may_give_none_a_date_a_list_and_a_passage(firm):
    cli, *_ = firm
    sql = "SELECT field, passage_status FROM field_results WHERE model LIKE 'python:%' AND outcome = 'right' ORDER BY 1"
    assert [tuple(row.values()) for row in cli.rows(sql)] == [("Parties", None), ("Start", "found")]


def test_a_server_with_a_small_window_reads_all_of_a_long_contract(firm):
    cli, server, done = firm
    assert outcomes(cli, "openai:mock") == {"right": 1, "missed": 26, "rightly absent": 5}
    read = "".join(call.prompt for call in server.calls if call.status == 200 and "Field: Law" in call.prompt)
    lines = re.findall(r"Schedule line (\d+) lists", read)
    # Only the overlaps are paid for twice.
    assert len(set(lines)) == 400 and len(lines) < 600
    assert all(call.body["response_format"]["type"] == "json_schema" for call in server.calls)
    (result,) = cli.rows("SELECT truncated, complete, health FROM results WHERE model = 'openai:mock'")
    assert result == {"truncated": 0, "complete": True, "health": None}
    assert "too long" not in done.stdout + done.stderr


def test_the_report_shows_a_wrong_cell_beside_its_passage(firm):
    cli, *_ = firm
    cli("report", "--output", "../report.html")
    page = Path("../report.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("The passage given", "clause 5, '24' for '12'", "Invented values"))


def test_a_dry_run_shows_the_types(firm):
    cli, *_ = firm
    assert re.search(r"Notice +duration", cli("run", "--dry-run").stdout)


def test_an_edit_asks_again_only_what_it_touches(firm):
    cli, server, _ = firm
    table, lease = Path("contract_review.csv"), Path("Invented Storage Lease.txt")
    table.write_text(table.read_text("utf-8").replace("£750,000", "£75,000"), "utf-8")
    lease.write_text(lease.read_text("utf-8").replace("hall 4", "hall 5"), "utf-8")
    before = len(server.calls)
    cli("run", "--model", "openai:mock")
    answered = ["hall 5" in call.prompt for call in server.calls[before:] if call.status == 200]
    assert answered == [True] * 8
    assert outcomes(cli, "openai:mock")["wrong"] == 1


def sheet_reply(tmp_path, text, order=None):
    (tmp_path / "vendor.csv").write_text(text)
    home, task = Home(tmp_path / "home"), FieldsTask("t", {})
    backend = open_backend(resolve_model(f"predictions:{tmp_path / 'vendor.csv'}", home), home)
    item = cell_item("a.pdf", [Document("a.pdf", "")], Field("Start", ValueType.DATE, date_order=order), "2024-02-01")
    ((_, response),) = backend.answer(task.requests([item], RunOptions(), [item]))
    return response.error or task.judged(item, response)[1]


def test_a_sheets_own_dates_show_their_order_and_a_gap_in_it_is_no_answer(tmp_path):
    assert sheet_reply(tmp_path, "File,start?\nA,02/01/2024\nb,02/13/2024\n", "day_first") == "right"
    assert sheet_reply(tmp_path, "File,start\nA,02/01/2024\n", "day_first") == "wrong"
    with pytest.raises(ConfigError, match="could be day or month first"):
        sheet_reply(tmp_path, "File,start\nA,02/01/2024\n")
    with pytest.raises(ConfigError, match="45323 is a spreadsheet's day number"):
        sheet_reply(tmp_path, "File,start\nA,45323\n")
    assert "has no row for a.pdf" in sheet_reply(tmp_path, "File,Start\nb.pdf,2024-02-01\n")
    assert "has no column 'Start'" in sheet_reply(tmp_path, "File,End\na.pdf,2024-02-01\n")
    assert "different answers" in sheet_reply(tmp_path, "File,Start\na.pdf,2024-02-01\na.pdf,\n")


def test_a_local_model_gets_windows_that_fit_and_that_all_fields_share(tmp_path):
    home, task = Home(tmp_path), FieldsTask("t", {})
    backend = open_backend(resolve_model(f"hf:{SMALL_MODEL}", home), home)
    contract = Document("a.txt", FILLER * 8 + CAP)
    items = [cell_item("a.txt", [contract], Field(name, ValueType.MONEY), "") for name in ("Cap", "Yearly fee")]
    solvers = [
        task.solve(*pair, backend) for pair in zip(items, task.requests(items, RunOptions(), items), strict=True)
    ]
    caps, fees = map(next, solvers)
    assert len(caps) > 3 and not any(backend.encoder.encode(request).truncated for request in caps)
    assert [each.prompt.context for each in caps] == [each.prompt.context for each in fees]
    assert sum(len(each.prompt.context) for each in caps) > len(contract.text)
    replies = [Response('{"answer": "$1", "passage": "It costs one dollar."}')] * (len(caps) - 1)
    with pytest.raises(StopIteration) as end:
        solvers[0].send([*replies, Response(json.dumps({"answer": "£750,000", "passage": CAP}))])
    assert "£750,000" in json.loads(end.value.value.output)["answer"]
