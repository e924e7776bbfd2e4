"""Sending a model's requests to Celery workers, and waiting for their responses."""

import ssl
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from legal_assets.cluster.handover import Handover
from legal_assets.cluster.settings import FILE_NAME, ClusterSettings, Queue, cluster_settings
from legal_assets.core.errors import ConfigError, LegalAssetsError
from legal_assets.core.progress import progress
from legal_assets.core.records import Request, Response
from legal_assets.engine.asking.answering import ask_here
from legal_assets.models.base import Backend

if TYPE_CHECKING:
    from celery import Celery

# The one Celery task. Its argument is the name of a hand-over.
ANSWER_BATCHES = "legal_assets.answer_batches"

# A batch that crashes each worker that takes it must not be passed to all of them.
_MOST_DEATHS = 3
_SECONDS_BETWEEN_LOOKS = 0.2


def celery_app(settings: ClusterSettings) -> "Celery":
    broker = settings.reachable_broker()
    from celery import Celery

    # Celery by itself takes any certificate for rediss://, and prefers CELERY_BROKER_URL and its like to an argument.
    app = Celery("legal_assets", broker=broker, set_as_current=False)
    app.backend_cls = "disabled"
    app.connection_for_read = partial(_connection_to, broker, app.connection_for_read)
    app.connection_for_write = partial(_connection_to, broker, app.connection_for_write)
    if broker.startswith("rediss://"):
        app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
    return app


def _connection_to(broker: str, connect: Callable[..., object], url: str | None = None, **options: object) -> object:
    return connect(broker, **options)


def send_requests(backend: Backend, requests: Mapping[str, Request]) -> dict[str, Response]:
    """To the workers if the home has a cluster.yaml, and else to the back end in this process."""
    home, settings = backend.home, cluster_settings(backend.home)
    if settings is None or backend.spec.backend in settings.local_backends:
        return ask_here(backend, requests)
    if backend.paid and backend.meter.budget.cap_usd is not None:
        raise ConfigError(
            f"Workers share no cap. Leave --max-cost out, or add {backend.spec.backend} to local_backends."
        )
    queue = Queue.GPU if backend.uses_gpu else Queue.CPU
    with celery_app(settings) as app:
        if not (workers := min(len(queue.workers(home).alive()), len(requests))):
            raise ConfigError(
                f"No worker serves the queue {queue}, which {backend.spec.name} needs. Start one with "
                f"'legal-assets worker --queue {queue}', or remove {home.root / FILE_NAME}."
            )
        with Handover.opened(backend, requests, workers) as handover:
            _keep_workers_busy(app, queue, handover, settings.wait_seconds)
            return handover.responses(requests)


def _keep_workers_busy(app: "Celery", queue: Queue, handover: Handover, wait_seconds: float) -> None:
    """Each worker is called when it appears, and all are called again when one dies, to take over its batch."""
    called: set[str] = set()
    deaths, answered, last_alive = 0, 0, time.monotonic()
    with progress(handover.spec.name, handover.size, "requests") as advance:
        while handover.needs_workers:
            alive = set(queue.workers(handover.home).alive())
            if dead := called - alive:
                time.sleep(_SECONDS_BETWEEN_LOOKS)  # The system frees a dead process's locks one after another.
            for _ in alive if dead else alive - called:
                app.send_task(ANSWER_BATCHES, [handover.name], queue=queue.name_at_broker(handover.home))
            called, deaths, last_alive = alive, deaths + len(dead), time.monotonic() if alive else last_alive
            if deaths > _MOST_DEATHS:
                raise LegalAssetsError(f"{deaths} workers died in this run. See their logs.")
            if not alive and time.monotonic() - last_alive > wait_seconds:
                raise LegalAssetsError("All workers have died. The next run resumes from their responses.")
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            now = sum(batch.responses.count() for batch in handover.batches)
            advance(now - answered)
            answered = now
