"""`legal-assets forget`."""

from typing import Annotated

import typer

import legal_assets as la
from legal_assets.cli._options import HomeOption
from legal_assets.cli._printing import say


def forget(
    paths: Annotated[list[str], typer.Argument(help="As they were given to --data.")], home: HomeOption = None
) -> None:
    """Stop reading data that the home remembers. The files and the cached responses stay.

    Example: legal-assets forget old-questions/
    """
    la.forget(paths, home=home)
    say(f"Forgot {', '.join(paths)}.")


def register(app: typer.Typer) -> None:
    app.command()(forget)
