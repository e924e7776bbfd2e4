"""`forget` and `gc`."""

from collections.abc import Iterable
from datetime import timedelta

from legal_assets.api.arguments import HomeArgument, Location, texts
from legal_assets.api.session import Session
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.engine.selection import Scope
from legal_assets.store import locations
from legal_assets.store.garbage import Collected, collect
from legal_assets.store.reading import existing_store


def forget(paths: Location | Iterable[Location], *, home: HomeArgument = None) -> None:
    """Stop reading data that the home remembers. The files and the cached responses stay.

    Example:
        forget("old-questions/")
    """
    with Session(Home.locate(home)) as session:
        locations.forget(session.home, [locations.normalized(path) for path in texts("paths", paths)])
        session.prepare(Scope())


def gc(*, grace_hours: float = 24, dry_run: bool = False, home: HomeArgument = None) -> Collected:
    """Remove files that nothing has referred to for `grace_hours`. Results, their history and cached responses stay.

    Example:
        gc(grace_hours=1).bytes
    """
    if not 0 <= grace_hours <= 1e6:
        raise ConfigError(f"grace_hours must lie between 0 and a million, not {grace_hours}.")
    return collect(existing_store(Home.locate(home)), timedelta(hours=grace_hours), dry_run=dry_run)
