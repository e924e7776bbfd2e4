import os
import resource
import shutil
import subprocess
import sys

import duckdb
import pyarrow as pa
import pytest

from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.core.records import Response
from legal_assets.store.format import FORMAT_VERSION
from legal_assets.store.partitions import Draft, Key
from legal_assets.store.reading import existing_store, query
from legal_assets.store.response_cache import ResponseCache
from legal_assets.store.schema import build_table
from legal_assets.store.store import Store

ANALYST = """
import duckdb, sys
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "True")
if sys.argv[2] == "False":
    connection.execute("CREATE TABLE mine AS SELECT 1")
for _ in sys.stdin:
    print(connection.execute("SELECT count(*) FROM turns").fetchone()[0], flush=True)
"""


def store_turns(store, count):
    store.commit(Draft("dialogues", Key(), str(count), {"turns": build_table("turns", [{"text": "§ 盗"}] * count)}))


def count(home, table="turns"):
    return query(home, f"SELECT count(*) AS n FROM {table}")[0]["n"]


@pytest.fixture
def store(tmp_path):
    return Store(Home(tmp_path / "it's [a] home=*"))


@pytest.mark.parametrize("read_only", [True, False])
def test_an_open_connection_blocks_nothing_and_keeps_a_whole_state(store, read_only):
    store_turns(store, 1)
    store.publish()
    command = [sys.executable, "-c", ANALYST, store.home.database, str(read_only)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as analyst:

        def analysts_count():
            print(file=analyst.stdin, flush=True)
            return int(analyst.stdout.readline())

        assert analysts_count() == count(store.home) == 1
        theirs = store.home.database.resolve()
        for turns in (2, 3):
            store_turns(store, turns)
            store.publish()
        assert (analysts_count(), count(store.home), theirs.exists()) == (1, 3, True)
        analyst.kill()
    store_turns(store, 4)
    store.publish()
    assert theirs.exists() != read_only


def test_a_home_keeps_two_small_catalogs_and_those_that_are_open(store):
    store.publish()
    with duckdb.connect(store.home.database, read_only=True) as analyst:
        for turns in (1, 2, 3):
            store_turns(store, turns)
            store.publish()
        assert analyst.execute("FROM turns").fetchall() == []
        assert len(list(store.home.root.glob("catalogs/*"))) == 3
    store_turns(store, 4)
    store.publish()
    sizes = [path.stat().st_size for path in store.home.root.glob("catalogs/*/*.duckdb")]
    assert len(sizes) == 2 and max(sizes) < 1_500_000


def test_outputs_are_published_only_with_their_metrics(store):
    key = Key("task", "split", "../model")
    outputs = store.commit(Draft("outputs", key, "a", {"outputs": build_table("outputs", [{"output": "A"}])}))
    store.publish()
    assert count(store.home, "outputs") == 0
    store.commit(Draft("metrics", key, "b", {}, pinned=outputs.files))
    store.publish()
    assert count(store.home, "outputs") == 1


def test_reading_rebuilds_the_catalog_after_a_kill_or_a_move(store, tmp_path):
    store.publish()
    store_turns(store, 3)
    assert count(existing_store(store.home).home) == 3
    moved = Home(shutil.move(store.home.root, tmp_path / "moved"))
    assert count(existing_store(moved).home) == 3


def test_the_format_is_recorded_and_a_newer_one_refused(store):
    store.publish()
    assert query(store.home, "FROM store") == [{"format_version": FORMAT_VERSION}]
    (store.home.root / "format.json").write_text('{"format_version": 99}')
    with pytest.raises(ConfigError, match="format 99"):
        Store(store.home)


def test_a_response_is_readable_at_once_and_a_torn_one_is_a_miss(store):
    cache = ResponseCache(store.home, "model")
    with cache.writer() as remember:
        remember("one", Response("甲\n", detail={"logprobs": {"A": -1.5}}))
        assert cache.lookup(["one"]) == {"one": Response("甲\n", detail={"logprobs": {"A": -1.5}})}
        remember("two", Response("B"))
    (log,) = store.home.root.rglob("*.log")
    log.write_bytes(log.read_bytes()[:-9])
    assert list(cache.lookup(["one", "two"])) == ["one"]


@pytest.mark.parametrize("symlinks", [True, False])
def test_a_copy_is_a_home_of_its_own(store, tmp_path, symlinks):
    store_turns(store, 3)
    store.publish()
    copy = Home(shutil.copytree(store.home.root, tmp_path / "copy", symlinks=symlinks))
    shutil.rmtree(store.home.root)
    assert count(existing_store(copy).home) == 3


def test_a_catalog_that_cannot_be_written_leaves_the_last_one(store, capsys):
    store_turns(store, 1)
    store.publish()
    store_turns(store, 2)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        existing_store(store.home)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "as they were last published" in capsys.readouterr().err
    assert count(store.home) == 1 and len(list(store.home.root.glob("catalogs/*"))) == 1
    assert count(existing_store(store.home).home) == 2


def test_files_from_before_a_column_was_added_are_read_with_newer_ones(store):
    for part, table in (("old", pa.table({"text": ["old"]})), ("new", build_table("turns", [{"role": "justice"}]))):
        store.commit(Draft("dialogues", Key(part=part), part, {"turns": table}))
    store.publish()
    assert query(store.home, "SELECT text, role FROM turns ORDER BY text") == [
        {"text": "old", "role": None},
        {"text": None, "role": "justice"},
    ]


def test_the_history_can_be_read_from_an_analysts_own_database(store):
    store.commit(Draft("metrics", Key(), "a", {"outputs": build_table("outputs", [{"output": "A"}])}))
    store.publish()
    path = str(store.home.database).replace("'", "''")
    with duckdb.connect() as own:
        own.execute(f"ATTACH '{path}' AS theirs (READ_ONLY)")
        assert own.execute("SELECT output FROM theirs.outputs_history").fetchall() == [("A",)]


def test_rows_taken_from_the_last_catalogs_bundle_are_those_of_the_files(study, monkeypatch):
    monkeypatch.setattr("legal_assets.store.catalog._FILES_WORTH_A_BUNDLE", 2)
    study.write("legal_ctp", 3)
    for count in (3, 4):
        study.write("legal_ptp", count)
        study.run("baseline:random", "baseline:majority")
    queries = [f"FROM {name} ORDER BY ALL" for name in ("metrics", "results", "lineage", "datasets")]
    bundled = [study.rows(sql) for sql in queries]
    assert any(study.home.database.resolve().parent.glob("lineage-*.parquet"))
    study.home.database.unlink()
    monkeypatch.setattr("legal_assets.store.catalog._FILES_WORTH_A_BUNDLE", 100)
    Store(study.home).publish()
    assert [study.rows(sql) for sql in queries] == bundled and len(bundled[1]) == 4


@pytest.mark.parametrize("has_hash", [True, False])
def test_a_whole_file_is_read_once_and_again_when_it_is_overwritten(store, monkeypatch, has_hash):
    monkeypatch.setattr("legal_assets.store.damage._SECONDS_TO_REACH_THE_DISK", -1)
    if not has_hash:
        monkeypatch.setattr("legal_assets.store.store.name_for", lambda _, start: f"{start}-0.parquet")
    store_turns(store, 50)
    store.publish()
    with monkeypatch.context() as patched:
        patched.setattr("legal_assets.store.damage._is_whole", lambda *_: False)
        assert Store(store.home).damage() == []
    (path,) = store.home.root.glob("data/turns/*")
    content, before = path.read_bytes(), path.stat()
    path.write_bytes(content[:4] + bytes(200) + content[204:])
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert [problem.path for problem in Store(store.home).damage()] == [str(path)]
