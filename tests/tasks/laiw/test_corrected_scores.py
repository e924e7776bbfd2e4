import pytest

from legal_assets.core.records import Item, Response
from legal_assets.scoring.intervals import estimate
from legal_assets.tasks.laiw.catalog import DEFINITIONS
from legal_assets.tasks.laiw.entities import listed_entities
from legal_assets.tasks.laiw.scorers import scorer_for

TRUTH = "受害人:某甲、某乙;时间:13:20"


def both_scores(task, output, truth):
    scorer = scorer_for(DEFINITIONS[task])

    def score(protocol):
        item = Item(item_id="row", cluster_id="row", question="", answer=truth)
        arguments = (output, truth) if protocol == "official" else (Response(output), item)
        counts = getattr(scorer, protocol)(*arguments).counts
        return estimate([("row", counts)], lambda totals: scorer.metrics(totals, protocol))["score"].value

    return score("official"), score("corrected")


@pytest.mark.parametrize(
    ("task", "output", "truth", "official", "corrected"),
    [
        ("legal_lqa", "Answer: C", "C", 0, 100),
        ("legal_lqa", "Answer: C", "A", 100, 0),
        ("legal_er", "LB12", "lb12", 100, 100),
        ("legal_ner", TRUTH, TRUTH, 100, 100),
        ("legal_ner", "时间： 13:20\n受害人：某乙，某甲；\n", TRUTH, 0, 100),
        ("legal_ner", "受害人:某甲;嫌疑人:某乙", TRUTH, 0, 40),
        ("legal_ner", "", TRUTH, 0, 0),
        ("legal_cu", "<think>想一想</think>三千元", "三千元", 100, 100),
        ("legal_cu", "借了三千元整", "三千元", 100, 100 * (2 / 3 + 4 / 7 + 2 / 3) / 3),
    ],
)
def test_the_two_protocols(task, output, truth, official, corrected):
    assert both_scores(task, output, truth) == pytest.approx((official, corrected))


def test_an_entity_needs_no_type():
    assert listed_entities("某甲, 某乙;地点:") == {("", "某甲"), ("", "某乙")}
