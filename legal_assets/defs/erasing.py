"""Emptying Dagster's records. Any event, tick or log may quote a file, and none says which."""

import shutil
import sqlite3
import time
from contextlib import closing

from legal_assets.core.errors import LegalAssetsError
from legal_assets.defs.instance import open_instance
from legal_assets.defs.reconciling import reconcile
from legal_assets.store.store import Store

_SECONDS_TO_WAIT = 60
# Dagster's folders with SQLite files. The others hold logs.
_DATABASES = ("history", "schedules")


def erase_dagster_records(store: Store) -> None:
    """The sensors stay as they are, and the assets are shown again as the store has them."""
    folder = store.home.dagster
    with open_instance(store.home) as instance:
        # Wiping takes a pool's slots and leaves its limit, after which no step of that pool could ever start.
        log = instance.event_log_storage
        pools = log.get_pool_limits()
        for pool in pools:
            log.delete_concurrency_limit(pool.name)
        # Events outside any run lie in a file named ".db", which wiping passes over.
        log.delete_events(run_id="")
        instance.wipe()
        for pool in pools:
            if not pool.from_default:
                log.set_concurrency_slots(pool.name, pool.limit)
        for state in instance.all_instigator_state():
            instance.purge_ticks(state.instigator_origin_id, state.selector_id, time.time())
    for path in folder.iterdir():
        if path.is_dir() and path.name not in _DATABASES:
            shutil.rmtree(path)
    for database in folder.rglob("*.db"):
        # Deleted rows stay in a file's free pages and in its write-ahead log.
        with closing(sqlite3.connect(database, _SECONDS_TO_WAIT)) as connection:
            connection.execute("VACUUM")
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise LegalAssetsError(f"Another program is reading {database}. Stop the UI, and erase again.")
    with open_instance(store.home) as instance:
        reconcile(instance, store)
