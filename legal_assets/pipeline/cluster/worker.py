"""One Celery worker."""

import importlib
import socket
import uuid
from collections.abc import Collection
from contextlib import ExitStack

from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.pipeline.cluster.settings import FILE_NAME, Queue, cluster_settings
from legal_assets.pipeline.instance import open_instance
from legal_assets.store.format import ensure_format


def serve(home: Home, queues: Collection[Queue]) -> int:
    """Take steps until a signal ends it, and return the exit status."""
    if (settings := cluster_settings(home)) is None:
        raise ConfigError(f"A worker needs {home.root / FILE_NAME}, with a line such as 'broker: redis://HOST:6379/0'.")
    broker = settings.reachable_broker()
    ensure_format(home)
    open_instance(home).dispose()
    from dagster_celery.make_app import make_app
    from dagster_celery.tasks import create_task

    # Imported now, so that the first step does not wait for it.
    importlib.import_module("legal_assets.pipeline.cluster.job")
    if Queue.CPU in queues:
        importlib.import_module("legal_assets.models.openai.client")
    app = make_app({"broker": broker, "backend": broker})  # type: ignore[no-untyped-call]
    app.conf.update(worker_prefetch_multiplier=1, worker_redirect_stdouts=False)
    # The run learns from the state "started" which worker has its step.
    create_task(app, track_started=True)  # type: ignore[no-untyped-call]
    name = f"{uuid.uuid4().hex[:8]}@{socket.gethostname()}"
    with ExitStack() as stack:
        for queue in queues:
            for dead in queue.workers(home).dead():
                queue.workers(home).remove(dead)
            stack.enter_context(queue.workers(home).holding(name))
        # One step at a time in this very process: CUDA does not survive a fork, and vLLM starts processes of its own.
        worker = app.Worker(
            hostname=name,
            queues=[queue.value for queue in queues],
            pool_cls="solo",
            concurrency=1,
            loglevel="WARNING",
            without_mingle=True,
            without_gossip=True,
            without_heartbeat=True,
        )
        worker.start()
    return int(worker.exitcode or 0)
