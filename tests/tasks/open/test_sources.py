import json
from pathlib import Path

import pytest

import legal_assets as la
from legal_assets.core.records import Corpus, Document, Item, Response
from legal_assets.tasks.open.claims import claims_in
from legal_assets.tasks.open.sources import SourceChecks
from legal_assets.tasks.scorers import Grades
from tests.tasks.open.conftest import fenced

RENT, PETS = "The tenant shall pay $900 each month.", "The tenant shall not keep a dog."
LEASE = Document("lease.txt", f"Invented lease.\n\n{RENT}\n\n{PETS}\n")
SYSTEM = """
import json, pathlib

def answer(prompt, item):
    assert set(item["columns"]) == {"topic"} and "$900" not in prompt
    return json.loads(pathlib.Path("replies.json").read_text())[item["id"]]
"""


def judge(call):
    answer = fenced(call.prompt, "ANSWER")
    if "BEGIN CRITERION" not in call.prompt:
        return json.dumps({"reason": "by the amount", "grade": int("900" in answer)})
    if "garbled" in answer:
        return "No idea."
    return json.dumps({"reason": "by the amount", "met": "900" in answer and "900" in fenced(call.prompt, "MATERIAL")})


def test_quotations_causes_and_claims_of_a_system_with_and_without_a_judge(firm):
    rent, pets = ({"document": "lease.txt", "text": text} for text in (RENT, PETS))
    replies = {
        "right": {
            "answer": f'It says "{RENT}" [1] The sum is $900 a month [2]. Some garbled words follow [1].',
            "sources": [rent, pets],
        },
        "misread": {"answer": 'It says "the tenant shall pay $90 each month" [1].', "sources": [rent]},
        "missed": {"answer": 'It says "rent is waived for all time" [4].', "sources": [pets, "deed.txt"]},
        "silent": {"answer": "Nothing is due."},
    }
    Path("corpus").mkdir()
    for name, text in {"corpus/lease.txt": LEASE.text, "rag.py": SYSTEM, "replies.json": json.dumps(replies)}.items():
        Path(name).write_text(text)
    rows = [(name, f"What is the rent ({name})?", "$900", RENT, "money") for name in replies]
    firm.write(rows, ("id", "question", "answer", "Gold passages", "topic"))
    firm.server.reply, model = judge, "python:rag.py:answer"
    causes = [("misread", "reading"), ("missed", "retrieval"), ("right", "not wrong"), ("silent", "unknown")]

    firm.run(model)
    assert firm.rows("SELECT item_id, cause FROM causes ORDER BY 1") == causes
    assert firm.rows(
        "SELECT item_id, q.status, document, differences, quote = output[answer_start + 1 : answer_end] "
        "FROM quotes q JOIN outputs USING (item_id) ORDER BY 1"
    ) == [
        ("misread", "altered", "lease.txt", [{"quoted": "90", "original": "900"}], True),
        ("missed", "not found", None, None, True),
        ("right", "found", "lease.txt", [], True),
    ]
    figures = {"quotes_altered_count": 1, "quotes_found": 1 / 3, "wrong_in_reading": 1 / 3, "passage_recall": 2 / 3}
    assert {name: firm.metric(name, model)[0] for name in figures} == pytest.approx(figures)
    assert "2 items have sources that cannot be checked" in firm.rows("SELECT health FROM results")[0][0]
    # Only the score needs a judge.
    wanted = ("quotes_altered_count<=0", "quotes_altered_count<=1", "score>=0")
    assert [la.gate(model, require=each, home=firm.home).passed for each in wanted] == [False, True, False]

    firm.run(model, judge="judge")
    assert firm.rows("SELECT item_id, cause FROM causes WHERE grade IS NOT NULL ORDER BY 1") == causes
    assert firm.rows("SELECT item_id, cites, status FROM claims ORDER BY item_id, number") == [
        ("misread", [1], "not supported"),
        ("missed", [4], "not supported"),
        ("right", [1], "supported"),
        ("right", [2], "not supported"),
        ("right", [1], "not checked"),
    ]
    assert (firm.metric("claims_supported", model)[0], firm.metric("score", model)[:2]) == (0.25, (25, 4))


