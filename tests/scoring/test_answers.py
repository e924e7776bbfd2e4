import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from legal_assets.scoring.answers import extract_label, extract_labels

LETTERS = tuple("ABCD")
ELEMENTS = tuple(f"LB{number}" for number in range(1, 21))

LETTER_REPLIES = {
    "A": [
        "a",
        "A，而不是B",
        "不是C，是A",
        "The answer is A because B is too narrow.",
        "A would be my choice.",
        "Therefore, option A is the correct answer.",
        "A:对公平正义的理解具有文化相对性;<eoa>\n",
        "答案：A解析：故A项正确。故B项错误。故D项错误。",
    ],
    "B": [
        r"\boxed{B}",
        r"\boxed{{B}}",
        r"\boxed{\text{B}}",
        r"\boxed{b}",
        r"First $\boxed{A}$, but on reflection $\boxed{\textbf{(B)}}$.",
        r"The answer is A? No. \boxed{B",
        r"I should reply with \boxed{letter}. B",
        "<think>A? Perhaps.</think>B",
        "Justice A. Scalia asked. B",
        "Samuel A. Alito, Jr. doubts standing, which fits B.",
        "Option B. Standing is what he doubts.",
        "Clearly B. Standing is what he doubts.",
        "A, maybe.</think>\n\nB",
        "Answer: B, A is too broad.",
        "The answer is A. Wait, no: the answer is B.",
        "B\nA is correct, and so is C, but the question asks for the false one.",
        "Answer: B\n\nQuestion: And the next?\nAnswer: D",
        "\nA\nB\nC\nD\n正确答案:B\n解析:无",
        "哪项错误?A:甲;B:乙;C:丙;D:丁。<eoa>\n正确答案：B<eoa>",
        "[正确答案]B<eoa>\n下一题。[正确答案]C<eoa>",
        "A公司应当承担责任，B项正确。",
        "Under 42 U.S.C. § 1983(a), the best option is (b).",
        "A. Too broad.\nB. This fits.\nC. Off topic.\n\nB",
    ],
    "C": [
        "Answer: C",
        "The answer is (C).",
        "**C**",
        "Ｃ",
        "答案：C。",
        "[正确答案]C<eoa>",
        "Answer: Let me weigh each one. A is too broad. So (C).",
        "answer: c",
        "I don't think the answer is A. It is C.",
        "The answer is C. Answer A ignores the statute.",
        "答案：C。如果选A，则违反规定。",
        "A and B are plausible.\nQuestion: what was asked?\nAnswer: C",
        "<answer>C</answer>",
        '{"answer": "C"}',
        "C. The Justice doubts standing, unlike B.",
        "It is not A, and it can't be B. C fits.",
        "Answer: A court would look at intent, so C.",
    ],
    "D": [
        "A court would not accept this. I choose D.",
        "A、B、C均错误，故选D。",
        "[正确答案]D<eoa>\n因此，选项D是错误的。",
    ],
    None: [
        "<think>A seems",
        "A or B",
        "",
        "BD",
        "[正确答案]B、D<eoa>",
        "[正确答案]B,C,D<eoa>",
        "The answer is A or B.",
        r"B is tempting. \boxed{E}",
        r"\boxed{A, B}",
        "A court would never say so.",
        "The answer is a matter of taste.",
        "The answer is not B.",
        "A\nB\nC\nD",
        "A. One thing\nB. Another\nC. A third",
        "下列说法正确的是A:甲;B:乙;C:丙;D:丁。",
        "以上都不对",
    ],
}


@pytest.mark.parametrize(
    ("reply", "expected"), [(reply, letter) for letter, replies in LETTER_REPLIES.items() for reply in replies]
)
def test_letters(reply, expected):
    assert extract_label(reply, LETTERS) == expected


