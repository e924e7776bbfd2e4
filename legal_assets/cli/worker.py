"""`legal-assets worker`."""

from typing import Annotated

import typer

from legal_assets.cli._options import HomeOption
from legal_assets.core.errors import unknown_name
from legal_assets.core.home import Home


def worker(
    queue: Annotated[
        list[str] | None, typer.Option(help="gpu for local models, cpu for servers. Repeatable. Default: both.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Answer requests for the runs of a shared home, through the broker in its cluster.yaml.

    Example: legal-assets worker --queue gpu --home /shared/legal-assets
    """
    from legal_assets.pipeline.cluster.settings import Queue
    from legal_assets.pipeline.cluster.worker import serve

    for name in queue or []:
        if name not in list(Queue):
            raise unknown_name("queue", name, map(str, Queue))
    raise typer.Exit(serve(Home.locate(home), set(map(Queue, queue or Queue))))


def register(app: typer.Typer) -> None:
    app.command()(worker)
