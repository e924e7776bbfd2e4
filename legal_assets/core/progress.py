"""Progress bars with time left, on stderr."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# A log file gets a line now and then instead of a redrawn bar.
_SECONDS_BETWEEN_LOG_UPDATES = 15
_SECONDS_BETWEEN_REPORTS = 5

_listener: ContextVar[Callable[[str], object] | None] = ContextVar("listener", default=None)


@contextmanager
def progress(description: str, total: int | None, unit: str) -> Iterator[Callable[[int], object]]:
    """Yield a function that advances the bar by so many units."""
    from tqdm import tqdm

    interval = 0.2 if sys.stderr.isatty() else _SECONDS_BETWEEN_LOG_UPDATES
    with tqdm(desc=description, total=total, unit=f" {unit}", mininterval=interval, smoothing=0.05, delay=1) as bar:
        listener, told = _listener.get(), -math.inf

        def advance(units: int) -> None:
            nonlocal told
            bar.update(units)
            if listener and time.monotonic() - told >= _SECONDS_BETWEEN_REPORTS:
                told = time.monotonic()
                listener(tqdm.format_meter(**{**bar.format_dict, "ncols": 0}))

        yield advance


@contextmanager
def reporting_progress(listener: Callable[[str], object]) -> Iterator[None]:
    """Within this, each bar also gives the listener a line now and then, as for the log of a Dagster run."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
