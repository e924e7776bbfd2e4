import json
from types import SimpleNamespace

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from legal_assets.scoring.rouge import ROUGE_NAMES, rouge, tokenize

LIBRARY = RougeScorer(ROUGE_NAMES, tokenizer=SimpleNamespace(tokenize=tokenize))


def assert_equals_library(output, reference):
    ours = rouge(output, reference)
    for name, theirs in LIBRARY.score(reference, output).items():
        assert ours[name] == pytest.approx(tuple(theirs), abs=1e-12)


def test_tokens():
    assert tokenize("盗伐54.18立方米，见§ ８２３ BGB: Größe") == [*"盗伐", "54.18", *"立方米见", "823", "bgb", "größe"]


def test_chinese_against_itself_scores_one():
    assert [each.fmeasure for each in rouge("本院认为", "本院认为").values()] == [1, 1, 1]


def test_a_repeated_character_counts_each_time():
    assert rouge("甲", "甲乙乙乙")["rouge1"].recall == 0.25


@pytest.mark.parametrize(
    ("output", "recall"), [(".", 0), ("", 0), ("甲" + "丁" * 4999, 0.5)], ids=["stop", "empty", "long"]
)
def test_odd_outputs_get_a_score(output, recall):
    assert rouge(output, "甲乙")["rougeL"].recall == recall


texts = st.text("甲乙丙丁ab1.， ", max_size=120) | st.text()


@seed(3)
@settings(deadline=None, database=None, max_examples=200)
@given(texts, texts)
def test_equals_rouge_score(output, reference):
    assert_equals_library(output, reference)


def test_equals_rouge_score_on_real_outputs(data):
    rows = json.loads((data / "laiw_outputs/GPT4/legal_js_write_out_info.json").read_text(encoding="utf-8"))
    assert rows
    for row in rows:
        assert_equals_library(row["logit_0"], row["truth"])