def test_a_chunk_that_ends_before_the_answer_is_a_fault_of_retrieval():
    start = LEASE.text.index(PETS)
    gold = {"gold_passages": [[("lease.txt", start, start + len(PETS))]]}
    item = Item("1", "1", "What is banned?", "a dog", context=gold, corpus=Corpus((LEASE,)))
    replies = (Response("A cat.", sources=[{"document": "lease.txt", "text": text}]) for text in (PETS[:-6], PETS))
    assert [SourceChecks({}).answer(item, reply).cause(None) for reply in replies] == ["retrieval", "reading"]


def test_a_number_in_words_is_the_same_value_as_in_figures():
    notice = Document("notice.txt", "Notice is thirty (30) days.")
    gold = {"gold_passages": [[(notice.name, 0, len(notice.text))]]}
    item = Item("1", "1", "How long?", "30 days", context=gold, corpus=Corpus((notice,)))
    replies = (Response(text, sources=[notice.name]) for text in ("Thirty days.", "Sixty days."))
    assert [SourceChecks({}).answer(item, reply).cause(None) for reply in replies] == ["not wrong", "reading"]


FORGED = "The tenant shall keep a dog."


@pytest.mark.parametrize(
    ("attached", "has_corpus", "sources", "quote", "expected"),
    [
        ((LEASE,), False, None, PETS, [("found", "lease.txt")]),
        ((LEASE,), False, None, "the roof has leaked since May", [("found", "(context)")]),
        ((LEASE,), False, None, "may the tenant keep a cat", []),
        ((), False, None, PETS, []),
        ((), True, ["lease.txt"], PETS, [("found", "lease.txt")]),
        ((), True, None, PETS, [("found", "lease.txt")]),
        ((), True, None, FORGED, [("altered", "lease.txt")]),
        ((), True, [], PETS, [("not found", None)]),
        # A system cannot make a quotation true by giving it as a source's text.
        ((), True, [{"document": "lease.txt", "text": FORGED}], FORGED, [("altered", "lease.txt")]),
        ((), True, [{"document": "deed.txt", "text": FORGED}], FORGED, [("not found", None)]),
        ((), False, [{"document": "deed.txt", "text": FORGED}], FORGED, [("found", "deed.txt")]),
    ],
)
def test_where_a_quotation_is_looked_up(attached, has_corpus, sources, quote, expected):
    corpus, context = Corpus((LEASE,) if has_corpus else attached), {"context": "The roof has leaked since May."}
    item = Item("1", "1", "May the tenant keep a cat?", "No.", context=context, documents=attached, corpus=corpus)
    rows = SourceChecks({"has_corpus": has_corpus}).details(
        item, Response(f'See "{quote}".', sources=sources), Grades()
    )
    assert [(row["status"], row.get("document")) for table, row in rows if table == "quotes"] == expected


@pytest.mark.parametrize(
    ("answer", "claims"),
    [
        (
            "Acme Inc. Europe pays the rent [1]. No dog is allowed. [1, 2]",
            [("Acme Inc. Europe pays the rent [1].", (1,)), ("No dog is allowed. [1, 2]", (1, 2))],
        ),
        (
            "The rent is high. It is due monthly [2].\n\nI hope that this helps.",
            [("The rent is high.", (2,)), ("It is due monthly [2].", (2,)), ("I hope that this helps.", ())],
        ),
        ("Under Sale.txt the goods are late.", [("Under Sale.txt the goods are late.", (2,))]),
        ("Delaware.", [("Delaware.", (1, 2))]),
        (
            "The terms are these:\n- Rent is due monthly [1-2]\n\nSources:\n[1] The lease of 2020",
            [("- Rent is due monthly [1-2]", (1, 2))],
        ),
    ],
)
def test_each_sentence_is_a_claim_with_the_sources_that_it_cites(answer, claims):
    assert claims_in(answer, ["lease.txt", "sale.txt"]) == claims
