"""The Python API as a user meets it: in a script and in a notebook."""

import inspect
import json
import re
import subprocess
import sys

import nbformat
import pytest
import typer.main
from nbclient import NotebookClient

import legal_assets as la
from legal_assets.cli import build_app
from tests.support import ROOT

EXAMPLE = """
import json
import legal_assets as la

def my_function(prompt):
    return "B"

la.evaluate(data=["leases.csv"], models=["openai:m"], home="h", baselines=False)
run = la.evaluate(data=["leases.csv"], models=["openai:m", my_function], home="h", variant="five", fewshot=5)
scores = la.sql("SELECT base_model, value FROM metrics WHERE variant = 'five' AND metric = 'score'", home="h")
gap = la.compare("openai:m", "openai:m+five", home="h").tasks[0]
shapes = [type(frame).__name__ for frame in (run.metrics, run.leaderboard, scores)]
print(json.dumps([run.computed, run.failed, shapes, sorted(set(scores["value"])), gap.n]))
"""
PRINTED = [16, 0, ["DataFrame"] * 3, [25, 75], 8]


@pytest.fixture
def desk(tmp_path, server, monkeypatch):
    rows = (f"Invented question {number}?,The tenant,The landlord,{'AAAB'[number % 4]}\n" for number in range(8))
    (tmp_path / "leases.csv").write_text("question,A,B,answer\n" + "".join(rows))
    server.reply = lambda call: "A"
    for name, value in (server.env | {"PYTHONPATH": str(ROOT)}).items():
        monkeypatch.setenv(name, value)
    return tmp_path


def test_the_example_runs_in_a_script(desk):
    (desk / "example.py").write_text(EXAMPLE)
    done = subprocess.run([sys.executable, "example.py"], cwd=desk, capture_output=True, text=True)
    assert done.returncode == 0 and json.loads(done.stdout) == PRINTED, done.stderr


def test_the_example_runs_in_a_notebook(desk, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(desk / "ipython"))
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(EXAMPLE)])
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": str(desk)}}).execute()
    printed = "".join(each.text for each in notebook.cells[0].outputs if each.get("name") == "stdout")
    assert json.loads(printed) == PRINTED


def test_importing_the_package_loads_neither_torch_nor_dagster():
    code = (
        "import sys, legal_assets as la; la.sql, la.status, la.evaluate; print({'torch', 'dagster'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "set()\n"


def test_an_unchanged_rerun_loads_no_slow_library(desk):
    (desk / "two.csv").write_text("question,A,B,answer\nWho pays?,Tenant,Landlord,A\nWho repairs?,Tenant,Landlord,B\n")
    call = "import sys, legal_assets as la; la.evaluate(['two.csv'], ['baseline:longest'], home='two')"
    slow = {"torch", "dagster", "pandas", "polars", "scipy", "pypdfium2", "tqdm"}
    command = [sys.executable, "-c", f"{call}; print(*sorted({slow} & set(sys.modules)))"]
    first, second = (subprocess.check_output(command, cwd=desk, text=True).split() for _ in range(2))
    assert "dagster" in first and second == []


def test_every_command_has_a_function_with_a_docstring_and_an_example():
    other_names = {"run": "evaluate", "eval": "eval_laiw", "import": "import_outputs", "list": "list_tasks"}
    for name, command in typer.main.get_command(build_app()).commands.items():
        names = [f"{name}_{inner}" for inner in getattr(command, "commands", ())] or [other_names.get(name, name)]
        assert set(names) <= set(la.__all__)
    functions = (getattr(la, name) for name in la.__all__)
    assert all("Example:" in each.__doc__ for each in functions if inspect.isfunction(each))


def test_one_module_alone_uses_dagsters_private_modules():
    sources = {path: path.read_text(encoding="utf-8") for path in (ROOT / "legal_assets").rglob("*.py")}
    assert [path.name for path, text in sources.items() if re.search(r"(from|import) dagster\w*\._", text)] == [
        "internals.py"
    ]
