"""Altered copies of contracts. The short contracts here are invented."""

import csv
import json
import re
import shutil
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

import pytest

import legal_assets as la
from legal_assets.core.errors import ConfigError
from legal_assets.core.records import Document, Response, TaskSplit
from legal_assets.scoring.values import ValueType
from legal_assets.tasks.cuad import master_clauses
from legal_assets.tasks.fields.altered.altering import altered_item
from legal_assets.tasks.fields.altered.copies import CopiesRecipe, altered_copies
from legal_assets.tasks.fields.altered.edits import NOT_ONE_VALUE, NOT_STATED, STILL_READABLE, LeftOutError
from legal_assets.tasks.fields.cells import Field, cell_item
from legal_assets.tasks.fields.task import FieldsTask
from legal_assets.tasks.scorers import Grades
from tests.support import ROOT

FILLER = "".join(f"\n\n{number}. Line {number} lists one more kind of flour." for number in range(3, 30))
AUDIT = "The Customer may audit the books once a year."
MINIMUM = "The Baker must reach a minimum weekly output target."
REFUND = "A missed weekly output target costs $5."


def cell(name, kind, value, text, passages=(), unit=""):
    document = Document("a.txt", text + FILLER, ((0, "page 1"), (len(text), "page 2")))
    return cell_item(
        "a.txt", [document], Field(name, ValueType(kind), date_order="day_first", unit=unit), value, passages
    )


@pytest.mark.parametrize(
    ("item", "value", "text"),
    [
        (
            cell("Start", "date", "2024-03-01", "From 1 March 2024, the FIRST day of MARCH, 2024. Signed 01/03/24."),
            "2024-12-27",
            "From 27 December 2024, the TWENTY-SEVENTH day of DECEMBER, 2024. Signed 27/12/24.",
        ),
        (
            cell("Cap", "money", "USD 2.5 million", "At most Two Million Five Hundred Thousand Dollars ($2,500,000)."),
            "USD 5.0 million",
            "At most Five Million Dollars ($5,000,000).",
        ),
        (cell("Cap", "money", "$5,000", "At most $5,000.", unit="CAD"), "$10,000", "At most $10,000."),
        (
            cell("Term", "duration", "1 year", "The term is one (1) year. The twelve-month term ends. Pay in 30 days."),
            "2 years",
            "The term is two (2) years. The twenty-four-month term ends. Pay in 30 days.",
        ),
        (
            cell("Parties", "names", "Acme Tools Ltd", "ACME TOOLS LTD (www.acme.example) sells tools for Acme."),
            "Kelvilux Tools Ltd",
            "KELVILUX TOOLS LTD (www.kelvilux.example) sells tools for Kelvilux.",
        ),
        (
            cell("Law", "text", "England", "English law governs. The laws of England and Wales apply."),
            "Sweden",
            "Swedish law governs. The laws of Sweden apply.",
        ),
        (
            cell("Law", "text", "Virginia", "The law of Virginia, not West Virginia. Richmond, VA 23219."),
            "Oregon",
            "The law of Oregon, not West Virginia. Richmond, Oregon 23219.",
        ),
        (
            cell("Audit", "clause", AUDIT, f"1. Audits. {AUDIT} It pays for that.\n\n2. Fees are due.", [AUDIT]),
            "",
            "2. Fees are due.",
        ),
        (
            cell("Minimum", "clause", MINIMUM, f"{REFUND}\n\n1. {MINIMUM}\n\n2. Fees are due.", [MINIMUM]),
            "",
            "2. Fees are due.",
        ),
    ],
)
def test_a_value_is_altered_at_every_place_as_it_was_written(item, value, text):
    copy = altered_item(item, 0)
    (document,) = copy.documents
    assert (copy.answer, document.text.partition("3. Line")[0].strip()) == (value, text)
    assert document.text[document.places[1][0] :] == FILLER


@pytest.mark.parametrize(
    ("item", "reason"),
    [
        (cell("End", "date", "2025-03-01", "It runs for one year from 1 March 2024."), NOT_STATED),
        (cell("End", "date", "2025-03-01", "It runs for one year, from 1 March 2024 to 1 March 2025."), STILL_READABLE),
        (cell("Start", "date", "2024-03-01", "It starts on 1 March 2024. Rent is due from March 1st."), STILL_READABLE),
        (cell("Term", "duration", "2 years", "A term of 2 years, from 1 May 2024 to 30 April 2026."), STILL_READABLE),
        (cell("Renewal", "duration", "1 year", "It renews for one year, on each anniversary."), STILL_READABLE),
        (cell("Notice", "duration", "30 days", "Invoices are due in 30 days."), NOT_STATED),
        (cell("Cap", "money", "$5,000", "The cap is $5,000. In figures: 5000."), STILL_READABLE),
        (cell("Fee", "money", "$6,000", "The fee is $6,000, in four instalments of $1,500."), STILL_READABLE),
        (cell("Fee", "money", "$6,000", "The fee is $6,000: $1,000 now and $5,000 later."), STILL_READABLE),
        (cell("Parties", "names", "Acme Ltd; Birch Inc.", "Acme Ltd sells."), NOT_STATED),
        (cell("Law", "text", "Ohio; Texas", "The laws of Ohio and Texas govern."), NOT_ONE_VALUE),
        (cell("Access", "clause", AUDIT, AUDIT, [AUDIT]), STILL_READABLE),
        (cell("Assignable", "yes_no", "Yes", "It may be assigned."), NOT_ONE_VALUE),
    ],
)
def test_a_cell_is_left_out_unless_its_new_answer_is_certain(item, reason):
    with pytest.raises(LeftOutError, match=reason):
        altered_item(item, 0)


