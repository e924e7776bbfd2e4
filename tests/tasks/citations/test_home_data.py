"""Which files feed a split, once `citations run` and `run --data` have both named some."""

from legal_assets.core.home import Home
from legal_assets.core.records import TaskSplit
from legal_assets.engine.stages.sources import observe_sources
from legal_assets.store import locations
from legal_assets.store.store import Store
from legal_assets.tasks.stored import stored_sources
from tests.tasks.citations.builders import write_dataset


def test_only_the_named_folder_is_read_until_another_is_named_or_it_is_forgotten(tmp_path):
    store = Store(home := Home(tmp_path / "home"))
    older, newer = (write_dataset(tmp_path / name) for name in ("older", "newer"))

    def feeding():
        store.commit(observe_sources(store).draft())
        return {(source.path.parent, fed.split) for source in stored_sources(store) for fed in source.feeds}

    locations.remember(home, [str(older)])
    assert feeding() == {(older, "validation")}
    locations.dedicate(home, TaskSplit("citations_de", "test"), sorted(newer.iterdir()))
    assert feeding() == {(older, "validation"), (newer, "test")}
    locations.dedicate(home, TaskSplit("citations_de", "validation"), sorted(newer.iterdir()))
    assert feeding() == {(newer, "validation"), (newer, "test")}
    locations.remember(home, [str(older)])
    assert feeding() == {(older, "validation"), (newer, "validation"), (newer, "test")}
    locations.forget(home, [str(newer)])
    assert feeding() == {(older, "validation")}
