"""An extractor that keeps one core busy, on all of them."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.home import Home
from legal_assets.core.records import Request, Response
from legal_assets.models.base import ModelSpec
from legal_assets.models.extractors.base import Extractor

# More would wait for the one process that stores their answers.
_MOST_WORKERS = 8
_REQUESTS_PER_CHUNK = 4
_in_this_worker: list[Extractor] = []


def usable_cores() -> int:
    if multiprocessing.current_process().daemon:  # Such as a Celery worker, which may not start processes.
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


class Workers:
    def __init__(self, extractor: Extractor, count: int) -> None:
        self._name = extractor.spec.name
        # A fork would inherit the locks of Dagster's and Arrow's threads.
        context = multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(count, context, _start, (type(extractor), extractor.spec, extractor.home))

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        try:
            yield from enumerate(self._pool.map(_respond, requests, chunksize=_REQUESTS_PER_CHUNK))
        except BrokenProcessPool as error:
            raise LegalAssetsError(f"A process of {self._name} died. The answers so far are kept.") from error

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def _start(kind: type[Extractor], spec: ModelSpec, home: Home) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _in_this_worker.append(kind(spec, home))
    _in_this_worker[0].load()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _respond(request: Request) -> Response:
    return _in_this_worker[0].respond(request)
