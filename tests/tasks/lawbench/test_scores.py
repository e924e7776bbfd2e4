import json
import math
from functools import partial
from pathlib import Path

import pytest

from legal_assets.core.records import Item, Response
from legal_assets.scoring.intervals import estimate
from legal_assets.tasks.lawbench.catalog import DEFINITIONS
from legal_assets.tasks.lawbench.datasets import read_dataset
from legal_assets.tasks.lawbench.predictions import Prediction, Predictions, read_predictions
from legal_assets.tasks.lawbench.scoring.edits import edits
from legal_assets.tasks.lawbench.scoring.rouge import official_tokens
from legal_assets.tasks.lawbench.task import LawBenchTask

BY_NUMBER = {each.number: each for each in DEFINITIONS.values()}
# What the approximation of 2-1 gives on the fixture, by an independent implementation.
APPROXIMATED = {"GPT4": 0.1075, "chatglm2-6b-hf": 0.0, "tigerbot-sft-7b-hf": 0.1515}


def measured(number, items, replies, protocol):
    task = LawBenchTask(BY_NUMBER[number])
    scores = (task.score(item, Response(reply), protocol) for item, reply in zip(items, replies, strict=True))
    counts = [(str(place), score.counts) for place, score in enumerate(scores) if score]
    found = estimate(counts, partial(task.metrics, protocol=protocol))
    return {"score": found["score"].value / 100, "abstention_rate": found["abstention_rate"].value}


def item(reference, question="问", instruction="请作答。例如[刑期]12月<eoa>。"):
    return Item("a", "a", question, reference, context={"instruction": instruction})


@pytest.mark.parametrize("model", [*APPROXIMATED, "synthetic"])
def test_published_predictions_give_the_official_scores(data, model):
    for number, wanted in json.loads((data / "lawbench/expected.json").read_text())[model].items():
        found = read_predictions(data / f"lawbench/predictions/zero_shot/{model}/{number}.json")
        given = measured(number, found.items(Path("copy")), [row.reply for row in found.rows], "official")
        if number == "2-1":
            assert given["score"] == pytest.approx(wanted["score"], abs=0.05)
            wanted |= {"score": APPROXIMATED[model]}
        assert given == pytest.approx(wanted, abs=1e-9, rel=0), number


@pytest.mark.parametrize("number", BY_NUMBER)
def test_the_reference_itself_gets_full_corrected_marks(data, number):
    items = read_dataset(BY_NUMBER[number], data / f"lawbench/zero_shot/{number}.json").items
    assert measured(number, items, [each.answer for each in items], "corrected")["score"] == pytest.approx(1)


def near(months, gold):
    return 1 - abs(math.log(months + 1) - math.log(gold + 1)) / math.log(216)


AMOUNT = "上文涉及到的犯罪金额:{}.0元。".format


