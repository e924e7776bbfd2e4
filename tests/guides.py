"""Each guide, followed as it is written, in an empty folder. Each server that one names is on loopback.

`test_guides.py` follows them in the checkout, and `install/check_installs.py` with an installed package.
"""

import csv
import json
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from legal_assets.tasks.registry import benchmarks
from tests.manual import DOCS, README, blocks, commands_in, read
from tests.mirror import Mirror
from tests.mock_openai import MockOpenAI
from tests.support import SAMPLE_ARGUMENT


def reply(call):
    return json.dumps({"reason": "Invented.", "grade": 0.75, "met": True}) if '"reason"' in call.prompt else "B"


@contextmanager
def new_user(folder):
    """Works in the folder, with a mock in place of OpenAI. Gives the default home."""
    with MockOpenAI(reply) as server, pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.delenv("LEGAL_ASSETS_HOME", raising=False)
        for name, value in server.env.items():
            patch.setenv(name, value)
        yield folder / ".legal-assets"


def fetch(user, name, files):
    published = benchmarks()[name].downloads()[name]
    with Mirror() as mirror:
        served = mirror.publish(replace(published, folder=published.folder or "."), files)
        mirror.files |= {path.replace("/./", "/"): content for path, content in served.items()}
        return user("fetch", name, "--base-url", mirror.url, "--pause", 0)


def files_in(folder, pattern="*"):
    return {path.relative_to(folder): path for path in sorted(folder.glob(pattern))}


def grade_as_a_lawyer(sheet):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"grade": 0.5} for row in csv.DictReader(file)]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def save_files(page_blocks):
    for block in page_blocks:
        if block.file:
            Path(block.file).parent.mkdir(exist_ok=True)
            Path(block.file).write_text(block.text, encoding="utf-8")


def follow(page_blocks, user):
    """Save the blocks that are files, then run the others in order. Returns what each command printed."""
    printed = []
    save_files(page_blocks)
    for block in (each for each in page_blocks if not each.file):
        if block.language == "python":
            printed.append(user.python(block.text))
            continue
        commands = list(commands_in(block.text))
        assert len(commands) == len(block.text.splitlines()), f"Nothing would run this:\n{block.text}"
        for _, *arguments in commands:
            if arguments[:2] == ["review", "import"]:
                grade_as_a_lawyer(Path(arguments[2]))
            if arguments == ["fetch", "scotus"]:
                printed.append(fetch(user, "scotus", files_in(SAMPLE_ARGUMENT, "justice_*")).stdout)
            else:
                printed.append(user(*arguments).stdout)
    return printed


def the_first_screen(user):
    found, _ = follow(blocks(README)[:1], user)
    assert "invented-hasty" in found and "baseline:nothing" in found
    assert "Licensee shall not develop or sell" in read(Path("report.html"))
    assert user.value("SELECT count(*) FROM field_results WHERE passage_status IN ('altered', 'not found')") == 2


def run_a_benchmark(user):
    _, dry_run, run, _, ranking, *_, notebook = follow(blocks(DOCS / "study.md"), user)
    assert "cost, USD" in dry_run and "baseline:" in run and "gpt-6-luna+counsel" in ranking
    assert "0 new requests" in notebook
    assert user.value("SELECT count(*) FROM results WHERE variant IS NOT NULL") == 4
    assert "counsel" in read(Path("table.tex")) and "gpt-6-luna+counsel" in read(Path("report.html"))
    assert Path("plot.pdf").read_bytes().startswith(b"%PDF") and Path("study.duckdb").is_file()


def choose_between_vendors(user):
    follow(blocks(DOCS / "firm.md"), user)
    faults = "SELECT model, outcome, passage_status FROM field_results WHERE outcome IN ('wrong', 'invented')"
    assert [tuple(row.values()) for row in user.rows(f"{faults} ORDER BY 2")] == [
        ("predictions:vendor_b.csv", "invented", "not found"),
        ("predictions:vendor_b.csv", "wrong", "altered"),
    ]
    memo = read(Path("memo.html"))
    assert "vendor_a.csv" in memo and "The Tenant shall not compete" in memo
    assert user.value("SELECT value FROM task_scores WHERE task = 'advice' LIMIT 1") == pytest.approx(50)


def gate_a_product(user):
    *_, passed = follow(blocks(DOCS / "gate.md"), user)
    assert "passes" in passed
    Path("assistant.py").write_text("def answer(prompt):\n    return 'A' if 'roof' in prompt else 'B'\n")
    _, (_, *in_ci) = commands_in(blocks(DOCS / "gate.md")[0].text)
    assert "newly wrong" in user(*in_ci, status=1).stdout


def query_the_results(user):
    _, leaderboard, modes, count, changes = follow(blocks(DOCS / "sql.md"), user)
    assert "baseline:longest" in leaderboard and "baseline:overlap" in modes and "cause" in changes
    assert str(user.value("SELECT count(*) FROM answers")) in count


def use_the_ui(user, launch):
    """`launch(job, config, tags)` runs a job of the home to its end, and raises if it fails."""
    save_files(blocks(DOCS / "firm.md"))
    command, *forms = blocks(DOCS / "ui.md")
    assert list(commands_in(command.text)) == [["legal-assets", "ui"]]
    for job, form in zip(("add_model", "run", "generate"), forms, strict=True):
        launch(job, yaml.safe_load(form.text), {})
    launch("write_hf_datasets", {}, {"dagster/partition": "review/test"})
    assert user.value("SELECT count(*) FROM spend WHERE model = 'my-model'") == 6
    assert user.rows("FROM items WHERE task = 'review' AND split = 'generated'")
    assert list(user.home.glob("datasets/review/test/**/*.parquet"))


GUIDES = (run_a_benchmark, choose_between_vendors, gate_a_product, query_the_results)
