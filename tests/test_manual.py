"""The manual stays true: its commands parse, its links lead somewhere, and its reference pages match the code."""

import re

import pytest
import typer.main

from legal_assets.cli import build_app
from scripts import write_reference
from tests.manual import DOCS, README, blocks, commands_in, read

PAGES = [README, *sorted(DOCS.rglob("*.md"))]
WRITTEN_BY_HAND = [page for page in PAGES if page.parent != write_reference.FOLDER]


def documented_commands():
    for page in WRITTEN_BY_HAND:
        for block in blocks(page):
            if block.language in ("", "sh", "console"):
                yield from (each[1:] for each in commands_in(block.text) if each[0] == "legal-assets")


@pytest.mark.parametrize("arguments", list(documented_commands()), ids=" ".join)
def test_every_documented_command_is_a_valid_call(arguments):
    """The look-up pages name large models and users' files, so only the README and the guides are also run."""
    command, rest = typer.main.get_command(build_app()), list(arguments)
    while hasattr(command, "commands"):
        command = command.commands[rest.pop(0)]
    assert command.make_context(command.name, rest).args == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", read(page), flags=re.MULTILINE)
    return {"", *(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / path if path else page
        if not target.exists() or (target.suffix == ".md" and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_the_readme_links_to_every_page():
    assert [page.name for page in PAGES[1:] if f"]({page.relative_to(README.parent)}" not in read(README)] == []


def test_the_readmes_figures_are_those_of_the_performance_page():
    figures = re.findall(r"\*\*([\d.]+[×%])\*\*", read(README))
    measured = re.findall(r"[\d.]+[×%]", read(DOCS / "performance.md"))
    assert figures and set(figures) <= set(measured)


@pytest.mark.parametrize("name", write_reference.PAGES)
def test_a_reference_page_is_up_to_date(name):
    written = write_reference.PAGES[name]()
    assert read(write_reference.FOLDER / name) == written, "Run: python -m scripts.write_reference"
