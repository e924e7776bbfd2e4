"""The official protocol against the figures of LAiW's own scorer, and against the libraries that it calls."""

import json
import warnings

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from nltk.translate.bleu_score import sentence_bleu
from rouge import Rouge

from legal_assets.scoring.intervals import estimate
from legal_assets.tasks.laiw.catalog import DEFINITIONS
from legal_assets.tasks.laiw.official_bleu import official_bleu
from legal_assets.tasks.laiw.official_rouge import official_rouge
from legal_assets.tasks.laiw.scorers import first_label_inside, scorer_for
from legal_assets.tasks.laiw.write_outs import find_write_outs, read_write_out


def official_metrics(task, pairs):
    scorer = scorer_for(DEFINITIONS[task])
    counts = [("all", scorer.official(output, truth).counts) for output, truth in pairs]
    return {
        name: found.value for name, found in estimate(counts, lambda sums: scorer.metrics(sums, "official")).items()
    }


def our_name(metric):
    return {"acc": "accuracy"}.get(metric, metric.replace("ROUGE-", "rouge").replace("BLEU-", "bleu"))


def test_every_real_file_gives_the_official_figures(data):
    folder = data / "laiw_outputs"
    checked = 0
    for model, tasks in json.loads((folder / "expected.json").read_text(encoding="utf-8"))["models"].items():
        files, _ = find_write_outs(folder / model, model)
        for task, expected in tasks.items():
            found = official_metrics(task, [(row.output, row.truth) for row in read_write_out(files[task])])
            wanted = {our_name(name): value for name, value in expected["full"].items()}
            wanted["score"] = expected["task_score"]
            assert {name: found[name] for name in wanted} == pytest.approx(wanted, abs=1e-9, rel=0), (model, task)
            checked += 1
    assert checked == len(list(folder.glob("*/*.json")))


@pytest.mark.parametrize(
    ("output", "task", "expected"),
    [
        ("Answer: C", "legal_lqa", "A"),
        ("[正确答案]D<eoa>", "legal_lqa", "A"),
        ("Ｂ", "legal_lqa", None),
        ("民事案件，不是刑事案件", "legal_cr", "刑事"),
        ("124，涉案金额1500元", "legal_cp", "50"),
        ("LB21", "legal_er", "LB2"),
        ("lb12", "legal_er", "LB12"),
    ],
)
def test_the_official_reading_keeps_its_faults(output, task, expected):
    assert first_label_inside(output, DEFINITIONS[task].labels) == expected


@pytest.mark.parametrize(
    ("output", "reference", "recalls"),
    [
        ("甲甲甲乙", "甲乙乙丙", (2 / 3, 1 / 3, 2 / 3)),
        ("乙甲丙", "甲乙丙甲", (1, 0, 2 / 3)),
        ("乙甲", "甲乙", (1, 0, 0.5)),
        ("乙.甲", "甲乙", (1, 0, 1)),
        ("3.5万元", "35万元", (1, 1, 1)),
        ("1..2", "3..4", (1 / 3, 0, 1 / 3)),
        ("", "甲乙", (0, 0, 0)),
        ("", "", (1, 0, 1)),
        ("甲", "甲乙乙乙", (0.5, 0, 0.5)),
        pytest.param(".", "甲乙", (0, 0, 0), id="a lone stop"),
        pytest.param("甲乙", ".", (0, 0, 0), id="a lone stop as the reference"),
        pytest.param("甲" + "丁" * 4999, "甲乙", (0.5, 0, 0.5), id="5000 characters"),
    ],
)
def test_rouge_recalls(output, reference, recalls):
    found = official_rouge(output, reference)
    assert (found["rouge1"], found["rouge2"], found["rougeL"]) == pytest.approx(recalls)


texts = (
    st.text("甲乙丙丁aA。. \n\u3000\x1c", max_size=40)
    | st.text("甲乙丙丁戊己庚辛壬癸子丑", min_size=30, max_size=90)
    | st.text()
)


@seed(3)
@settings(deadline=None, database=None, max_examples=500)
@given(texts.filter(lambda text: text != "."), texts.filter(lambda text: text != "."))
def test_rouge_equals_the_rouge_package(output, reference):
    (theirs,) = Rouge().get_scores(" ".join(output or " "), " ".join(reference or " "))
    expected = {
        f"rouge{order.upper()}{suffix}": theirs[f"rouge-{order}"][measure]
        for order in "12l"
        for measure, suffix in (("r", ""), ("p", "_precision"), ("f", "_f1"))
    }
    assert official_rouge(output, reference) == pytest.approx(expected, abs=1e-12)


@seed(3)
@settings(deadline=None, database=None, max_examples=200)
@given(texts, texts)
def test_bleu_equals_nltk(output, reference):
    weights = [(1, 0, 0, 0), (0.5, 0.5, 0, 0), (0.333, 0.333, 0, 0), (0.25,) * 4]
    with warnings.catch_warnings(action="ignore"):
        expected = [sentence_bleu([list(reference)], list(output), each) for each in weights]
    assert list(official_bleu(output, reference).values()) == pytest.approx(expected, abs=1e-12)
