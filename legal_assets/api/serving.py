"""`ui` and `worker`: the two functions that run until they are stopped."""

import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from legal_assets.api.arguments import HomeArgument, Names, texts
from legal_assets.api.session import Session
from legal_assets.cluster.settings import Queue
from legal_assets.cluster.worker import serve
from legal_assets.core.errors import ConfigError, LegalAssetsError, unknown_name
from legal_assets.core.home import HOME_VARIABLE, Home
from legal_assets.defs.reconciling import reconcile
from legal_assets.engine.settings import automation_settings


def ui_command(port: int, home: Home) -> tuple[list[str], dict[str, str]]:
    """Get the home ready, and return the arguments and the environment of its `dagster dev`."""
    if not 0 <= port < 2**16:
        raise ConfigError(f"A port lies between 0 and 65535, unlike {port}.")
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise ConfigError(f"Port {port} cannot be used ({error.strerror}). Choose another with --port.") from error
    automation_settings(home)  # A mistake in them is refused here, not deep in the daemon's log.
    with Session(home) as session:
        session.observe()
        instance = session.launcher.instance
        with suppress(LegalAssetsError):  # It must not keep the UI from starting. The sensor's ticks report it.
            reconcile(instance, session.store)
    environment = os.environ | {
        HOME_VARIABLE: str(home.root),
        "DAGSTER_HOME": str(home.dagster),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")]),
    }
    arguments = ["dev", "--module-name", "legal_assets.definitions", "--host", "127.0.0.1", "--port", str(port)]
    return [sys.executable, "-m", "dagster", *arguments], environment


def ui(port: int = 3000, *, home: HomeArgument = None) -> "subprocess.Popen[bytes]":
    """Start the Dagster UI and daemon for this home on 127.0.0.1, and return their process.

    Example:
        server = ui(3000)
        server.terminate()
    """
    command, environment = ui_command(port, Home.locate(home))
    return subprocess.Popen(command, env=environment)


def worker(queues: Names = (), *, home: HomeArgument = None) -> int:
    """Answer requests for the runs of a shared home until a signal ends it, and return the exit status.

    Args:
        queues: `gpu` for local models, `cpu` for servers. Empty means both.

    Example:
        worker("gpu", home="/shared/legal-assets")
    """
    names = texts("queues", queues)
    if unknown := [name for name in names if name not in list(Queue)]:
        raise unknown_name("queue", unknown[0], map(str, Queue))
    return serve(Home.locate(home), set(map(Queue, names or Queue)))
