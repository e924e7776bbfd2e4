"""A bounded number of calls at a time."""

import heapq
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import TypeVar

Result = TypeVar("Result")

# After an error or Ctrl-C, replies that arrive this soon are still kept: they are paid for.
_GRACE_SECONDS = 1.0


class Schedule:
    """Hands out indices in order, passing over each one until the earlier one that it waits for has finished."""

    def __init__(self, order: Sequence[int], waits_for: Mapping[int, int]) -> None:
        self._changed = threading.Condition()
        self._places = {index: place for place, index in enumerate(order)}
        self._finished: set[int] = set()
        self.replan(waits_for)

    def __len__(self) -> int:
        return len(self._places)

    def replan(self, waits_for: Mapping[int, int]) -> None:
        with self._changed:
            self._ready: list[tuple[int, int]] = []
            self._waiting: dict[int, list[int]] = defaultdict(list)
            for index, place in self._places.items():
                if index in waits_for and waits_for[index] not in self._finished:
                    self._waiting[waits_for[index]].append(index)
                else:
                    self._ready.append((place, index))
            self._changed.notify_all()

    def take(self) -> int | None:
        """None once all have been handed out."""
        with self._changed:
            self._changed.wait_for(lambda: self._ready or not self._places)
            if not self._ready:
                return None
            _, index = heapq.heappop(self._ready)
            del self._places[index]
            if not self._places:
                self._changed.notify_all()
            return index

    def finish(self, index: int) -> None:
        with self._changed:
            self._finished.add(index)
            for follower in self._waiting.pop(index, ()):
                heapq.heappush(self._ready, (self._places[follower], follower))
                self._changed.notify()

    def cancel(self) -> None:
        with self._changed:
            self._places = {}
            self.replan({})


class Throttle:
    """A bound on the requests in flight, which falls when they crowd the server."""

    def __init__(self, limit: int) -> None:
        self._limit, self._inside = limit, 0
        self._changed = threading.Condition()

    @contextmanager
    def entered(self) -> Iterator[int]:
        """Yields the limit under which the request goes out."""
        with self._changed:
            self._changed.wait_for(lambda: self._inside < self._limit)
            self._inside += 1
            limit = self._limit
        try:
            yield limit
        finally:
            with self._changed:
                self._inside -= 1
                self._changed.notify()

    def lowered(self, failed_under: int) -> bool:
        """False if the request had the server to itself. Requests that failed together lower the limit once."""
        with self._changed:
            if failed_under == self._limit:
                self._limit = max(1, self._inside // 2)
        return failed_under > 1


def as_they_finish(
    call: Callable[[int], Result], order: Sequence[int] | Schedule, concurrency: int, stopped: threading.Event
) -> Iterator[tuple[int, Result]]:
    """Yield each index with its result. The first exception sets `stopped`, ends the work and is raised here.

    These are daemon threads and not an executor, whose exit would wait for every slow call after Ctrl-C.
    """
    schedule = order if isinstance(order, Schedule) else Schedule(order, {})
    # None says that a thread has ended.
    finished: SimpleQueue[tuple[int, Result] | BaseException | None] = SimpleQueue()

    def work() -> None:
        try:
            while (index := schedule.take()) is not None and not stopped.is_set():
                finished.put((index, call(index)))
                schedule.finish(index)
        except Exception as error:
            finished.put(error)
            stopped.set()
        finally:
            schedule.cancel()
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
