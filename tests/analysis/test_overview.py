"""A folder's mean, the table of models by tasks, and what would settle a gap. All questions are invented."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from statsmodels.stats.power import TTestPower

import legal_assets as la
from legal_assets.analysis.ranking_text import overview
from tests.analysis.invented import number_in, reply, right_answer, run, serve, write_task
from tests.analysis.results import write_outs
from tests.mock_openai import MockOpenAI


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    def by_seed(call):
        if call.body["model"] != "seeded":
            return reply(call)
        number = number_in(call.prompt)
        return right_answer(number + (number < 10 * wrong))

    folder = tmp_path_factory.mktemp("overview")
    home, data = folder / "home", folder / "firm"
    data.mkdir()
    write_task(data / "leases.csv", 40)
    write_task(data / "sales_law.csv", 20)
    with MockOpenAI(by_seed) as server:
        serve(home, server, "right80", "right75", "seeded")
        run(home, data, "right80", "right75")
        for wrong in (1, 2):
            run(home, data, "seeded", variant=f"seed{wrong}", seed=wrong, temperature=0.7)
    return home


def test_a_folders_mean_is_tested_and_ranked_as_its_leaderboard_has_it(home):
    sql = (
        "SELECT score, ci_low, ci_high FROM folder_scores WHERE is_total AND protocol = 'official' ORDER BY score DESC"
    )
    (table,) = la.rank("right*", "seeded", home=home).totals
    assert table.title == "Total of firm/test"
    ranked = [(each.score, each.ci_low, each.ci_high) for each in table.standings]
    assert ranked == [pytest.approx(row) for row in la.sql(sql, home=home).rows()]
    (total,) = la.compare("seeded+seed1", "seeded+seed2", home=home).totals
    assert (total.score_a, total.score_b, total.n, total.significant) == (62.5, 25, 60, True)


def test_one_table_has_the_models_by_tasks_and_a_row_for_all_seeds(home, tmp_path):
    table = overview(la.rank("right80", "seeded", output=tmp_path / "table.tex", home=home))
    assert table.columns == ["model", "leases", "sales_law", "Total of firm"]
    assert table.rows[1:] == [["seeded (2 seeds)", "62.5 ± 17.7", "25.0 ± 35.4", "43.8 ± 26.5"]]
    assert r"62.5 $\pm$ 17.7" in (tmp_path / "table.tex").read_text().split(r"\end{table}")[0]
    if latex := shutil.which("pdflatex"):
        document = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\end{document}"
        (tmp_path / "paper.tex").write_text(document)
        subprocess.run([latex, "-halt-on-error", "paper"], cwd=tmp_path, check=True, capture_output=True)


def test_the_items_that_would_settle_a_gap_are_those_of_a_power_analysis(home):
    (gap,) = la.compare("right80", "right75", tasks="leases", home=home).tasks
    scores = "SELECT score FROM scores WHERE (model, task, protocol) = ('{}', 'leases', 'official') ORDER BY item_id"
    gaps = np.subtract(
        *(la.sql(scores.format(model), home=home)["score"].to_numpy() for model in ("right80", "right75"))
    )
    needed = TTestPower().solve_power(gaps.mean() / gaps.std(ddof=1), alpha=0.05, power=0.8)
    assert gap.verdict == "no clear difference"
    assert gap.n + gap.more_items == pytest.approx(needed, abs=2)
    assert gap.to_settle == f"about {gap.more_items} more items"


def test_imported_outputs_are_paired_only_where_they_answer_the_same_question(tmp_path):
    prompts = {
        "plain": "Question {n} on leases",
        "templated": "<user>Question  {n} on leases</user><bot>",
        "other": "Question {m} on leases",
    }
    for model, prompt in prompts.items():
        (file,) = write_outs(tmp_path / model, "legal_lqa", ["AB"[model == "other"]] * 12, ["A"] * 12).iterdir()
        rows = [row | {"prompt_0": prompt.format(n=n, m=n + 1)} for n, row in enumerate(json.loads(file.read_text()))]
        file.write_text(json.dumps(rows))
        la.import_outputs(file, model, home=tmp_path / "home")
    assert la.compare("plain", "templated", home=tmp_path / "home").tasks[0].n == 12
    with pytest.raises(la.LegalAssetsError, match="12 imported outputs in the same place are not known to answer one"):
        la.compare("plain", "other", home=tmp_path / "home")


def test_a_gate_on_the_total_takes_the_folders_mean(home):
    """Its tasks score 75 and 50."""
    found = la.gate("seeded+seed1", min=60, total=True, home=home)
    assert [(each.task, each.passed) for each in found.conditions if each.kind == "min"] == [("total of firm", True)]
