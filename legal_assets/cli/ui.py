"""`legal-assets ui`."""

import socket
from typing import Annotated

import typer

from legal_assets.cli._options import HomeOption
from legal_assets.cli._printing import say
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home


def ui(port: Annotated[int, typer.Option(min=1, max=65535)] = 3000, home: HomeOption = None) -> None:
    """Serve the Dagster UI and daemon for this home on 127.0.0.1.

    Example: legal-assets ui --port 3000
    """
    from legal_assets.pipeline.web_ui import serve

    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise ConfigError(f"Port {port} cannot be used ({error.strerror}). Choose another with --port.") from error
    say(f"Starting the UI at http://127.0.0.1:{port}")
    serve(Home.locate(home), port)


def register(app: typer.Typer) -> None:
    app.command()(ui)
