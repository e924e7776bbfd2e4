"""The frames that `sql` and a run give."""

import pytest

import legal_assets as la
from legal_assets.core.home import Home
from legal_assets.store.store import Store


@pytest.fixture
def home(tmp_path):
    Store(Home(tmp_path))
    (tmp_path / "ledger").mkdir(exist_ok=True)
    return tmp_path


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_join_that_repeats_a_column_gives_both_without_a_warning(home):
    joined = la.sql("FROM (SELECT 1 AS n) a, (SELECT 2 AS n) b", home=home)
    assert joined.to_dicts() == [{"n": 1, "n_1": 2}]


def test_a_type_that_polars_lacks_is_named(home):
    with pytest.raises(la.LegalAssetsError, match="INTERVAL"):
        la.sql("SELECT INTERVAL 1 DAY", home=home)


def test_a_run_keeps_its_frames_when_later_runs_have_replaced_its_catalog(study):
    runs = []
    for count in (1, 2, 3):
        study.write("legal_ptp", count)
        runs.append(study.run("baseline:majority"))
    assert [set(run.metrics["n"]) for run in runs] == [{1}, {2}, {3}]
    assert set(runs[0].leaderboard.filter(published=False)["model"]) == {"baseline:majority"}
