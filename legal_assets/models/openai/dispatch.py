"""A bounded number of calls at a time."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from queue import Empty, SimpleQueue
from typing import TypeVar

Result = TypeVar("Result")

# After an error or Ctrl-C, replies that arrive this soon are still kept: they are paid for.
_GRACE_SECONDS = 1.0


def as_they_finish(
    call: Callable[[int], Result], order: Sequence[int], concurrency: int, stopped: threading.Event
) -> Iterator[tuple[int, Result]]:
    """Yield each index with its result. The first exception sets `stopped`, ends the work and is raised here.

    These are daemon threads and not an executor, whose exit would wait for every slow call after Ctrl-C.
    """
    waiting = deque(order)
    # None says that a thread has ended.
    finished: SimpleQueue[tuple[int, Result] | BaseException | None] = SimpleQueue()

    def work() -> None:
        try:
            while not stopped.is_set():
                try:
                    index = waiting.popleft()
                except IndexError:
                    break
                finished.put((index, call(index)))
        except Exception as error:
            finished.put(error)
            stopped.set()
        finally:
            finished.put(None)

    running = min(concurrency, len(order))
    failure: BaseException | None = None
    deadline = 0.0
    try:
        for _ in range(running):
            threading.Thread(target=work, daemon=True).start()
        while running:
            try:
                outcome = finished.get(timeout=max(0.0, deadline - time.monotonic()) if failure else None)
            except Empty:
                break
            except BaseException as interruption:  # Dagster turns Ctrl-C into an exception of its own.
                outcome = interruption
            if outcome is None:
                running -= 1
            elif not isinstance(outcome, BaseException):
                yield outcome
            elif failure is None:
                stopped.set()
                failure, deadline = outcome, time.monotonic() + _GRACE_SECONDS
    finally:
        stopped.set()
    if failure:
        raise failure
