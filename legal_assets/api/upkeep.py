"""`forget` and `gc`."""

import sys
from collections.abc import Callable, Iterable
from datetime import timedelta

from legal_assets.api.arguments import HomeArgument, Location, texts
from legal_assets.api.session import Session
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.engine.erasing import Eraser, Erasure
from legal_assets.engine.selection import Scope
from legal_assets.store import locations
from legal_assets.store.garbage import Collected, collect
from legal_assets.store.reading import existing_store
from legal_assets.store.store import Store


def forget(
    paths: Location | Iterable[Location],
    *,
    erase: bool = False,
    confirm: Callable[[Erasure], bool] | None = None,
    home: HomeArgument = None,
) -> Erasure | None:
    """Stop reading a file or folder. The user's own files always stay.

    Args:
        erase: Also delete all that the home holds of it: text, results, cached replies and reviews. What that is goes
            to stderr first, and is returned. If the call is killed, the same call finishes it.
        confirm: Gets what would be erased. If it returns False, nothing is changed.

    Example:
        forget("clients/acme/", erase=True).reviews
    """
    given, where = [locations.normalized(path) for path in texts("paths", paths)], Home.locate(home)
    if not erase:
        with Session(where) as session:
            locations.forget(where, given)
            session.prepare(Scope())
        return None
    existing_store(where)
    with where.lock("erasing"):
        eraser = Eraser(Store(where), given)
        print((erasure := eraser.foresee()).describe(), file=sys.stderr)
        if confirm is None or confirm(erasure):
            from legal_assets.defs.erasing import erase_dagster_records  # Dagster is slow to import.

            eraser.erase()
            erase_dagster_records(Store(where))
            eraser.finish()
    return erasure


def gc(*, grace_hours: float = 24, dry_run: bool = False, home: HomeArgument = None) -> Collected:
    """Remove files that nothing has referred to for `grace_hours`. Results, their history and cached responses stay.

    Example:
        gc(grace_hours=1).bytes
    """
    if not 0 <= grace_hours <= 1e6:
        raise ConfigError(f"grace_hours must lie between 0 and a million, not {grace_hours}.")
    return collect(existing_store(Home.locate(home)), timedelta(hours=grace_hours), dry_run=dry_run)
