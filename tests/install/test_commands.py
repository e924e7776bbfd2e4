import re
import shlex

import pytest
import typer.main

from legal_assets.cli import build_app
from legal_assets.core.home import Home
from legal_assets.store.store import Store


def commands(group=None, words=()):
    for name, command in (group or typer.main.get_command(build_app())).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*words, name))
        else:
            yield pytest.param((*words, name), command, id=" ".join((*words, name)))


@pytest.mark.parametrize(("words", "command"), list(commands()))
def test_every_help_has_an_example_with_flags_that_exist(words, command):
    text = f"{command.help}\n\n{command.epilog or ''}"
    examples = re.findall(rf"legal-assets {' '.join(words)}\b(.*)", text.partition("Example")[2])
    assert examples
    known = {flag for parameter in command.params for flag in (*parameter.opts, *parameter.secondary_opts)}
    used = {word.partition("=")[0] for each in examples for word in shlex.split(each.rstrip("\\")) if word[:2] == "--"}
    assert used <= known


@pytest.mark.parametrize("arguments", [["--help"], ["sql", "SELECT count(*) FROM items"], ["list"]], ids=lambda a: a[0])
def test_quick_commands_load_neither_dagster_nor_torch(cli, arguments):
    Store(Home(cli.home)).publish()
    (cli.home / "ledger").mkdir(exist_ok=True)
    log = cli(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"dagster", "torch", "transformers"}


def test_list_shows_tasks_and_models_and_makes_no_home(cli, tmp_path):
    (tmp_path / "models.yaml").write_text("models:\n  mine: {model: 'openai:big'}")
    listed = cli.json("list", cwd=tmp_path)
    assert {"scotus_justice", "legal_ar", "citations_de"} <= {row["task"] for row in listed["tasks"]}
    assert {"mine", "baseline:random", "hf:ID_OR_FOLDER", "gpt-4o-mini"} <= {row["model"] for row in listed["models"]}
    assert not cli.home.exists()


@pytest.mark.parametrize(
    ("arguments", "suggestion"),
    [
        (["exprot"], "export"),
        (["run", "--modle", "x"], "--model"),
        (["run", "--model", "gpt-4o-mimi"], "gpt-4o-mini"),
        (["run", "--model", "baseline:randon"], "random"),
        (["run", "--task", "scotus_justise"], "scotus_justice"),
    ],
)
def test_a_mistyped_name_gets_a_suggestion(cli, arguments, suggestion):
    assert re.search(f"(Did you mean|Possible option).*{suggestion}", cli(*arguments, status=2).stderr)
