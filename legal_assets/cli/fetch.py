"""`legal-assets fetch`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

import legal_assets as la
from legal_assets.cli._options import HomeOption
from legal_assets.cli._printing import finish, say


def fetch(
    source: Annotated[str, typer.Argument(help="oyez, or the name of a benchmark for its published set.")] = "oyez",
    term: Annotated[int | None, typer.Option(min=1955, help="The year in which the Court's term began.")] = None,
    docket: Annotated[str | None, typer.Option(help="One case, such as 24-362.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The folder. Default: data/SOURCE.")] = None,
    pause: Annotated[float, typer.Option(min=0, help="Seconds between requests.")] = 1.0,
    base_url: Annotated[str | None, typer.Option(help="A mirror to ask instead of Oyez or GitHub.")] = None,
    home: HomeOption = None,
) -> None:
    """Download transcripts from Oyez, or a published set at its pinned commit. Run it again to resume.

    Example: legal-assets fetch oyez --term 2024 --docket 24-362
    """
    fetched = la.fetch(source, output, term=term, docket=docket, pause=pause, base_url=base_url, show_terms=_say_terms)
    if fetched.next_command:
        say(f"{fetched.saved} files saved, {fetched.already_there} already there.")
        say(f"Next: legal-assets {fetched.next_command} --data {shlex.quote(str(fetched.folder))}")
    finish(fetched.problems)


def _say_terms(terms: str) -> None:
    say(f"Terms: {terms}")


def register(app: typer.Typer) -> None:
    app.command()(fetch)