@pytest.mark.parametrize(
    ("reply", "labels", "expected"),
    [
        ("民事案件，不是刑事案件", ("刑事", "民事"), "民事"),
        ("本案不属于刑事案件，而是民事案件。", ("刑事", "民事"), "民事"),
        ("该案属于刑事案件，另有附带民事赔偿。", ("刑事", "民事"), "刑事"),
        ("判断该案件属于刑事案件还是民事案件", ("刑事", "民事"), None),
        ("124，涉案金额1500元", ("69", "50", "124"), "124"),
        ("罚款50元，编号为69", ("69", "50", "124"), "69"),
        ("50.5", ("69", "50", "124"), None),
        ("适用《刑法》第二百六十四条", ("264", "133", "234"), "264"),
        ("LB21", ELEMENTS, None),
        ("要素是lb12。", ELEMENTS, "LB12"),
        ("I think it is C.", tuple("ABCDEFGHIJ"), "C"),
        ("I'm sure: I", tuple("ABCDEFGHIJ"), "I"),
        ("Yes, there is no exception.", ("Yes", "No"), "Yes"),
        ("no.", ("Yes", "No"), "No"),
        ("I do not know.", ("Yes", "No"), None),
        ("This is not hearsay.", ("hearsay", "not hearsay"), "not hearsay"),
        ("Breach of contract", ("breach_of_contract", "tort"), "breach_of_contract"),
        ("anything", (), None),
    ],
)
def test_other_labels(reply, labels, expected):
    assert extract_label(reply, labels) == expected


label_sets = st.sampled_from([LETTERS, tuple("ABCDEFGHIJ"), ELEMENTS, ("69", "50", "124"), ("刑事", "民事")])
fragments = st.sampled_from([*"ABIa ,.\n({}", "Answer: ", "不是", r"\boxed{", "LB1", "50", "民事", " or ", "<eoa>"])
noise = st.lists(fragments | st.text(max_size=4), max_size=12).map("".join)


@seed(3)
@settings(deadline=None, database=None)
@given(noise, label_sets)
def test_any_reply_gives_a_label_or_none_whatever_the_order_of_labels(reply, labels):
    found = extract_label(reply, labels)
    assert found in (*labels, None)
    assert extract_label(reply, labels[::-1]) == found


@seed(3)
@settings(deadline=None, database=None)
@given(noise, label_sets, st.data())
def test_reasoning_never_changes_the_answer(thought, labels, data):
    label = data.draw(st.sampled_from(labels))
    form = data.draw(st.sampled_from(["{}", "Answer: {}", "**{}**", "答案：{}。", r"\boxed{{{}}}", "({})"]))
    assert extract_label(f"<think>{thought}</think>{form.format(label)}", labels) == label
    assert extract_label(f"<think>{thought}{form.format(label)}", labels) is None


@seed(3)
@settings(deadline=None, database=None)
@given(label_sets, st.sampled_from(["{} or {}", "答案：{}、{}", "{}/{}", "Answer: {} and {}"]), st.data())
def test_two_labels_named_together_are_no_answer(labels, form, data):
    first, second = data.draw(st.permutations(labels))[:2]
    assert extract_label(form.format(first, second), labels) is None


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("ACD", "ACD"),
        ("[正确答案]B、D<eoa>", "BD"),
        ("答案：AC。B项错误。", "AC"),
        ("The correct answers are A and C. If the lease were oral, the answer would be B.", "AC"),
        ("A is correct. B is wrong. C is correct. D is wrong.", "AC"),
        ("A. Rent\nC. Repairs", "AC"),
        ("Rent and repairs.", "AC"),
        ("Answer: B", "B"),
        ("<think>A, B</think>C, D", "CD"),
        ("例如[正确答案]AB<eoa>", ""),
        ("None of them.", ""),
    ],
)
def test_several_letters(reply, expected):
    assert extract_labels(reply, LETTERS, options=["Rent", "Taxes", "Repairs", "Insurance"]) == set(expected)
