"""`legal-assets forget`."""

import sys
from typing import Annotated

import typer

import legal_assets as la
from legal_assets.cli._options import HomeOption
from legal_assets.cli._printing import say
from legal_assets.core.errors import ConfigError


def forget(
    paths: Annotated[list[str], typer.Argument(help="Files or folders that were given to --data, or lie in those.")],
    erase: Annotated[
        bool, typer.Option("--erase", help="Also delete their text, results, cached replies and reviews from the home.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="With --erase: only say what would be deleted.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="With --erase: do not ask first in a terminal.")] = False,
    home: HomeOption = None,
) -> None:
    """Stop reading data that the home remembers. Your own files always stay.

    Example: legal-assets forget old-questions/

    Example: legal-assets forget clients/acme/ --erase
    """
    if dry_run and not erase:
        raise ConfigError("--dry-run goes with --erase.")

    def confirm(_erasure: object) -> bool:
        return not dry_run and (yes or not sys.stdin.isatty() or typer.confirm("Erase it?", abort=True, err=True))

    la.forget(paths, erase=erase, confirm=confirm, home=home)
    say("A dry run: nothing was changed." if dry_run else f"{'Erased' if erase else 'Forgot'} {', '.join(paths)}.")


def register(app: typer.Typer) -> None:
    app.command()(forget)
