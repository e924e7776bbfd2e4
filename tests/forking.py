"""The command line in forks of one warm process, which spares each call the seconds of its imports."""

import multiprocessing
import os
import signal
import sys
from contextlib import chdir
from multiprocessing import forkserver
from pathlib import Path

from legal_assets.cli import main

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload([__name__, "tests.preloaded"])


def start_warm_process():
    """It imports from its working directory, and would otherwise find a library's stray package `tests`."""
    with chdir(Path(__file__).parent.parent):
        forkserver.ensure_running()


def become_command(arguments, folder, stdout, stderr):
    """In a fork: run the command in the folder, with its output appended to those files."""
    for descriptor, path in enumerate((stdout, stderr), 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), descriptor)
    os.chdir(folder)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.argv = ["legal-assets", *arguments]
    main()
