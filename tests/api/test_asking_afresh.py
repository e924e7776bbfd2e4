"""A system with no revision is asked afresh by each run, and no result mixes the replies of two runs."""

import json

import pytest

import legal_assets as la
from legal_assets.cluster.handover import Handover
from legal_assets.core.options import RunOptions
from legal_assets.engine.asking.answering import response_cache
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.asking.paying import attach_meter
from legal_assets.engine.call_checks import register_models
from legal_assets.models.meter import Budget
from legal_assets.models.registry import open_backend, resolve_model
from tests.defs.shown import Shown, write_table
from tests.mock_openai import writing

APP = """
import pathlib

def answer(prompt):
    here = pathlib.Path(__file__).parent
    with (here / "asked.txt").open("a") as log:
        log.write(".")
    return (here / "reply.txt").read_text()
"""


class Product:
    def __init__(self, study):
        self.study, self.name = study, f"python:{study.folder / 'app.py'}:answer"
        (study.folder / "app.py").write_text(APP)
        write_table(study, "leases", 3)
        self.says("A")

    def says(self, letter):
        (self.study.folder / "reply.txt").write_text(letter)
        (self.study.folder / "asked.txt").write_text("")

    @property
    def asked(self):
        return len((self.study.folder / "asked.txt").read_text())

    @property
    def outputs(self):
        return [output for (output,) in self.study.rows("SELECT output FROM outputs ORDER BY item_id")]

    def run(self, **options):
        return la.evaluate(self.study.data, self.name, baselines=False, home=self.study.home.root, **options)

    def run_until_scoring(self, monkeypatch):
        def interrupt(*_):
            raise KeyboardInterrupt

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr("legal_assets.engine.result_work.build_scores", interrupt)
            self.run()


@pytest.fixture
def product(study):
    return Product(study)


def test_each_run_asks_again_and_a_limited_one_shows_its_own_replies(product):
    product.run()
    product.says("B")
    assert product.run().computed == product.asked == 3 and product.outputs == ["B"] * 3
    assert la.status(home=product.study.home.root).stale == []
    product.says("C")
    assert set(product.run(limit=2).metrics.filter(metric="score")["value"]) == {0} and product.outputs == ["B"] * 3


def test_a_failure_under_a_cap_that_was_not_reached_keeps_no_reply(product):
    (product.study.folder / "app.py").write_text(
        APP.replace("    return", "    assert 'question 2' not in prompt\n    return")
    )
    product.run(max_cost=1)
    product.says("B")
    product.run(max_cost=1)
    assert product.asked == 3 and set(product.outputs) - {None, ""} == {"B"}


def test_a_worker_keeps_its_replies_where_the_interrupted_run_finds_them(product):
    home, requests = product.study.home, {"key": writing()}
    register_models(home, [spec := resolve_model(product.name, home)], RunOptions())
    asking = ModelPool(home).backend(spec.name, RunOptions())
    with Handover.opened(asking, requests, 1) as handover:
        handover.work_on(attach_meter(open_backend(handover.spec, home), Budget()))
    assert list(home.root.glob("responses/*")) == [response_cache(asking).folder]
    assert response_cache(asking).lookup(requests)["key"].output == "A"


def test_an_interrupted_run_goes_on_but_a_gate_starts_again(product, monkeypatch):
    product.run_until_scoring(monkeypatch)
    product.says("B")
    resumed = product.run()
    assert product.asked == 0 and any("interrupted" in each.cause for each in resumed.problems)
    product.run_until_scoring(monkeypatch)
    product.says("no letter")
    assert not la.gate(product.name, min=30, home=product.study.home.root) and product.asked == 3


def test_automation_asks_every_item_again_after_an_edit(product, monkeypatch):
    product.run()
    product.run_until_scoring(monkeypatch)
    product.says("B")
    write_table(product.study, "leases", 3, edition=1)
    shown = Shown(product.study)
    with shown.instance:
        monkeypatch.setattr("legal_assets.models.base.Backend.may_run_unattended", True)
        assert shown.launch("refresh_everything") == []
    assert product.asked == 3 and product.outputs == ["B"] * 3


def test_the_gate_asks_again_with_a_stored_prompt_that_has_no_placeholder(product, study):
    (prompt := study.folder / "prompt.txt").write_text("Answer as a careful lawyer.")
    product.run(prompt=prompt)
    product.says("B")
    assert la.gate(product.name, min=0, home=study.home.root).passed
    assert product.outputs == ["B"] * 3


def test_a_query_sees_an_edit_to_a_function_that_has_a_revision(product, study):
    entry = {"model": product.name, "settings": {"revision": 1}}
    (study.folder / "models.yaml").write_text(json.dumps({"models": {"product": entry}}))
    product.name = "product"
    product.run()
    (study.folder / "app.py").write_text(APP + "# An edit.\n")
    assert la.sql("SELECT stale_reason FROM results", home=study.home.root).rows() == [("the model changed",)]
