"""Homes with an odd path, a damaged file or no write permission."""

import errno
import json
import shutil

import pytest

import legal_assets as la
from legal_assets.core.home import Home
from legal_assets.store.store import Store
from tests.forked import Forked
from tests.study import Study
from tests.support import Cli


@pytest.fixture
def filled(study, server):
    study.write("legal_ptp", 4)
    study.define(server, m=False)
    study.run("m")
    server.calls.clear()
    return study


def test_a_home_with_odd_characters_in_its_path_works_and_writes_nothing_beside_it(tmp_path, server, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    study = Study(tmp_path / "outer" / 'what? #1 a%20b *[x] it\'s "so"')
    study.write("legal_ptp", 3)
    study.define(server, m=False)
    assert study.run("m").computed == 3 and study.run("m").computed == 0
    assert study.rows("SELECT count(*) FROM outputs") == study.rows("SELECT count(*) FROM spend") == [(3,)]
    assert la.export("duckdb", study.folder / "copy.duckdb", home=study.home.root).path.is_file()
    assert list(study.folder.parent.iterdir()) == [study.folder]
    assert (study.home.root / "dagster" / "history" / "runs.db").is_file()


@pytest.mark.parametrize(
    ("table", "keep"), [("outputs", "zeroed"), ("scores", None), ("metrics", 0), ("items", 0.9), ("source_files", None)]
)
def test_a_damaged_file_is_named_and_made_again_at_no_cost(filled, server, table, keep):
    before, (path,) = filled.results(), (filled.home.root / "data" / table).iterdir()
    content = path.read_bytes()
    if keep == "zeroed":
        path.write_bytes(content[:40] + bytes(20) + content[60:])
    else:
        path.unlink() if keep is None else path.write_bytes(content[: int(keep * len(content))])
    cli = Cli(filled.home.root)
    shown = cli("status", "--json")
    assert path.name in shown.stderr
    assert table == "source_files" or path.name in json.loads(shown.stdout)["stale"][0]["reason"]
    assert path.name in cli("sql", "FROM outputs_history").stderr
    assert any(each.path == str(path) and "made again" in each.cause for each in filled.run("m").problems)
    assert server.calls == [] and filled.results() == before and la.status(home=filled.home.root).stale == []


@pytest.mark.parametrize("keep", [None, 20_000])
def test_a_damaged_catalog_is_named_and_built_again(filled, capsys, keep):
    before, catalog = filled.results(), filled.home.database.resolve()
    catalog.unlink() if keep is None else catalog.write_bytes(catalog.read_bytes()[:keep])
    assert la.sql("FROM results", home=filled.home.root).height == 1 and filled.results() == before
    assert "results.duckdb was missing or cut short" in capsys.readouterr().err


def test_a_read_only_copy_can_be_queried_compared_exported_and_reported(filled, tmp_path, monkeypatch):
    filled.run("baseline:random")
    copy = shutil.copytree(filled.home.root, tmp_path / "copy", symlinks=True)
    shutil.rmtree(filled.home.root)
    before = sorted(copy.rglob("*"))

    def refuse(*_, **__):  # Tests may run as root, whom no file mode stops.
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Home, "lock", refuse)
    assert la.sql("FROM outputs", home=copy).height == 8
    assert la.compare("m", "baseline:random", home=copy).tasks[0].n == 4
    assert (la.export("csv", tmp_path / "tables", home=copy).path / "outputs.csv").is_file()
    assert "baseline:random" in la.report(tmp_path / "report.html", home=copy).path.read_text()
    assert la.status(home=copy).current == 2 and sorted(copy.rglob("*")) == before


def test_the_counts_of_two_runs_of_the_same_work_add_up(study, server):
    study.write("legal_ptp", 10)
    study.define(server, m=False)
    server.latency = 0.2
    runs = [Forked(study, "--model", "m", "--json") for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    counts = [json.JSONDecoder().raw_decode(run.log[run.log.index("{\n") :])[0]["computed"] for run in runs]
    assert sum(counts) == len(server.calls) == 10 and len(study.rows("FROM result_history")) == 1


@pytest.mark.parametrize("registry", ["benchmarks", "backends"])
def test_a_result_whose_plug_in_is_gone_is_orphaned_and_stays(filled, server, monkeypatch, registry):
    from legal_assets.defs.instance import open_instance
    from legal_assets.defs.triggers import decide
    from legal_assets.models.registry import backends
    from legal_assets.tasks.registry import benchmarks

    (filled.home.root / "models.yaml").unlink()
    with monkeypatch.context() as patch:
        patch.delitem(*{"benchmarks": (benchmarks(), "laiw"), "backends": (backends(), "openai")}[registry])
        status = la.status(home=filled.home.root)
        assert [key.model for key in status.orphaned] == ["m"] and status.current == 0
        with open_instance(filled.home) as instance:
            decide(instance, Store(filled.home))
        la.evaluate(home=filled.home.root)
    assert filled.rows("SELECT requests FROM results WHERE model = 'm'") == [(4,)]
    assert la.status(home=filled.home.root).orphaned == []
