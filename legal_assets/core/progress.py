"""Progress bars with time left, on stderr."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

# A log file gets a line now and then instead of a redrawn bar.
_SECONDS_BETWEEN_LOG_UPDATES = 15


@contextmanager
def progress(description: str, total: int | None, unit: str) -> Iterator[Callable[[int], object]]:
    """Yield a function that advances the bar by so many units."""
    interval = 0.2 if sys.stderr.isatty() else _SECONDS_BETWEEN_LOG_UPDATES
    with tqdm(desc=description, total=total, unit=f" {unit}", mininterval=interval, smoothing=0.05, delay=1) as bar:
        yield bar.update
