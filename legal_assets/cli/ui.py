"""`legal-assets ui`."""

import os
import signal
from typing import Annotated

import typer

from legal_assets.cli._options import HomeOption
from legal_assets.cli._printing import say
from legal_assets.core.home import Home


def ui(port: Annotated[int, typer.Option(min=1, max=65535)] = 3000, home: HomeOption = None) -> None:
    """Serve the Dagster UI and daemon for this home on 127.0.0.1.

    Example: legal-assets ui --port 3000
    """
    from legal_assets.api.serving import ui_command

    command, environment = ui_command(port, Home.locate(home))
    say(f"Starting the UI at http://127.0.0.1:{port}")
    # Started in the background, a process inherits an ignored SIGINT, and Dagster would then ignore SIGTERM too.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # This process becomes `dagster dev`, so that signals reach it and it stops its own children.
    os.execve(command[0], command, environment)


def register(app: typer.Typer) -> None:
    app.command()(ui)