def scripted_reader(original, text):
    """It knows where the original had its answer, and reads what the copy has there."""
    kind, before = original.metadata["type"], original.documents[0].text
    if kind == "clause":
        return [each for each in original.context["passages"] if each.split(" ... ")[0].strip() in text] or None
    answer = original.answer
    for ours, theirs in zip(*(re.split(r"(?<=[.;]) +(?=[A-Z])|\n\n", each) for each in (before, text)), strict=False):
        if ours == theirs:
            continue
        old, new = (re.findall(r"\w+|\W+", each) for each in (ours, theirs))
        for step, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            read = "".join(new[c:])
            if step != "equal" and kind == "names":
                for word, other in zip(old[a:b], new[c:d], strict=False):
                    answer = re.sub(rf"(?i)\b{word}\b", other, answer) if word.isalpha() else answer
            elif step != "equal":
                last = {"date": r"(?s).*?(?:\d{4}|\d[/-]\d+[/-]\d\d\b)", "duration": r"(?is).*?(?:day|month|year)"}
                return (re.match(last.get(kind, r"\W*\w+"), read) or [read])[0]
    return answer


def test_on_real_contracts_a_reader_follows_the_document_and_the_original_answers_fail(data):
    found = master_clauses.read(data / "contracts" / "master_clauses.csv")
    originals = {item.item_id: item for item in found.items}
    copies = altered_copies(found, CopiesRecipe(original=TaskSplit("cuad", "full"), seed=0, limit=60))
    task = FieldsTask("cuad", copies.settings)
    (scorer,), read, repeated = task.scorers, Counter(), Counter()
    for item in copies.items:
        original = originals[item.item_id]
        old = original.context["passages"] if item.metadata["type"] == "clause" else original.answer
        for totals, answer in ((read, scripted_reader(original, item.documents[0].text)), (repeated, old)):
            response = Response(json.dumps({"answer": answer}))
            totals.update(scorer.counts(item, response, Grades()))
            totals.update(task.score(item, response, "official").counts)
    size = len(copies.items)
    assert size >= 200
    assert read["follows"] > 0.95 * size and read["right"] > 0.95 * read["new"]
    assert repeated["follows"] == 0 and repeated["old"] > 0.98 * size


READER = """
import re

def answer(item):
    text = item["documents"][0]["text"].replace("Governing", "")
    found = re.search(r"laws of (?:the State of )?([A-Z]\\w+)|([A-Z]\\w+) law\\b", text)
    return found and (found[1] or found[2]) if item["columns"]["field"] == "Law" else None

answer.version = "1"
"""


def test_copies_run_when_named_follow_edits_of_the_table_and_go_with_it(tmp_path, monkeypatch):
    folder, home = Path(shutil.copytree(ROOT / "tests/versions/inputs/fields", tmp_path / "review")), tmp_path / "home"
    table = folder / "contract_review.csv"
    monkeypatch.chdir(tmp_path)
    Path("reader.py").write_text(READER)

    def rows(sql):
        return la.sql(sql, home=home).rows()

    made = la.generate(table, home=home)
    (summary,) = made.tasks
    assert (summary.task, summary.cases, made.problems) == ("contract_review", 4, [])
    assert la.evaluate(table, f"predictions:{table}", home=home).task_splits == [("contract_review", "test")]

    la.evaluate(table, [f"predictions:{table}", "python:reader.py:answer"], split="generated", home=home)
    rates = "SELECT metric, value FROM metrics WHERE split = 'generated' AND model LIKE 'predictions:%'"
    assert {("follows_document_rate", 0), ("old_answer_rate", 1), ("score", 0)} <= set(rows(rates))
    laws = "SELECT DISTINCT verdict FROM altered_results WHERE model LIKE 'python:%' AND field = 'Law'"
    assert rows(laws) == [("follows the document",)]

    exported = la.export("altered-contracts", tmp_path / "out", home=home).path / "contract_review"
    assert len(list(exported.glob("*/*.txt"))) == summary.questions
    assert "14 March 2024" not in (exported / "Start" / "Invented Supply Agreement.txt").read_text(encoding="utf-8")
    assert len(list(csv.reader((exported / "answers.csv").read_text(encoding="utf-8").splitlines()))) == 5

    copies = "SELECT item_id, answer, document_ids::VARCHAR FROM items WHERE split = 'generated'"
    before = set(rows(copies))
    table.write_text(table.read_text(encoding="utf-8").replace("Delaware", ""), encoding="utf-8")
    la.evaluate(table, "python:reader.py:answer", split="generated", home=home)
    assert [row[0] for row in before ^ set(rows(copies))] == ["Invented Software Licence__Law"]

    with pytest.raises(ConfigError, match="Unknown task to generate 'scotus"):
        la.generate(table, tasks="scotus*", home=home)
    la.forget(table, erase=True, home=home)
    assert not rows(copies) and not list(home.glob("generated/*"))
