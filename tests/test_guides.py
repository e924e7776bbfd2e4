"""Every example in the README and the guides is run as it is written."""

import contextlib
import io
import re
import shutil
import subprocess
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from legal_assets.core.bundled import SAMPLE
from legal_assets.core.home import Home
from tests.defs.shown import Shown
from tests.guides import GUIDES, fetch, files_in, new_user, the_first_screen, use_the_ui
from tests.manual import README, blocks, commands_in, read
from tests.support import ROOT, SAMPLE_ARGUMENT, Cli
from tests.tasks.laiw.hub_server import HubServer

MODEL = "openai:mock"
SCORED = "SELECT DISTINCT task FROM metrics WHERE model = ? AND metric = 'score' AND value IS NOT NULL"


class Checkout(Cli):
    def python(self, code):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(code, {})
        return printed.getvalue()


@pytest.fixture
def user(tmp_path):
    with new_user(tmp_path) as home:
        yield Checkout(home)


def last_step_of(*words):
    """What `make` does once .venv is set up."""
    return subprocess.check_output([*words, "--dry-run", "-s", "BIN=."], cwd=ROOT, text=True).splitlines()[-1]


def test_the_readme(user):
    the_first_screen(user)
    make_run, make_test = commands_in(blocks(README)[1].text)
    ((_, *arguments),) = commands_in(last_step_of(*make_run, f"MODEL={MODEL}").removeprefix("./"))
    user(*arguments)
    assert {"scotus_justice", "legal_ar", "citations_de"} <= {row["task"] for row in user.rows(SCORED, MODEL)}
    # That target is this suite.
    assert "pytest" in last_step_of(*make_test) and " ".join(make_test) in read(ROOT / ".ci/run")


@pytest.mark.parametrize("guide", GUIDES)
def test_a_guide(user, guide):
    guide(user)


def test_the_ui_guide(user):
    """Its jobs run in this process. The browser tests in tests/defs start its command."""
    shown = Shown(SimpleNamespace(home=Home(user.home)))

    def launch(*call):
        assert shown.launch(*call) == []

    with shown.instance:
        use_the_ui(user, launch)


def bring_files(data):
    """The files that the table's commands expect a user to have."""
    layouts = data / "faults/layouts"
    shutil.copytree(SAMPLE_ARGUMENT, "arguments", ignore=shutil.ignore_patterns("*.json"))
    shutil.copytree(layouts / "maud_notice_period_(termination)", "exams/maud")
    for name in ("lexeval_single.json", "agieval_lsat.jsonl"):
        shutil.copy(layouts / name, "exams")
    Path("open").mkdir()
    shutil.copy(data / "judging/lexam_open_questions.jsonl", "open")
    with zipfile.ZipFile("data.zip", "w") as archive:
        archive.write(ROOT / "tests/versions/inputs/cuad/invented_test.json", "test.json")


# The tasks that each row of the table must score. The first row is also the start of a guide, which runs it.
TASKS = ("scotus_advocate", "cuad", "legal_lc", "lawbench_3_4", "citations_de", "maud lexeval_single agieval_lsat")
TASKS += ("lexam_open_questions",)
ROWS = re.findall(r"`(legal-assets .*)` \|$", read(README), flags=re.MULTILINE)[1:]


@pytest.mark.parametrize(("row", "tasks"), list(zip(ROWS, TASKS, strict=True)), ids=TASKS)
def test_a_command_in_the_table_of_benchmarks(user, data, tmp_path, row, tasks):
    bring_files(data)
    published = {
        "cuad": {"data.zip": tmp_path / "data.zip"},
        "lawbench": files_in(data / "lawbench", "zero_shot/3-4.json"),
        "citations": files_in(SAMPLE / "citations"),
    }
    sets = {
        f"daishen/{path.stem.replace('_', '-')}": {"test.jsonl": path.read_bytes()}
        for path in (SAMPLE / "laiw").iterdir()
    }
    for _, command, *arguments in commands_in(row.replace("MODEL", MODEL)):
        if command == "run":
            arguments.append("--no-baselines")  # They would double the time, and the guides run them.
        if command == "fetch":
            fetch(user, *arguments, published[arguments[0]])
        elif "--task" in arguments:
            with HubServer(sets) as hub:
                env = {"HF_ENDPOINT": hub.url, "HF_HUB_OFFLINE": "0", "HF_HOME": str(tmp_path / "hub")}
                user(command, *arguments, env=env | {"HF_HUB_CACHE": str(tmp_path / "hub" / "cache")})
        else:
            user(command, *arguments)
    assert set(tasks.split()) <= {each["task"] for each in user.rows(SCORED, MODEL)}
