"""The README and docs/ stay true: their commands run or parse, and their links lead somewhere."""

import re
import shlex

import pytest
import typer.main

from legal_assets.cli import build_app
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands_in(text):
    for block in re.findall(r"^```(?:sh|bash|shell)?\n(.*?)^```", text, flags=re.DOTALL | re.MULTILINE):
        for line in block.replace("\\\n", " ").splitlines():
            found = re.match(r"(?:\$ )?(?:[A-Z_]+=\S+ )*legal-assets (.*?)(?: [|>&].*)?$", line)
            if found and "[--" not in line:  # Brackets mark a synopsis.
                yield shlex.split(found.group(1), comments=True)


def test_the_readmes_tour_runs(cli, tmp_path):
    tour = (ROOT / "README.md").read_text(encoding="utf-8").partition("## A tour")[2].partition("For real work")[0]
    printed = {arguments[0]: cli(*arguments, cwd=tmp_path).stdout for arguments in commands_in(tour)}
    assert all("baseline:central" in printed[command] for command in ("run", "sql", "compare"))
    assert (tmp_path / "report.html").is_file() and (tmp_path / "results-copy.duckdb").is_file()


@pytest.mark.parametrize(
    "arguments",
    [arguments for page in PAGES for arguments in commands_in(page.read_text(encoding="utf-8"))],
    ids=" ".join,
)
def test_every_documented_command_is_a_valid_call(arguments):
    """Most of them name a large model or a user's files, so they are parsed and not run."""
    command, rest = typer.main.get_command(build_app()), list(arguments)
    while hasattr(command, "commands"):
        command = command.commands[rest.pop(0)]
    assert command.make_context(command.name, rest).args == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
