"""`legal-assets gc`."""

from dataclasses import asdict
from typing import Annotated

import typer

import legal_assets as la
from legal_assets.cli._options import HomeOption, JsonOption
from legal_assets.cli._printing import print_json, say


def gc(
    grace_hours: Annotated[
        float, typer.Option(min=0, max=1e6, help="Keep what an open connection up to this old may still read.")
    ] = 24,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count, but remove nothing.")] = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Remove files that nothing refers to any more. Results, their history and cached responses stay.

    Example: legal-assets gc --grace-hours 1
    """
    collected = la.gc(grace_hours=grace_hours, dry_run=dry_run, home=home)
    if as_json:
        print_json(asdict(collected))
        return
    print(f"{'Would remove' if dry_run else 'Removed'} {collected.files} files, {collected.bytes / 1e6:.1f} MB.")
    for database in collected.kept_catalogs:
        say(f"Kept {database}, because somebody wrote to it. Delete its folder when you no longer need it.")


def register(app: typer.Typer) -> None:
    app.command()(gc)
