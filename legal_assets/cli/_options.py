"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

HomeOption = Annotated[
    Path | None,
    typer.Option("--home", help="The folder with all state. Default: $LEGAL_ASSETS_HOME, else .legal-assets."),
]
DataOption = Annotated[
    list[str] | None,
    typer.Option("--data", help="A file, a folder or hf://datasets/OWNER/NAME. The home remembers it. Repeatable."),
]
TaskOption = Annotated[list[str] | None, typer.Option("--task", help="A task name or glob. Repeatable.")]
SplitOption = Annotated[str | None, typer.Option("--split", help="Only this split.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON on stdout.")]
