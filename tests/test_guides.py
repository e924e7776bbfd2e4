"""Every example in the README and the guides is run as it is written. Each server that they name is on loopback."""

import csv
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from legal_assets.core.bundled import SAMPLE
from legal_assets.tasks.registry import benchmarks
from tests.defs.shown import Shown, write_table
from tests.manual import DOCS, README, blocks, commands_in, read
from tests.mirror import Mirror
from tests.mock_openai import MockOpenAI
from tests.support import ROOT, SAMPLE_ARGUMENT, Cli
from tests.tasks.laiw.hub_server import HubServer

MODEL = "openai:mock"
SCORED = "SELECT DISTINCT task FROM metrics WHERE model = ? AND metric = 'score' AND value IS NOT NULL"


def reply(call):
    return json.dumps({"reason": "Invented.", "grade": 0.75, "met": True}) if '"reason"' in call.prompt else "B"


@pytest.fixture
def user(tmp_path, monkeypatch):
    """The command line in an empty folder, with the default home and a mock in place of OpenAI."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LEGAL_ASSETS_HOME", raising=False)
    with MockOpenAI(reply) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield Cli(tmp_path / ".legal-assets")


def grade_as_a_lawyer(sheet):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"grade": 0.5} for row in csv.DictReader(file)]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def follow(page, user):
    """Save the page's files, then run its other blocks in order. Returns what the commands printed."""
    printed = []
    for block in blocks(page):
        if block.file:
            Path(block.file).write_text(block.text, encoding="utf-8")
    for block in (each for each in blocks(page) if not each.file):
        if block.language == "python":
            exec(block.text, {})
        elif block.language == "sql":
            assert user.rows(block.text)
        else:
            commands = list(commands_in(block.text))
            assert len(commands) == len(block.text.splitlines()), f"Nothing would run this:\n{block.text}"
            for _, *arguments in commands:
                if arguments[:2] == ["review", "import"]:
                    grade_as_a_lawyer(Path(arguments[2]))
                printed.append(user(*arguments).stdout)
    return printed


def last_step_of(*words):
    """What `make` does once .venv is set up."""
    return subprocess.check_output([*words, "--dry-run", "-s", "BIN=."], cwd=ROOT, text=True).splitlines()[-1]


def test_the_readme(user):
    first, in_a_checkout = (list(commands_in(block.text)) for block in blocks(README))
    for _, *arguments in first:
        user(*arguments)
    assert "baseline:longest" in read(Path("report.html"))

    make_run, make_test = in_a_checkout
    ((_, *arguments),) = commands_in(last_step_of(*make_run, f"MODEL={MODEL}").removeprefix("./"))
    user(*arguments)
    assert {"scotus_justice", "legal_ar", "citations_de"} <= {row["task"] for row in user.rows(SCORED, MODEL)}
    # That target is this suite.
    assert "pytest" in last_step_of(*make_test) and read(ROOT / ".ci/run").endswith(" ".join(make_test) + "\n")


def test_the_study_guide(user, capsys):
    dry_run, _, _, _, pair, *_ = follow(DOCS / "study.md", user)
    assert "Who repairs the roof?" in dry_run and "no clear difference" in pair
    assert "0 new requests" in capsys.readouterr().out
    assert user.value("SELECT count(*) FROM results WHERE variant IS NOT NULL AND complete") == 6
    assert "counsel" in read(Path("table.tex")) and "small+counsel" in read(Path("report.html"))
    assert Path("plot.pdf").read_bytes().startswith(b"%PDF") and Path("study.duckdb").is_file()


def test_the_firms_guide(user):
    follow(DOCS / "firm.md", user)
    scores = "SELECT metric, value FROM metrics WHERE model = 'openai:gpt-4o-mini' AND protocol = 'official'"
    found = {row["metric"]: row["value"] for row in user.rows(scores)}
    assert (found["score"], found["score_reviewed"]) == pytest.approx((75, 50))
    assert "May the tenant sublet?" in read(Path("report.html"))


def test_the_sql_guide(user):
    _, leaderboard, modes, _ = follow(DOCS / "sql.md", user)
    assert "baseline:longest" in leaderboard and "baseline:overlap" in modes


def test_the_ui_guide(user, study):
    """Its command is started by the browser tests in tests/defs, which take the same steps."""
    command, form = blocks(DOCS / "ui.md")
    assert list(commands_in(command.text)) == [["legal-assets", "ui"]]
    model, shown = yaml.safe_load(form.text), Shown(study)
    call = {"data": [str(write_table(study, "leases", 4))], "models": [model["name"]], "baselines": False}
    with shown.instance:
        assert shown.launch("add_model", model) == shown.launch("run", call) == []
    assert study.rows("SELECT model, count(*) FROM spend GROUP BY model") == [(model["name"], 4)]


def files_in(folder, pattern="*"):
    return {path.relative_to(folder): path for path in sorted(folder.glob(pattern))}


def bring_files(data):
    """The files that the table's commands expect a user to have."""
    layouts = data / "faults/layouts"
    shutil.copytree(SAMPLE_ARGUMENT, "arguments", ignore=shutil.ignore_patterns("*.json"))
    shutil.copytree(layouts / "maud_notice_period_(termination)", "legalbench/maud")
    for folder, file in {
        "lexeval": layouts / "lexeval_single.json",
        "agieval": layouts / "agieval_lsat.jsonl",
        "open": data / "judging/lexam_open_questions.jsonl",
    }.items():
        Path(folder).mkdir()
        shutil.copy(file, folder)
    Path("questions.csv").write_text("question,A,B,answer\nWho repairs the roof?,The tenant,The landlord,B\n")


# A task that each row of the table must score.
TASKS = ("scotus_justice", "scotus_advocate", "legal_lc", "lawbench_3_4", "citations_de", "maud", "lexeval_single")
TASKS += ("agieval_lsat", "lexam_open_questions", "questions")
ROWS = re.findall(r"`(legal-assets .*)` \|$", read(README), flags=re.MULTILINE)


@pytest.mark.parametrize(("row", "task"), list(zip(ROWS, TASKS, strict=True)), ids=TASKS)
def test_a_command_in_the_table_of_benchmarks(user, data, tmp_path, row, task):
    bring_files(data)
    published = {
        "scotus": files_in(SAMPLE_ARGUMENT, "justice_*"),
        "lawbench": files_in(data / "lawbench", "zero_shot/3-4.json"),
        "citations": files_in(SAMPLE / "citations"),
    }
    sets = {
        f"daishen/{path.stem.replace('_', '-')}": {"test.jsonl": path.read_bytes()}
        for path in (SAMPLE / "laiw").iterdir()
    }
    with Mirror() as mirror, HubServer(sets) as hub:
        for _, command, *arguments in commands_in(row.replace("MODEL", MODEL)):
            env = None
            if command == "fetch":
                (name,) = arguments
                mirror.publish(benchmarks()[name].downloads()[name], published[name])
                arguments += ["--base-url", mirror.url, "--pause", 0]
            elif "--task" in arguments:
                env = {"HF_ENDPOINT": hub.url, "HF_HUB_OFFLINE": "0", "HF_HOME": str(tmp_path / "hub")}
                env["HF_HUB_CACHE"] = str(tmp_path / "hub" / "cache")
            if command == "run":
                arguments.append("--no-baselines")  # They would double the time, and the guides run them.
            user(command, *arguments, env=env)
    assert task in {each["task"] for each in user.rows(SCORED, MODEL)}
