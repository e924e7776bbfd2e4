"""Output that several commands share. Results go to stdout, everything else to stderr."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import NoReturn

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from legal_assets.core.errors import Problem, any_failure

_PIPED_WIDTH = 10_000


def say(message: str) -> None:
    print(message, file=sys.stderr)


def print_problems(problems: Iterable[Problem]) -> None:
    for problem in problems:
        say(f"{'warning' if problem.warning else 'error'}: {problem}")


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=False, default=str))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for column in columns:
        table.add_column(Text(column), overflow="fold")
    for row in rows:
        table.add_row(*(Text("" if cell is None else str(cell)) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH)
    if title:
        console.print(Text(title, "table.title"))  # The table's own title would wrap at the table's width.
    console.print(table)


def finish(problems: Sequence[Problem]) -> NoReturn:
    """Print the problems, and exit with 1 if any is more than a warning."""
    print_problems(problems)
    raise typer.Exit(int(any_failure(problems)))
