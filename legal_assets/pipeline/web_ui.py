"""The Dagster UI and daemon on one home."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from legal_assets.core.home import HOME_VARIABLE, Home
from legal_assets.pipeline.automation.settings import automation_settings
from legal_assets.pipeline.session import Session


def serve(home: Home, port: int) -> NoReturn:
    """Become `dagster dev`, so that signals reach it and it stops its own children."""
    automation_settings(home)  # A mistake in them is refused here, not deep in the daemon's log.
    with Session(home) as session:
        session.observe()
    environment = os.environ | {
        HOME_VARIABLE: str(home.root),
        "DAGSTER_HOME": str(home.dagster),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")]),
    }
    arguments = ["dev", "--module-name", "legal_assets.definitions", "--host", "127.0.0.1", "--port", str(port)]
    # Started in the background, a process inherits an ignored SIGINT, and Dagster would then ignore SIGTERM too.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execve(sys.executable, [sys.executable, "-m", "dagster", *arguments], environment)
