"""What a call reports when another one stores the same result before it ends."""

import pytest

import legal_assets as la
from legal_assets.engine import running


@pytest.fixture
def overtaken(study, server, monkeypatch):
    study.write("legal_ptp", 8)
    study.define(server, m=False)
    unscored_targets = running.unscored_targets

    def run(**options):
        return la.evaluate(study.data, "m", baselines=False, home=study.home.root, **options)

    def after_a_full_run(store, models):
        monkeypatch.setattr(running, "unscored_targets", unscored_targets)
        run()
        return unscored_targets(store, models)

    monkeypatch.setattr(running, "unscored_targets", after_a_full_run)
    return run


def test_a_limited_call_reports_its_own_scores_and_leaves_the_full_result(overtaken, study):
    run = overtaken(limit=5, fewshot=2)
    assert set(run.metrics["n"]) == {5}
    assert study.rows("SELECT requests FROM results") == [(8,)]


def test_a_full_call_says_that_the_scores_are_the_other_runs(overtaken):
    run = overtaken(fewshot=2)
    assert run.exit_status == 1 and any("another run with other options" in each.cause for each in run.problems)