@pytest.mark.parametrize(
    ("number", "reference", "reply", "official", "corrected"),
    [
        ("1-2", "正确答案：B。", "[正确答案]B<eoa>，A项错误。", 0, 1),
        ("1-2", "正确答案：B。", "<think>也许是A</think>B", 0, 1),
        ("2-3", "类别:婚后分局。", "[类别]婚后分居<eoa>", 0, 1),
        ("2-5", "回答:，", "。", 1, 1),
        ("2-6", "受害人:甲某;地点:无锡", "受害人:甲某;地点:无锡", 0.75, 1),
        ("2-6", "受害人:甲某", "受害人：乙某\n受害人： 甲某\n受害人:无\n时间:未给出", 2 / 3, 2 / 3),
        ("2-6", "受害人:甲", "受害人:甲", 0, 1),
        ("2-6", "", "受害人:未提及", 1, 1),
        ("2-6", "", "受害人:  ", 0, 1),
        ("2-10", "退还;抓获", "抓获；退还", 2 / 3 * 2 / 3, 1),
        ("2-10", "退还;抓获", "退还;抓获;", 0.8, 1),
        ("3-1", "法条:刑法第264条", "第264条第1款", 0, 1),
        ("3-1", "法条:刑法第264、67条", "第２６４条，第六十七条", 2 / 3, 1),
        ("3-1", "法条:刑法第264条", "2016年依刑法第264条及《刑事诉讼法》第15条", 0, 1),
        ("3-3", "罪名:合同诈骗", "合同诈骗罪", 2 / 3, 1),
        ("3-3", "罪名:合同诈骗;盗窃", "不构成抢劫罪，构成合同诈骗罪和盗窃罪。", 2 / 3, 1),
        ("3-3", "罪名:未列入的罪名", "未列入的罪名", 0, 1),
        ("3-4", "刑期:18个月", "一年六个月", near(6, 18), 1),
        ("3-4", "刑期:22个月", "1年零十个月", near(12, 22), 1),
        ("3-4", "刑期:6个月", "半年", near(60, 6), 1),
        ("3-4", "刑期:18个月", "一年半", near(12, 18), 1),
        ("3-4", "刑期:36个月", "2016年3月，判三年", near(3, 36), 1),
        ("3-4", "刑期:10个月", "可处三年以下，判处十个月，缓刑一年", 1, 1),
        ("3-4", "刑期:12个月", "例如[刑期]12月<eoa>。无法回答", 1, 0),
        ("3-4", "刑期:6个月", "2016年", near(2016 * 12, 6), 0),
        ("3-4", "刑期:6个月", "[刑期]6<eoa>", 0, 1),
        ("3-4", "刑期:18个月", "有期徒刑十八个月（已羁押3个月）", 1, 1),
        ("3-4", "刑期:18个月", "判处十八个月，折抵刑期3个月，剩余刑期为15个月", 1, 1),
        ("3-4", "刑期:18个月", "已执行3个月，决定执行十八个月", near(3, 18), 1),
        ("3-7", AMOUNT(8500), "8,500元", 0, 1),
        ("3-7", AMOUNT(8500), "[金额]8 500元<eoa>", 0, 1),
        ("3-7", AMOUNT(1208500), "共计1\u202f208\u202f500元", 0, 1),
        ("3-7", AMOUNT(500), "2016 500元", 1, 1),
        ("3-7", AMOUNT(12000), "[金额]1.2万元<eoa>", 0, 1),
        ("3-7", AMOUNT(8500), "八千五百元", 0, 1),
        ("3-7", AMOUNT(100), "100元和200元，共计300元", 1, 0),
        ("3-7", AMOUNT(300), "100元+200元=300元，罚金500元", 1, 1),
    ],
)
def test_an_invented_reply_under_both_protocols(number, reference, reply, official, corrected):
    found = [measured(number, [item(reference)], [reply], each)["score"] for each in ("official", "corrected")]
    assert found == pytest.approx([official, corrected], abs=1e-6)


def test_a_skipped_row_counts_for_the_abstention_rate_only():
    items = [item("刑期:12个月"), item("刑期:12个月"), item("刑期:无期"), item("刑期:死刑")]
    assert measured("3-5", items, ["12月", "", "", "12月"], "official") == {"score": 0.5, "abstention_rate": 0.25}


def test_a_sentence_of_whitespace_is_a_token_of_official_rouge():
    assert official_tokens("合同。\n成立！") == ["合同", "。", " ", "成立", "！"]


@pytest.mark.parametrize(
    ("target", "wanted"),
    [
        ("甲丙乙丁戊己", {(1, 3, "丙乙")}),
        ("甲子丑寅丁戊己", {(1, 3, "子丑寅")}),
        ("乙丙丁戊己甲", {(0, 6, "乙丙丁戊己甲")}),
        ("甲丙丁戊己子", {(1, 2, ""), (6, 6, "子")}),
    ],
)
def test_edits_are_merged_as_the_official_scorer_merges_them(target, wanted):
    assert edits("甲乙丙丁戊己", target) == wanted


def test_a_chat_template_is_an_edit_in_the_official_score_only():
    sentences = {"原告提起上述。": "原告提起上诉。", "被告未到到庭": "被告未到庭"}
    rows = [
        Prediction(
            place, f"<|im_start|>user\n纠正下面法律文书句子中字词的错误。句子：\n{wrong}<|im_end|>\n", wrong, right
        )
        for place, (wrong, right) in enumerate(sentences.items())
    ]
    items = Predictions(BY_NUMBER["2-1"], "zero_shot", rows).items(Path("copy"))
    assert [each.question for each in items] == list(sentences)
    assert measured("2-1", items, sentences, "official")["score"] == pytest.approx(0.8333)
    assert measured("2-1", items, sentences, "corrected")["score"] == 0
    assert measured("2-1", items, [f"修改后的句子：{right}" for right in sentences.values()], "corrected")["score"] == 1
