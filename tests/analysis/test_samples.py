"""A sampled result beside a plain one and another wording."""

from collections import Counter

import pytest

import legal_assets as la
from tests.analysis.invented import number_in, right_answer, run, serve, write_task
from tests.mock_openai import MockOpenAI
from tests.support import Cli

ITEMS, SAMPLES = 12, 4


@pytest.fixture(scope="module")
def cli(tmp_path_factory):
    """Plain, every answer is right. Sampled, one reply to each of the first 6 clauses is unreadable."""
    folder, drawn = tmp_path_factory.mktemp("samples"), Counter()
    home, leases = folder / "home", write_task(folder / "leases.csv", ITEMS)

    def reply(call):
        number = number_in(call.prompt)
        drawn[number] += "seed" in call.body
        if "seed" in call.body and drawn[number] == 1 and number < 6:
            return "perhaps"
        return right_answer(number + (call.prompt.startswith("Counsel") and number == 3))

    with MockOpenAI(reply) as server:
        serve(home, server, "m", concurrency=1)
        (folder / "wording.txt").write_text("Counsel, {{prompt}}")
        run(home, leases, "m")
        run(home, leases, "m", variant="worded", prompt=folder / "wording.txt")
        run(home, leases, "m", variant="sampled", samples=2, temperature=0.7)
        run(home, leases, "m", variant="sampled", samples=SAMPLES, temperature=0.7)
    return Cli(home)


def test_an_items_samples_are_averaged_into_one_pair(cli):
    (gap,) = la.compare("m", "m+sampled", home=cli.home).tasks
    assert (gap.n, gap.clusters, gap.score_b, gap.complete) == (ITEMS, ITEMS, pytest.approx(87.5), True)
    assert gap.score_b == pytest.approx(cli.value("SELECT DISTINCT score FROM leaderboard WHERE model = 'm+sampled'"))
    assert {(flip.item_id, flip.score_b, flip.reply_b) for flip in gap.flips} == {
        (f"q{number}", 75, right_answer(number)) for number in range(6)
    }


def test_two_wordings_pair_item_by_item(cli):
    found = la.compare("m", "m+worded", home=cli.home)
    assert (found.tasks[0].n, [flip.item_id for flip in found.tasks[0].flips], found.warnings) == (ITEMS, ["q3"], [])


def test_views_join_each_sample_with_its_own_verdict(cli):
    answers = cli.rows(
        "SELECT output, score, count(*) AS n FROM answers WHERE model = 'm+sampled' GROUP BY ALL ORDER BY 1"
    )
    assert [tuple(row.values()) for row in answers] == [("no", 100, 21), ("perhaps", 0, 6), ("yes", 100, 21)]
    assert cli.value("SELECT list(output) FROM unreadable_replies WHERE protocol = 'official'") == ["perhaps"] * 6
    hardest = "SELECT answers, mean_score FROM hardest_items WHERE item_id = 'q0' AND protocol = 'official'"
    assert cli.rows(hardest) == [{"answers": 3, "mean_score": pytest.approx(275 / 3)}]
    added = cli.rows(
        "SELECT change, sample, count(*) AS n FROM score_changes WHERE protocol = 'official' GROUP BY ALL ORDER BY 2"
    )
    assert [tuple(row.values()) for row in added] == [("added", 2, ITEMS), ("added", 3, ITEMS)]
