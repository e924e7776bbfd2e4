"""Opening a home for a command that only reads."""

from pathlib import Path

from legal_assets.api.arguments import HomeArgument
from legal_assets.core.home import Home
from legal_assets.store.reading import existing_store
from legal_assets.store.store import Store
from legal_assets.store.verdicts import verdicts_predate_this_release, watched_file_changed


def checked_store(home: HomeArgument, *, names_a_leader: bool = False) -> Store:
    """If an input was edited since the last command, the catalog first gets the planner's verdicts on that.

    An upgrade alone leaves the tables as they were stored, unless the caller `names_a_leader` from them.
    """
    store = existing_store(Home.locate(home))
    is_upgraded = names_a_leader and verdicts_predate_this_release(store.home)
    if watched_file_changed(store.home) or (is_upgraded and _has_its_files(store)):
        # Imported here, so that a query on an unchanged home starts quickly.
        from legal_assets.engine.verdicts import assess

        assess(store)
    return store


def _has_its_files(store: Store) -> bool:
    """False for a home that was copied to another machine."""
    files = [file["path"] for result in store.all("metrics") for file in result.dataset.input_files]
    return bool(files) and all(Path(file).exists() for file in files)
