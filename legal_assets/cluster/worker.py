"""One Celery worker."""

import importlib
import socket
import uuid
from collections.abc import Collection
from contextlib import ExitStack, closing

from legal_assets.cluster.handover import Handover
from legal_assets.cluster.queues import ANSWER_BATCHES, celery_app
from legal_assets.cluster.settings import FILE_NAME, Queue, cluster_settings
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.engine.asking.paying import attach_meter
from legal_assets.models.meter import Budget
from legal_assets.models.registry import open_backend
from legal_assets.store.format import ensure_format


def serve(home: Home, queues: Collection[Queue]) -> int:
    """Take batches until a signal ends it, and return the exit status."""
    if (settings := cluster_settings(home)) is None:
        raise ConfigError(f"A worker needs {home.root / FILE_NAME}, with a line such as 'broker: redis://HOST:6379/0'.")
    app = celery_app(settings)
    ensure_format(home)
    if Queue.CPU in queues:
        # Imported now, so that the first batch does not wait for it.
        importlib.import_module("legal_assets.models.openai.client")
    app.conf.update(worker_prefetch_multiplier=1, worker_redirect_stdouts=False, task_ignore_result=True)

    def answer_batches(handover_name: str) -> None:
        handover = Handover(home, handover_name)
        try:
            if handover.needs_workers:
                with closing(attach_meter(open_backend(handover.spec, home), Budget())) as backend:
                    handover.work_on(backend)
        except Exception as error:
            handover.report(error)
            raise

    # Acknowledged late, so that a busy worker does not hold a call that an idle one could take.
    app.task(name=ANSWER_BATCHES, acks_late=True)(answer_batches)
    name = f"{uuid.uuid4().hex[:8]}@{socket.gethostname()}"
    with ExitStack() as stack:
        for queue in queues:
            for dead in queue.workers(home).dead():
                queue.workers(home).remove(dead)
            stack.enter_context(queue.workers(home).holding(name))
        # One task at a time in this very process: CUDA does not survive a fork, and vLLM starts processes of its own.
        worker = app.Worker(
            hostname=name,
            queues=[queue.name_at_broker(home) for queue in queues],
            pool_cls="solo",
            concurrency=1,
            loglevel="WARNING",
            without_mingle=True,
            without_gossip=True,
            without_heartbeat=True,
        )
        worker.start()
    return int(worker.exitcode or 0)
