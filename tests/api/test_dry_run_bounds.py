"""The two upper bounds of a dry run."""

import json

import pytest

from legal_assets.cli._dry_run import print_dry_run
from tests.analysis.invented import reply, run, serve, write_task
from tests.mock_openai import MockOpenAI

DOLLARS_A_TOKEN = 0.001


def test_a_dry_run_also_bounds_a_model_that_does_not_reason(tmp_path, capsys):
    home, task = tmp_path / "home", write_task(tmp_path / "leases.csv", 12)

    def dry_run(**settings):
        with MockOpenAI(reply) as server:
            serve(home, server, "right90", price={"input": 0, "output": DOLLARS_A_TOKEN * 1e6}, **settings)
        found = run(home, [task], "right90", max_tokens=100, dry_run=True)
        capsys.readouterr()
        print_dry_run(found, as_json=True)
        shown = json.loads(capsys.readouterr().out)
        print_dry_run(found, as_json=False)
        costs = shown["max_cost_usd"], shown["max_cost_without_reasoning_usd"]
        return [cost / DOLLARS_A_TOKEN for cost in costs], capsys.readouterr().out

    tokens, text = dry_run()
    # Up to three replies that were cut off are asked again, to learn whether they were reasoning.
    assert tokens == pytest.approx([12 * (3 * 100 + 2048 + 16384), 12 * 100 + 3 * (100 + 2048)])
    assert "right90 costs at most 7.6440 USD" in text and "reasoning_tokens: 0" in text

    tokens, text = dry_run(reasoning_tokens=0)
    assert tokens == pytest.approx([12 * 100] * 2) and "reason" not in text
