"""Python's cycle collector, tuned for a process that imports much and reads many records."""

import atexit
import gc

_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def collect_less_often() -> None:
    """For a process's entry point. At the default of 700, imports alone set off many collections in vain."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    # The last collection would walk every module only to free what the system takes back anyway.
    atexit.register(gc.freeze)
