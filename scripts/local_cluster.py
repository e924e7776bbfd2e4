"""Redis, PostgreSQL and workers on loopback, for one home: `python -m scripts.local_cluster HOME`.

The servers get free ports, a random password and a temporary folder, so Dagster's run history ends with them. Results
stay in the home.
"""

import argparse
import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg2
import redis

from legal_assets.cluster.settings import FILE_NAME, Queue
from legal_assets.core.bundled import DAGSTER_YAML
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home

_MARK = "# Written by scripts/local_cluster.py, which removes it again.\n"
_SECONDS_TO_START = 240


def find_program(name: str) -> str:
    # Debian keeps PostgreSQL's programs off the PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), key=lambda path: float(path.parts[-3]))
    if found := shutil.which(name) or (debian and str(debian[-1])):
        return found
    raise ConfigError(f"{name} is missing. Install redis-server and postgresql, from Debian or conda-forge.")


class LocalCluster(ExitStack):
    """Leaving it stops everything that it started, and gives the home its own settings back."""

    def __init__(self, home: Home) -> None:
        super().__init__()
        self.home = home
        self._password = secrets.token_hex(16)

    def start_servers(self) -> None:
        self._folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="legal-assets-cluster-")))
        self._folder.chmod(0o711)
        storage = f"\nstorage:\n  postgres:\n    postgres_url: {self._start_postgres()}\n"
        self.enter_context(_replaced(self.home.dagster / "dagster.yaml", DAGSTER_YAML.read_text("utf-8") + storage))
        self.enter_context(_replaced(self.home.root / FILE_NAME, f"broker: {self._start_redis()}\n"))

    def start_worker(self, queues: Sequence[Queue], **environment: str) -> subprocess.Popen[bytes]:
        present = queues[-1].workers(self.home)
        before = present.alive().keys()
        command = [sys.executable, "-m", "legal_assets", "worker", "--home", str(self.home.root)]
        command += [f"--queue={queue}" for queue in queues]
        worker = self._start(command, signal.SIGKILL, env=os.environ | environment, cwd=Path(__file__).parents[1])
        self._wait(lambda: present.alive().keys() - before, worker)
        return worker

    def _start_redis(self) -> str:
        port, settings = _free_port(), self._folder / "redis.conf"
        settings.touch(0o600)
        settings.write_text(f'bind 127.0.0.1\nport {port}\nrequirepass {self._password}\nsave ""\n')
        server = self._start([find_program("redis-server"), str(settings)], signal.SIGTERM, cwd=self._folder)
        url = f"redis://:{self._password}@127.0.0.1:{port}/0"
        with redis.Redis.from_url(url) as client:
            self._wait(client.ping, server)
        return url

    def _start_postgres(self) -> str:
        port, folder = _free_port(), self._folder / "postgres"
        folder.mkdir(0o700)
        (folder / "password").write_text(self._password)
        options: dict[str, Any] = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            user = pwd.getpwnam("nobody")
            options |= {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
            for path in (folder, folder / "password"):
                os.chown(path, user.pw_uid, user.pw_gid)
        create = [find_program("initdb"), "-D", "data", "-U", "dagster", "--pwfile=password", "--auth=scram-sha-256"]
        creation = self._start([*create, "--no-sync", "--encoding=UTF8", "--locale=C"], signal.SIGTERM, **options)
        if creation.wait():
            raise self._failure(creation)
        serve = [find_program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        server = self._start(serve, signal.SIGINT, **options)
        url = f"postgresql://dagster:{self._password}@127.0.0.1:{port}/postgres"
        self._wait(lambda: psycopg2.connect(url).close() is None, server)
        # SQLAlchemy would choose another driver than the one that dagster-postgres installs.
        return url.replace("postgresql", "postgresql+psycopg2", 1)

    def _start(self, command: Sequence[str], stop: signal.Signals, **options: Any) -> subprocess.Popen[bytes]:
        with (self._folder / "log").open("ab") as log:
            process = subprocess.Popen(command, stdout=log, stderr=log, **options)
        self.callback(process.wait)
        self.callback(process.send_signal, stop)
        return process

    def _wait(self, is_ready: Callable[[], object], process: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + _SECONDS_TO_START
        while True:
            with suppress(psycopg2.OperationalError, redis.ConnectionError):
                if is_ready():
                    return
            if process.poll() is not None or time.monotonic() > deadline:
                raise self._failure(process)
            time.sleep(0.1)

    def _failure(self, process: subprocess.Popen[bytes]) -> ConfigError:
        log = (self._folder / "log").read_text(errors="replace")
        return ConfigError(f"{process.args!r} did not start:\n{log[-3000:]}")


@contextmanager
def _replaced(path: Path, text: str) -> Iterator[None]:
    """The user's own file waits beside it, where it also outlives a kill of this script."""
    aside = path.with_name(f"{path.name}.yours")
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and not path.read_text("utf-8").startswith(_MARK):
        path.replace(aside)
    path.touch(0o600)
    path.write_text(_MARK + text, "utf-8")
    try:
        yield
    finally:
        path.unlink()
        if aside.exists():
            aside.replace(path)


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", nargs="?")
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt), LocalCluster(Home.locate(arguments.home)) as cluster:
            cluster.start_servers()
            for _ in range(arguments.workers):
                cluster.start_worker(list(Queue))
            print(
                f"{arguments.workers} workers now answer the runs of {cluster.home.root}. Ctrl-C stops them.",
                flush=True,
            )
            signal.pause()
    except ConfigError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
