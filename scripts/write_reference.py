"""`python -m scripts.write_reference` writes docs/reference from the help texts, docstrings and SQL comments."""

import ast
import inspect
import re
import tempfile
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import EnumType
from itertools import groupby
from pathlib import Path
from typing import Any

import typer.main

import legal_assets as la
from legal_assets.cli import build_app
from legal_assets.core.home import Home
from legal_assets.store.reading import query
from legal_assets.store.store import Store

FOLDER = Path(__file__).resolve().parent.parent / "docs" / "reference"
_ORIGIN = "`python -m scripts.write_reference` writes this page from the code."


def _prose(text: str) -> str:
    """One line of Markdown, in which `*` and `<` outside code stay visible."""
    parts = " ".join(text.split()).split("`")
    return "`".join(part if place % 2 else re.sub(r"([*<$])", r"\\\1", part) for place, part in enumerate(parts))


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(_prose(cell).replace("|", r"\|") for cell in line) + " |" for line in lines)


def _code(language: str, text: str) -> str:
    return f"```{language}\n{text.strip()}\n```"


def _page(title: str, opening: Sequence[str], sections: dict[str, list[str]]) -> str:
    contents = " · ".join(f"[{name}](#{name.replace(' ', '-')})" for name in sections)
    body = (block for name, blocks in sections.items() for block in (f"## {name}", *blocks))
    return "\n\n".join(filter(None, [f"# {title}", *opening, _ORIGIN, contents, *body])) + "\n"


def _commands(group: Any, words: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    for name, command in sorted(group.commands.items()):
        if hasattr(command, "commands"):
            yield from _commands(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


def _option(parameter: Any) -> tuple[str, str]:
    is_argument = parameter.param_type_name == "argument"
    names = [parameter.name.upper()] if is_argument else [*parameter.opts, *parameter.secondary_opts]
    facts = [parameter.help or ""]
    if isinstance(kind := parameter.type_descriptor.annotation, EnumType):
        facts.append(f"One of {', '.join(f'`{choice}`' for choice in kind)}.")
    default = parameter.default
    if parameter.required:
        facts.append("Required.")
    elif default is True:
        facts.append("On by default.")
    elif default not in (None, "") and default is not False:
        facts.append(f"Default: `{default}`.")
    return ", ".join(f"`{name}`" for name in names), " ".join(facts)


def _command(command: Any) -> list[str]:
    text = f"{command.help}\n\n{command.epilog or ''}".replace("\b", "")
    about, *examples = re.split(r"Examples?:", text)
    shown = [each for each in command.params if not each.hidden and "--home" not in each.opts]
    return [
        _code("sh", "\n".join(line.strip() for line in "\n".join(examples).splitlines() if line.strip())),
        *map(_prose, about.split("\n\n")),
        _table(("Option", "Meaning"), map(_option, shown)) if shown else "",
    ]


def commands_page() -> str:
    opening = (
        _code("sh", "legal-assets run --help"),
        "`--home DIR` names the folder with all state. The default is `LEGAL_ASSETS_HOME`, else `.legal-assets`.\n"
        "The exit status is 0 when all is done, 1 when a file, request or condition failed, and 2 for a wrong call.",
    )
    found = _commands(typer.main.get_command(build_app()))
    return _page("Commands", opening, {name: _command(command) for name, command in found})


def _signature(function: Callable[..., object]) -> str:
    """As the source spells it, since the evaluated types are long and differ between releases of Python."""
    node = ast.parse(inspect.getsource(function)).body[0]
    assert isinstance(node, ast.FunctionDef) and node.returns
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    returns = ast.unparse(node.returns).strip("'")
    return f"`{node.name}({ast.unparse(node.args)}) -> {returns}`"


def _function(function: Callable[..., object]) -> list[str]:
    about, *rest = re.split(r"^(Args|Returns|Raises|Example):\n", inspect.getdoc(function) or "", flags=re.MULTILINE)
    parts = {heading: textwrap.dedent(text) for heading, text in zip(rest[::2], rest[1::2], strict=True)}
    arguments = re.findall(r"^(\S[^:]*): (.*(?:\n .*)*)", parts.get("Args", ""), flags=re.MULTILINE)
    return [
        _signature(function),
        *map(_prose, about.split("\n\n")),
        _table(("Argument", "Meaning"), ((f"`{name}`", text) for name, text in arguments)) if arguments else "",
        *(f"{heading}: {_prose(parts[heading])}" for heading in ("Returns", "Raises") if heading in parts),
        _code("python", parts["Example"]) if "Example" in parts else "",
    ]


def python_page() -> str:
    opening = (
        _code("python", "import legal_assets as la\n\nhelp(la.evaluate)"),
        "These are the functions of `legal_assets`. A wrong call raises `LegalAssetsError`, and nothing exits.\n"
        "Arguments such as `home`, `tasks` and `split` mean everywhere what they mean for [evaluate](#evaluate).",
    )
    functions = {name: getattr(la, name) for name in sorted(la.__all__)}
    sections = {name: _function(each) for name, each in functions.items() if inspect.isfunction(each)}
    return _page("Python API", opening, sections)


def tables_page() -> str:
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        Store(home).publish()
        columns = query(home, "FROM dictionary")
    sections = {
        name: [
            _prose(comment),
            _table(
                ("Column", "Type", "Meaning"),
                ((f"`{row['column_name']}`", f"`{row['data_type']}`", row["column_comment"]) for row in rows),
            ),
        ]
        for (name, comment), rows in groupby(columns, lambda row: (row["table_name"], row["table_comment"]))
    }
    opening = (
        _code("sh", "legal-assets sql \"FROM dictionary WHERE table_name = 'metrics'\""),
        "These are the tables and views of `results.duckdb`. The [SQL guide](../sql.md) says which answers what.",
    )
    return _page("Tables", opening, sections)


PAGES = {"commands.md": commands_page, "python.md": python_page, "tables.md": tables_page}

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for file_name, page in PAGES.items():
        (FOLDER / file_name).write_text(page(), encoding="utf-8")
