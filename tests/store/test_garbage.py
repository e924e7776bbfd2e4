import os
import time
from datetime import timedelta

import duckdb
import pytest

from legal_assets.core.home import Home
from legal_assets.store.garbage import RUNS, collect
from legal_assets.store.partitions import Draft, Key
from legal_assets.store.presence import Presence
from legal_assets.store.reading import query
from legal_assets.store.schema import build_table
from legal_assets.store.store import Store
from tests.support import Cli

NOW = timedelta(0)


@pytest.fixture
def store(tmp_path):
    return Store(Home(tmp_path))


def put(store, text, asset="dialogues", table="turns", column="text"):
    store.commit(Draft(asset, Key(), text, {table: build_table(table, [{column: text}])}))
    store.publish()


def age_everything(store):
    for path in store.home.root.rglob("*"):
        os.utime(path, (time.time() - 10**6,) * 2)


def count(store, pattern):
    return len(list(store.home.root.glob(pattern)))


def test_the_grace_period_starts_when_a_file_is_replaced(store):
    put(store, "old")
    age_everything(store)
    with duckdb.connect(store.home.database, read_only=True) as analyst:
        put(store, "new")
        assert collect(store).files == 0
        assert analyst.execute("SELECT text FROM turns").fetchall() == [("old",)]
    age_everything(store)
    cli = Cli(store.home.root)
    foreseen = cli.json("gc", "--dry-run")
    assert count(store, "data/*/*") == 2
    assert collect(store).bytes == foreseen["bytes"] > 0
    assert count(store, "data/*/*") == count(store, "catalogs/*") == 1
    assert query(store.home, "SELECT text FROM turns") == [{"text": "new"}]


def test_the_history_stays(store):
    for text in ("old", "new"):
        put(store, text, "metrics", "outputs", "output")
    collect(store, NOW)
    assert query(store.home, "SELECT output, is_current FROM outputs_history ORDER BY created_at") == [
        {"output": "old", "is_current": False},
        {"output": "new", "is_current": True},
    ]


def test_what_a_live_run_may_need_stays(store):
    put(store, "old")
    with Presence(store.home, RUNS).holding("run"):
        put(store, "new")
        unfinished = store.home.root / "data" / "turns" / ".half-written.tmp"
        unfinished.touch()
        collect(store, NOW)
        assert count(store, "data/*/*") == 3
    collect(store, NOW)
    assert count(store, "data/*/*") == 1


def test_a_catalog_with_an_analysts_table_stays_readable(store):
    put(store, "old")
    theirs = store.home.database.resolve()
    with duckdb.connect(store.home.database) as analyst:
        analyst.execute("CREATE VIEW mine AS SELECT text FROM turns")
    put(store, "new")
    assert collect(store, NOW).kept_catalogs == [theirs]
    with duckdb.connect(theirs) as analyst:
        assert analyst.execute("FROM mine").fetchall() == [("old",)]
