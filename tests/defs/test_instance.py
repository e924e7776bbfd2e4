import sqlite3
from contextlib import closing

import dagster as dg
import pytest
from dagster._core.storage.event_log import SqliteEventLogStorage

from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.defs import instance as instance_module
from legal_assets.defs.instance import QUIET_RUN, open_instance
from legal_assets.defs.internals import offer_download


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


def test_the_settings_of_release_6a989a3_let_the_ui_serve_the_report_and_keep_the_users_lines(tmp_path):
    home = Home(tmp_path)
    home.dagster.mkdir()
    (home.dagster / "dagster.yaml").write_bytes(b"# The user's line.\n" + instance_module._NO_LOGS)
    open_instance(home).dispose()
    (report := tmp_path / "report.html").write_text("invented")
    with dg.DagsterInstance.from_config(str(home.dagster)) as as_the_ui_opens_it:
        assert offer_download(as_the_ui_opens_it, report) == "/logs/report/html"
    assert (home.dagster / "dagster.yaml").read_text() == "# The user's line.\n"
