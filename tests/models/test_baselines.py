from collections import Counter
from dataclasses import replace

import pytest

from legal_assets.core.home import Home
from legal_assets.core.records import Form, Method, Prompt, Request
from legal_assets.models.base import ModelSpec
from legal_assets.models.baselines import Baseline

REQUEST = Request(
    "item",
    Prompt("Read. ", "The ship lost its anchor.", " Which?"),
    Form.CHOICE,
    Method.LETTER,
    labels=("A", "B", "C", "D"),
    options=("lost anchor", "red fox", "red fox and lost hound and horn", "fox"),
    majority="C",
)


def answers(name, requests, tmp_path):
    return [
        response.output for _, response in Baseline(ModelSpec(name, "baseline", name), Home(tmp_path)).answer(requests)
    ]


@pytest.mark.parametrize(
    ("name", "letter"), [("longest", "C"), ("shortest", "D"), ("central", "B"), ("overlap", "A"), ("majority", "C")]
)
def test_each_rule(name, letter, tmp_path):
    assert answers(name, [REQUEST], tmp_path) == [letter]


def test_random_is_even_and_repeatable(tmp_path):
    requests = [replace(REQUEST, item_id=str(number)) for number in range(2000)]
    drawn = answers("random", requests, tmp_path)
    assert all(430 < count < 570 for count in Counter(drawn).values())
    assert answers("random", requests[::-1], tmp_path) == drawn[::-1]
