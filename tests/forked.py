"""Runs of the command line that a test can interrupt, kill or fault at any change to a file."""

import errno
import os
import resource
import signal
import sys
import threading

from legal_assets.engine import evaluation
from tests import prebuilt_instance
from tests.forking import FORKS, become_command

_CHANGES = {"os.rename", "os.mkdir", "os.symlink", "os.remove", "os.utime", "sqlite3.connect"}


class Forked:
    """`legal-assets run` on a study. `fault(number)` is called before each change to a file."""

    def __init__(self, study, *arguments, fault=None):
        self._log = study.folder / f"{os.urandom(4).hex()}.log"
        self._changes = FORKS.RawValue("i", 0)
        command = ["run", "--home", study.home.root, "--data", study.data, "--no-baselines", *arguments]
        self._process = FORKS.Process(target=_run, args=(list(map(str, command)), self._log, self._changes, fault))
        self._process.start()

    def wait(self):
        self._process.join(400)
        if self._process.is_alive():
            self._process.kill()
        return self._process.exitcode

    def interrupt(self):
        os.kill(self._process.pid, signal.SIGINT)

    @property
    def changes(self):
        return self._changes.value

    @property
    def log(self):
        return self._log.read_text()


def _run(arguments, log, changes, fault):
    def watch(event, details):
        path = str(details[0]) if details else ""
        writes = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
        if (event in _CHANGES or writes) and "lock" not in path.removeprefix(str(log.parent)) and path != str(log):
            changes.value += 1
            if fault:
                fault(changes.value)

    os.environ.pop(prebuilt_instance.VARIABLE, None)
    sys.addaudithook(watch)
    become_command(arguments, log.parent, log, log)


def publish_only_at_the_end(_number):
    """A slow run also publishes on the way, and so makes more changes than a quick one."""
    evaluation._SECONDS_BEFORE_PUBLISHING = 3600


def kill_at(point, delay, number):
    """The delay carries the kill into code that raises no event, such as DuckDB's."""
    if number == point and delay:
        threading.Timer(delay, os.kill, (os.getpid(), signal.SIGKILL)).start()
    elif number == point:
        os.kill(os.getpid(), signal.SIGKILL)


def fill_disk_at(point, number):
    """From then on Python's own changes fail as on a full disk, and no library can write past a file's first block."""
    stop_files_growing_at(point, number)
    if number >= point:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def stop_files_growing_at(point, number):
    """The first write to fail is then a library's, such as SQLite's."""
    if number == point:
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
