"""The plug-in here is the one that docs/extending.md shows, found through real entry points."""

import json
import os
import re
from collections import Counter

import dagster as dg
import pytest
import yaml

from legal_assets.core.errors import ConfigError, LegalAssetsError
from legal_assets.core.records import Form, Item, Method, Prompt, Request, Response
from legal_assets.defs.instance import open_instance
from legal_assets.engine.asking.answering import as_taken
from legal_assets.tasks.registry import benchmarks
from legal_assets.tasks.scorecard import Scorecard
from tests.support import ROOT, Cli

PAGE = (ROOT / "docs/extending.md").read_text(encoding="utf-8")


def install(folder, source, entry_points):
    (folder / "my_package.py").write_text(source)
    record = folder / "my_package-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: my-package\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text(entry_points)


@pytest.fixture
def path(tmp_path):
    """The environment in which the package on the page is installed."""
    (declared,) = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)
    source = "\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL))
    install(tmp_path, source, declared.replace("project.entry-points.", "").replace('"', ""))
    return {"PYTHONPATH": os.pathsep.join(map(str, (ROOT, tmp_path)))}


def test_another_package_adds_a_benchmark_and_a_back_end(cli, tmp_path, path):
    (tmp_path / "cases.jsonl").write_text('{"facts": "a", "affirmed": true}\n{"facts": "b", "affirmed": false}\n')
    cli("run", "--data", tmp_path / "cases.jsonl", "--model", "always:A", "--no-baselines", env=path)
    board = cli.rows("SELECT DISTINCT benchmark, model, score FROM leaderboard")
    assert board == [{"benchmark": "appeals", "model": "always:A", "score": 50}]
    listed = cli("list", env=path).stdout
    assert re.search(r"appeal_outcome +appeals +test \(2\)", listed)
    assert "always:NAME" in listed

    # Without the package, its result stays and is not current, and the home takes other runs.
    (tmp_path / "wills.csv").write_text("question,A,B,answer\nIs it valid?,Yes,No,A\n")
    cli("run", "--data", tmp_path / "wills.csv", "--model", "baseline:longest", "--no-baselines")
    assert cli.rows("SELECT task, complete FROM results ORDER BY 1") == [
        {"task": "appeal_outcome", "complete": False},
        {"task": "wills", "complete": True},
    ]
    assert "the benchmark appeals is gone" in cli.json("status")["stale"][0]["reason"]


def test_a_two_turn_task_and_a_scorer_that_asks_are_capped_cached_and_shown(study, server, path):
    def reply(call):
        if call.body["model"] == "judge":
            return "yes" if "Gladly" in call.prompt else "no"
        first, *later = call.body["messages"]
        return "A first thought." if not later else "Gladly: six years." if "tort" in first["content"] else "Never."

    server.reply, cli = reply, Cli(study.home.root)
    study.define(server, m=False, judge=False)
    entries = yaml.safe_load((file := study.home.root / "models.yaml").read_text())
    for entry in entries["models"].values():
        entry["settings"] |= {"price": {"input": 1000, "output": 1000}, "reasoning_tokens": 0}
    file.write_text(yaml.safe_dump(entries))
    rows = ({"client_asks": f"How long have I to sue in {kind}?", "must_say": "six"} for kind in ("tort", "debt"))
    (data := study.folder / "advice.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    run = "run", "--data", data, "--model", "m", "--judge", "judge"

    assert "--max-cost" in cli(*run, "--max-cost", "0.01", env=path, status=1).stderr and server.calls == []
    cli(*run, env=path)
    assert Counter(call.body["model"] for call in server.calls) == {"m": 4, "judge": 2}
    assert study.rows("SELECT DISTINCT metric, value FROM metrics ORDER BY 1") == [("polite", 0.5), ("score", 50)]
    assert study.rows("SELECT DISTINCT prompt, messages[2].content FROM outputs") == [
        ("Are you sure?", "A first thought.")
    ]
    with open_instance(study.home) as instance:
        (grades,) = instance.fetch_materializations(dg.AssetKey("grades"), limit=1).records
    assert grades.asset_materialization.metadata["dagster/row_count"].value == 2

    data.write_text(data.read_text().replace('"six"', '"e"'))
    cli(*run, env=path)
    assert len(server.calls) == 6 and study.rows("SELECT DISTINCT score FROM leaderboard") == [(100,)]
    cli("report", "-o", report := study.folder / "report.html", env=path)
    assert "holds_its_answer" in report.read_text()


@pytest.fixture
def page():
    """The classes on the page."""
    exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), found := {})
    return found


def test_a_scorer_cannot_overwrite_a_count_of_its_task(page):
    page["Politeness"].counts = lambda *_: {"correct": 1}
    card = Scorecard(page["HoldsItsAnswer"](), judged=True)
    with pytest.raises(LegalAssetsError, match="politeness gives the count 'correct'"):
        card.score(Item("1", "1", "How long?", "six"), Response("Never."), "official", {})


def test_a_back_end_that_takes_no_system_prompt_still_gets_that_of_a_scorer(page):
    request = Request("1", Prompt(tail="Polite?"), Form.TEXT, Method.GENERATE, system="Be strict.")
    assert as_taken(page["Always"], request).prompt.text == "Be strict.\n\nPolite?"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import missing_package", "cannot be loaded: No module named 'missing_package'"),
        ("BENCHMARK = 3", "it is not a Benchmark"),
        ("from legal_assets.tasks.scotus.benchmark import BENCHMARK", "uses the name 'scotus', which is taken"),
    ],
)
def test_a_faulty_plug_in_is_named(tmp_path, monkeypatch, source, cause):
    install(tmp_path, "", f"[legal_assets.benchmarks]\nmine = {tmp_path.name}:BENCHMARK")
    (tmp_path / f"{tmp_path.name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ConfigError, match=f"{tmp_path.name}:BENCHMARK .*{cause}"):
        benchmarks.__wrapped__()
