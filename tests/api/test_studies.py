"""Variants with a system prompt, another wording or samples, and the study files that name them."""

import json
import zlib

import pytest
import yaml

import legal_assets as la
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Item
from legal_assets.tasks.registry import benchmark_named
from tests.support import SMALL_MODEL, Cli

STUDY = """
data: [leases.csv]
models: [{model}, baseline:longest]
variants:
  plain: {{}}
  counsel: {{system: You are a barrister.}}
  five: {{fewshot: 5}}
  sampled: {{samples: 5, temperature: 0.7}}
"""


@pytest.fixture
def leases(study, server):
    study.data.mkdir()
    rows = (
        f"Invented lease question {number}?,The tenant,The landlord or agent,{'AB'[number % 2]}\n"
        for number in range(6)
    )
    (study.data / "leases.csv").write_text("question,A,B,answer\n" + "".join(rows))
    study.define(server, m=False)
    server.reply = lambda call: "AB"[zlib.crc32(f"{call.prompt}{call.body.get('seed')}".encode()) % 2]
    return study.data / "leases.csv"


@pytest.fixture
def run(study, leases):
    return lambda **more: la.evaluate(leases, "m", home=study.home.root, baselines=False, **more)


def test_a_study_on_a_real_model_has_a_row_for_each_variant_and_asks_once(study, leases):
    (study.data / "study.yaml").write_text(STUDY.format(model=f"hf:{SMALL_MODEL}"))
    cli, call = Cli(study.home.root), ("run", "--study", study.data / "study.yaml", "--no-baselines")
    printed = cli(*call).stdout
    variants = ["counsel", "five", "plain", "sampled"]
    assert all(f"hf:{SMALL_MODEL}+{name}" in printed for name in variants) and "majority vote" in printed
    board = "SELECT variant FROM leaderboard WHERE base_model = ? AND protocol = 'official' AND complete ORDER BY 1"
    assert study.rows(board, f"hf:{SMALL_MODEL}") == [(name,) for name in variants]
    assert cli.json(*call)["computed"] == 0


def test_a_study_has_one_dry_run_and_is_a_standing_order(study, server, leases):
    path = study.data / "study.yaml"
    path.write_text(STUDY.format(model="m") + "  again: {Max-Tokens: 256}\n")
    forecast = la.evaluate(study=path, dry_run=True, home=study.home.root)
    assert forecast.prompts["leases/test+counsel"].startswith("[system] You are a barrister.")
    assert server.calls == [] and not (study.home.root / "ledger").exists()
    la.evaluate(study=path, baselines=False, home=study.home.root)
    assert len(server.calls) == sum(each.computed for name, each in forecast.forecasts.items() if name[0] == "m") == 48
    leases.write_text(leases.read_text().replace("question 3", "question three"))
    stale = {work.key.model for work in la.status(home=study.home.root).stale}
    assert {"m+plain", "m+counsel", "m+five", "m+sampled"} <= stale and "m" not in stale


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("variants: {five: {fewshots: 5}}", "variant five: Unknown option 'fewshots'. Did you mean 'fewshot'"),
        ("variants: [plain]", "line 3.*variant's name"),
        ("variants: {a: {max_cost: 1}}", "one cap"),
        ("variants: {a: {prompt: gone.txt}}", "no prompt file"),
    ],
)
def test_a_fault_in_a_study_is_named_before_any_work(study, leases, text, message):
    (study.data / "study.yaml").write_text(f"data: leases.csv\nmodels: [m]\n{text}\n")
    with pytest.raises(la.LegalAssetsError, match=message):
        la.evaluate(study=study.data / "study.yaml", home=study.home.root)
    assert not (study.home.root / "ledger").exists()


def test_more_samples_ask_only_the_new_ones_and_an_item_stays_one_cluster(run, study, server):
    assert run(samples=5, temperature=0.7).computed == 30
    done = run(samples=8, temperature=0.7)
    assert done.computed == 18 and {call.body["temperature"] for call in server.calls} == {0.7}
    assert study.rows("SELECT count(*), count(DISTINCT sample) FROM outputs") == [(48, 8)]
    found = {row["metric"]: row for row in done.metrics.filter(protocol="official").to_dicts()}
    by_item = study.rows(
        "SELECT list(correct ORDER BY sample) FROM scores WHERE protocol = 'official' GROUP BY item_id"
    )
    votes = [draws[0] if sum(draws) == 4 else sum(draws) > 4 for (draws,) in by_item]
    assert found["score"]["value"] == pytest.approx(100 * sum(sum(draws) for (draws,) in by_item) / 48)
    assert found["score_majority"]["value"] == pytest.approx(100 * sum(votes) / 6)
    assert (found["score"]["n"], found["score"]["clusters"]) == (6, 6)
    assert run(samples=8, temperature=0.7, seed=1).computed == 48


@pytest.mark.parametrize(
    ("template", "start", "end"),
    [
        (
            "Q: {{question}}\n{options}\nPut it in \\boxed{}:\r\n",
            "Q: Invented lease question 0?\nA. The tenant",
            "\\boxed{}:",
        ),
        ("Think of leases.\n{prompt} (one letter)", "Think of leases.\nChoose", "Answer: (one letter)"),
        ("Think of leases.\n", "Think of leases.\n\nChoose", "Answer:"),
    ],
)
def test_a_prompt_file_rewords_the_task_and_keeps_its_items(run, study, template, start, end):
    (study.folder / "wording.txt").write_bytes(template.encode())
    run(variant="other", prompt="wording.txt")
    ((prompt,),) = study.rows("SELECT prompt FROM outputs WHERE prompt LIKE '%question 0%'")
    assert prompt.startswith(start) and prompt.endswith(end)


@pytest.mark.parametrize(
    ("template", "message"),
    [("{question} Answer:", "Add {{options}}"), ("{questoin} {options}", "Did you mean 'question'")],
)
def test_a_wording_that_would_hide_part_of_the_question_is_refused(run, server, template, message):
    with pytest.raises(la.LegalAssetsError, match=message):
        run(prompt=template)
    assert server.calls == []


def test_an_entry_in_models_yaml_sets_options_and_an_edit_makes_its_result_stale(run, study, server):
    path = study.home.root / "models.yaml"
    entries = yaml.safe_load(path.read_text())
    for system in ("You are a barrister.", "You are a judge."):
        entries["models"]["m"]["options"] = {"system": system}
        path.write_text(yaml.safe_dump(entries))
        assert run().computed == 6
        assert server.calls[-1].body["messages"][0] == {"role": "system", "content": system}
        assert json.loads(study.rows("SELECT settings FROM lineage")[0][0])["run"]["system"] == system


def test_a_limit_draws_across_clusters_and_a_larger_one_includes_it():
    items = [Item(f"{case}{number}", case, "", "A") for case in "xyz" for number in range(3)]
    task = benchmark_named("scotus").task("scotus_justice", {})
    chosen = [[item.item_id for item in task.select(items, RunOptions(limit=limit))] for limit in (3, 4)]
    assert chosen == [["x0", "y0", "z0"], ["x0", "x1", "y0", "z0"]]
