import csv
import shutil
from collections import Counter
from pathlib import Path

import legal_assets as la
from legal_assets.scoring.quotes import look_up, quotations_in
from tests.tasks.retrieval import small_rag
from tests.tasks.retrieval.contracts import FAIR, answers, contracts

QUESTIONS = {
    "Governing Law": "By the laws of which state is this agreement governed and construed?",
    "Expiration Date": "For how many years does the initial term of this agreement continue before it shall expire?",
    "Renewal Term": "For which successive periods does this agreement automatically renew?",
    "Termination For Convenience": "On how many days' written notice may a party terminate at any time without cause?",
}


def test_false_quotations_from_real_contracts_are_caught_and_fair_ones_pass(data):
    flagged = Counter()
    for kind, answer, contract in answers(data, seed=7, each=75):
        flagged[kind in FAIR] += any(
            look_up(each.text, [contract], is_affirmed=each.is_affirmed).status != "found"
            for each in quotations_in(answer)
        )
    assert flagged[False] >= 0.99 * 525 and flagged[True] <= 0.02 * 525


def test_faults_in_retrieval_and_in_reading_are_told_apart(data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpus").mkdir()
    # As text, so that the PDFs are read only once.
    for number, (contract, _) in enumerate(contracts(data)):
        Path("corpus", f"{number}.txt").write_text(contract.text, encoding="utf-8")
    shutil.copy(small_rag.__file__, "rag.py")
    rows = [
        (f"{number}-{category}-{fault}", question, value, clause, f"{number}.txt", f"{number}.txt", fault)
        for number, (contract, marked) in enumerate(contracts(data))
        for category, question in QUESTIONS.items()
        for clause in marked.get(category, [])[:1]
        if (value := small_rag.read(question, clause)) and look_up(clause, [contract]).status == "found"
        for fault in ("none", "retrieval", "reading")
    ]
    with Path("terms.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [("id", "question", "reference", "gold_passages", "gold_document", "about", "fault"), *rows]
        )
    la.evaluate("terms.csv", "python:rag.py:answer", baselines=False, home="home")
    causes = dict(la.sql("SELECT item_id, cause FROM causes", home="home").rows())
    # A fault can be planted only where the system is right without it.
    sound = [
        name.removesuffix("none") for name, cause in causes.items() if name.endswith("none") and cause == "not wrong"
    ]
    told = Counter((fault, causes[name + fault]) for name in sound for fault in ("retrieval", "reading"))
    assert len(causes) == len(rows) and len(sound) >= 30
    assert told["retrieval", "retrieval"] + told["reading", "reading"] >= 0.95 * told.total()
    assert la.sql("SELECT DISTINCT status FROM retrieved", home="home").rows() == [("found",)]
