"""Opening a home for a command that only reads."""

from legal_assets.api.arguments import HomeArgument
from legal_assets.core.home import Home
from legal_assets.store.reading import existing_store
from legal_assets.store.store import Store
from legal_assets.store.verdicts import watched_file_changed


def checked_store(home: HomeArgument) -> Store:
    """If an input was edited since the last command, the catalog first gets the planner's verdicts on that."""
    store = existing_store(Home.locate(home))
    if watched_file_changed(store.home):
        # Imported here, so that a query on an unchanged home starts quickly.
        from legal_assets.engine.verdicts import assess

        assess(store)
    return store
