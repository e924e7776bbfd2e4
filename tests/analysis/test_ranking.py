import shutil
import subprocess
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from statsmodels.stats.multitest import multipletests

import legal_assets as la
from legal_assets.analysis.ranking import letter_groups
from tests.analysis.invented import reply, right_answer, run, serve, write_task
from tests.mock_openai import MockOpenAI
from tests.support import Cli

ODD = "right85_a&b 100%"
MODELS = ["right90+*", "right30+*", ODD]


def reply_by_variant(call):
    """With a worked example in the prompt, each model turns its answers round."""
    plain = reply(call)
    return right_answer(plain == "yes") if call.prompt.count("clause") > 1 else plain


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranking")
    home, leases = folder / "home", write_task(folder / "leases.csv", 60)
    with MockOpenAI(reply_by_variant) as server:
        serve(home, server, "right90", "right30", ODD)
        run(home, leases, "right90", "right30", variant="plain")
        run(home, leases, "right90", "right30", variant="one", fewshot=1)
        run(home, leases, ODD)
    return home


@pytest.fixture(scope="module")
def ranking(home):
    return la.compare(*MODELS, home=home)


def test_standings_are_those_of_the_leaderboard(home, ranking):
    rows = Cli(home).rows("SELECT model, rank, score, ci_low, ci_high FROM leaderboard WHERE protocol = 'official'")
    standings = [{name: getattr(each, name) for name in rows[0]} for each in ranking.tasks[0].standings]
    assert standings == [pytest.approx(row) for row in rows]


def test_totals_and_means_of_modes_are_those_of_the_leaderboard(stored):
    found = la.rank("baseline:longest", "baseline:overlap", home=stored.home)
    rows = stored.rows("FROM leaderboard WHERE benchmark = 'scotus' AND protocol = 'official'")
    assert {
        (table.task.removeprefix("scotus_"), each.model): (each.score, each.ci_low, each.ci_high)
        for table in found.tables
        for each in table.standings
    } == {(row["level"], row["model"]): pytest.approx((row["score"], row["ci_low"], row["ci_high"])) for row in rows}


def test_each_pair_is_the_two_way_test_corrected_for_all_pairs(home, ranking):
    pairs = ranking.tasks[0].pairs
    assert len(pairs) == 10
    for pair in pairs:
        (gap,) = la.compare(pair.a, pair.b, home=home).tasks
        figures = ("score_a", "difference", "ci_low", "ci_high", "p_value")
        assert [getattr(pair, name) for name in figures] == pytest.approx([getattr(gap, name) for name in figures])
    expected = multipletests([pair.p_value for pair in pairs], method="holm")[1]
    assert [pair.p_adjusted for pair in pairs] == pytest.approx(expected)


def test_close_models_share_a_group(ranking):
    groups = ranking.tasks[0].groups.values()
    assert any({"right90+plain", ODD} <= set(group) for group in groups)
    assert not any({"right90+plain", "right30+plain"} <= set(group) for group in groups)


def test_two_models_share_a_letter_exactly_when_they_do_not_differ():
    random, models = np.random.default_rng(0), list("ABCDEFGH")
    for _ in range(50):
        different = [pair for pair in combinations(models, 2) if random.random() < 0.4]
        groups = letter_groups(models, different).values()
        together = {pair for group in groups for pair in combinations(group, 2)}
        assert together == set(combinations(models, 2)) - set(different)
        assert {model for group in groups for model in group} == set(models)


def test_an_order_that_depends_on_the_variant_is_reported(home, ranking):
    across = ranking.tasks[0].across_variants
    assert across.orders == {"one": ["right30", "right90"], "plain": ["right90", "right30"]}
    (reversal,) = across.reversals
    assert (across.holds, reversal.a, reversal.a_leads_in, reversal.significant) == (False, "right30", ["one"], True)
    assert la.rank("right90", home=home).tasks[0].across_variants is None


def test_the_methods_name_versions_and_settings(home, ranking):
    version = Cli(home).value("SELECT dataset_version FROM datasets")
    for fact in (f"60 items, dataset {version[:12]}", "fewshot 1", "Holm's method for 10 tests", "official protocol"):
        assert fact in ranking.methods


def test_the_command_prints_and_writes_each_format(home, tmp_path):
    cli, files = Cli(home), [tmp_path / name for name in ("t.md", "p.svg", "p.PDF")]
    printed = cli("compare", *MODELS, *(part for file in files for part in ("-o", file))).stdout
    assert "The ranking does not hold across variants." in printed
    assert r"| 2 | right85\_a\&b 100% | 85.0 |" in files[0].read_text()
    assert ODD in ElementTree.parse(files[1]).getroot().itertext()
    assert files[2].read_bytes().startswith(b"%PDF")
    assert len(cli.json("compare", *MODELS)["tasks"][0]["standings"]) == 5


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
def test_the_latex_compiles_and_keeps_odd_names(home, tmp_path):
    import pypdfium2

    la.rank(*MODELS, output=tmp_path / "table.tex", home=home)
    document = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\end{document}"
    (tmp_path / "paper.tex").write_text(document)
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, capture_output=True, text=True, input=""
    )
    assert done.returncode == 0, done.stdout
    text = "".join(page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(tmp_path / "paper.pdf"))
    assert "a&b 100% 85.0" in text


@pytest.mark.parametrize(
    ("models", "options", "message"),
    [
        (MODELS, {"output": "table.docx"}, "must end in .md"),
        (MODELS, {"modes": (3, 1)}, "at most two models"),
        ([*MODELS, "right9*x"], {}, "Unknown model"),
    ],
)
def test_a_wrong_call_is_an_error(home, models, options, message):
    with pytest.raises(la.LegalAssetsError, match=message):
        la.compare(*models, home=home, **options)
