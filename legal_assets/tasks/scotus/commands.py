"""`legal-assets parse`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import legal_assets as la
from legal_assets.cli._options import HomeOption, JsonOption
from legal_assets.cli._printing import print_json, print_problems
from legal_assets.core.errors import Problem

_SHOWN = ("case", "docket", "argued", "conversation_rule", "turns")


def parse(
    file: Annotated[Path, typer.Argument(help="A transcript.")], as_json: JsonOption = False, home: HomeOption = None
) -> None:
    """Show one transcript as turns, roles and conversations. Nothing is stored.

    Example: legal-assets parse "Martin v. United States _ Oyez.pdf" --json
    """
    transcript = la.parse(file)
    print_problems(Problem(str(file), cause, warning=True) for cause in transcript.warnings)
    if as_json:
        print_json({name: value for name, value in asdict(transcript).items() if name in _SHOWN})
        return
    print(transcript.case)
    for turn in transcript.turns:
        print(f"\n[{turn.conversation_id}] {turn.speaker} ({turn.role})\n{turn.text}")


def register(app: typer.Typer) -> None:
    app.command()(parse)
