"""`legal-assets worker`."""

from typing import Annotated

import typer

import legal_assets as la
from legal_assets.cli._options import HomeOption


def worker(
    queue: Annotated[
        list[str] | None, typer.Option(help="gpu for local models, cpu for servers. Repeatable. Default: both.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Answer requests for the runs of a shared home, through the broker in its cluster.yaml.

    Example: legal-assets worker --queue gpu --home /shared/legal-assets
    """
    raise typer.Exit(la.worker(queue or (), home=home))


def register(app: typer.Typer) -> None:
    app.command()(worker)
