"""Output that several commands share. Results go to stdout, everything else to stderr."""

import json
import shlex
import sys
from collections.abc import Iterable, Sequence
from typing import NoReturn

import typer
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from legal_assets.core.cells import printable
from legal_assets.core.errors import Problem, any_failure
from legal_assets.core.home import Home

_PIPED_WIDTH = 10_000


def say(message: str) -> None:
    print(message, file=sys.stderr)


def print_problems(problems: Iterable[Problem]) -> None:
    for problem in problems:
        say(f"{'warning' if problem.warning else 'error'}: {problem}")


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=False, default=str))


def _console() -> Console:
    return Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH)


def print_paragraph(text: str) -> None:
    _console().print(Text(printable(text)))


def print_table(
    columns: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None, *, keep_empty: bool = False
) -> None:
    """A column that is empty in every row is left out."""
    lines = [["" if cell is None else str(cell) for cell in row] for row in rows]
    shown = [place for place in range(len(columns)) if keep_empty or not lines or any(line[place] for line in lines)]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, padding=(0, 1, 0, 0))
    cells = [[columns[place], *(line[place] for line in lines)] for place in shown]
    for column, width in zip(cells, _widths(cells, _console().width - 2 * len(shown)), strict=True):
        table.add_column(Text(column[0]), overflow="fold", width=width)
    for line in lines:
        table.add_row(*(Text(line[place]) for place in shown))
    if title:
        _console().print(Text(title, "table.title"))  # The table's own title would wrap at the table's width.
    _console().print(table)


def _widths(columns: Sequence[Sequence[str]], room: int) -> Sequence[int | None]:
    """Widths that break no word, where there is room for that. Rich alone would break a model's name first."""
    widths = [max((cell_len(word) for cell in column for word in cell.split()), default=1) for column in columns]
    whole = [max((cell_len(line) for cell in column for line in cell.splitlines()), default=1) for column in columns]
    if not sum(widths) <= room < sum(whole):
        return [None] * len(columns)
    for place, longest in enumerate(whole):
        widths[place] = min(longest, widths[place] + room - sum(widths))
    return widths


def command_for(home: Home, *words: str) -> str:
    """As the user must type it to reach this home."""
    return shlex.join(["legal-assets", *words, *([] if home == Home.locate() else ["--home", str(home.root)])])


def finish(problems: Sequence[Problem]) -> NoReturn:
    """Print the problems, and exit with 1 if any is more than a warning."""
    print_problems(problems)
    raise typer.Exit(int(any_failure(problems)))
