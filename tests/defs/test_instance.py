import sqlite3
from contextlib import closing

import dagster as dg
import pytest
from dagster._core.storage.event_log import SqliteEventLogStorage

from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.defs.instance import QUIET_RUN, open_instance
from legal_assets.defs.internals import unlink_events
from legal_assets.store import migrations


@dg.job
def idle():
    pass


def layout(path):
    with closing(sqlite3.connect(path)) as shard:
        queries = (
            "SELECT sql FROM sqlite_master ORDER BY name",
            "SELECT * FROM alembic_version",
            "PRAGMA journal_mode",
        )
        return [shard.execute(query).fetchall() for query in queries]


def test_a_runs_event_file_is_the_one_that_dagster_would_make(tmp_path):
    with open_instance(Home(tmp_path / "home")) as instance:
        run_id = idle.execute_in_process(QUIET_RUN, instance).run_id
        ours = instance.event_log_storage.path_for_shard(run_id)
    stock = SqliteEventLogStorage(str(tmp_path / "stock"))
    stock.get_logs_for_run(run_id)
    assert layout(ours) == layout(stock.path_for_shard(run_id))


@pytest.mark.parametrize(
    ("address", "cause"),
    [("postgresql://127.0.0.1:1/none", r"postgresql\+psycopg2"), ("{env: INVENTED_ADDRESS}", "INVENTED_ADDRESS")],
)
def test_a_database_address_that_cannot_be_used_is_explained(tmp_path, address, cause):
    home = Home(tmp_path)
    home.dagster.mkdir()
    (home.dagster / "dagster.yaml").write_text(f"storage:\n  postgres:\n    postgres_url: {address}\n")
    with pytest.raises(ConfigError, match=cause):
        open_instance(home)


def test_the_settings_of_release_6a989a3_let_the_ui_serve_files_and_keep_the_users_lines(tmp_path):
    home = Home(tmp_path)
    home.dagster.mkdir()
    (home.dagster / "dagster.yaml").write_bytes(b"# The user's line.\n" + migrations._NO_LOGS)
    migrations.MIGRATIONS[1](home)
    assert (home.dagster / "dagster.yaml").read_text() == "# The user's line.\n"


def test_dagster_has_no_public_way_to_take_back_a_partition_and_ours_works(tmp_path):
    """If either half fails after an upgrade of Dagster, `unlink_events` must change or can go."""
    asset, partitions = dg.AssetKey("invented"), dg.StaticPartitionsDefinition(["old", "kept"])
    with open_instance(Home(tmp_path)) as instance:

        def green():
            found = instance.get_status_by_partition(asset, ["old", "kept"], partitions)
            return {key for key, status in found.items() if status is dg.AssetPartitionStatus.MATERIALIZED}

        for key in ("old", "kept"):
            instance.report_runless_asset_event(dg.AssetMaterialization(asset, partition=key))
        with pytest.raises(NotImplementedError):
            instance.wipe_asset_partitions(asset, ["old"])
        assert green() == {"old", "kept"}

        unlink_events(instance, asset, ["old"], [])
        assert green() == {"kept"}
        assert not instance.fetch_materializations(dg.AssetRecordsFilter(asset, ["old"]), 9).records
        assert [each.partition_key for each in instance.fetch_materializations(asset, 9).records] == ["kept", "old"]
