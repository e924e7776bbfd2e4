"""The plug-in here is the one that docs/extending.md shows, found through real entry points."""

import os
import re

import pytest

from legal_assets.core.errors import ConfigError
from legal_assets.tasks.registry import benchmarks
from tests.support import ROOT

PAGE = (ROOT / "docs/extending.md").read_text(encoding="utf-8")


def install(folder, source, entry_points):
    (folder / "my_package.py").write_text(source)
    record = folder / "my_package-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: my-package\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text(entry_points)


def test_another_package_adds_a_benchmark_and_a_back_end(cli, tmp_path):
    (declared,) = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)
    source = "\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL))
    install(tmp_path, source, declared.replace("project.entry-points.", "").replace('"', ""))
    (tmp_path / "cases.jsonl").write_text('{"facts": "a", "affirmed": true}\n{"facts": "b", "affirmed": false}\n')
    path = {"PYTHONPATH": os.pathsep.join(map(str, (ROOT, tmp_path)))}
    cli("run", "--data", tmp_path / "cases.jsonl", "--model", "always:A", "--no-baselines", env=path)
    board = cli.rows("SELECT DISTINCT benchmark, model, score FROM leaderboard")
    assert board == [{"benchmark": "appeals", "model": "always:A", "score": 50}]
    listed = cli("list", env=path).stdout
    assert re.search(r"appeal_outcome +appeals +test \(2\)", listed)
    assert "always:NAME" in listed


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
