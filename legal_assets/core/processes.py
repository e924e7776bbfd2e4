"""Work that keeps one core busy, on all of them."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, Generic, TypeVar

from legal_assets.core.collector import collect_less_often
from legal_assets.core.errors import LegalAssetsError

Input = TypeVar("Input")
Result = TypeVar("Result")

# More would wait for the one process that stores their results.
_MOST_PROCESSES = 8
_INPUTS_AHEAD_PER_PROCESS = 3
_in_this_process: list[Callable[[Any], Any]] = []


def usable_cores() -> int:
    if multiprocessing.current_process().daemon:  # Such as a Celery worker, which may not start processes.
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_PROCESSES)


class Processes(Generic[Input, Result]):
    """Each process calls `setup` once, and then applies the function that it returns. `setup` must be picklable."""

    def __init__(self, name: str, count: int, setup: Callable[[], Callable[[Input], Result]]) -> None:
        self._name, self._ahead = name, count * _INPUTS_AHEAD_PER_PROCESS
        # A fork would inherit the locks of Dagster's and Arrow's threads.
        self._pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start, (setup,))

    def map(self, inputs: Iterable[Input]) -> Iterator[Result]:
        """The results in order. Inputs are read only a little ahead, which bounds the memory."""
        waiting: deque[Future[Result]] = deque()
        try:
            for each in inputs:
                waiting.append(self._pool.submit(_apply, each))
                if len(waiting) > self._ahead:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        except BrokenProcessPool as error:
            raise LegalAssetsError(f"A process of {self._name} died. The answers so far are kept.") from error

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def _start(setup: Callable[[], Callable[[Any], Any]]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    collect_less_often()
    _in_this_process.append(setup())


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _apply(each: Any) -> Any:
    return _in_this_process[0](each)
