"""Review tables to items, and replies to outcomes, without the pipeline."""

import csv
import json
import time
from datetime import datetime
from types import SimpleNamespace

import openpyxl
import pytest

from legal_assets.core.errors import InputError, NearMissError
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Document, Response
from legal_assets.files.candidate import Candidate
from legal_assets.scoring.values import ValueType
from legal_assets.tasks.base import Source
from legal_assets.tasks.cuad import master_clauses
from legal_assets.tasks.fields.benchmark import BENCHMARK
from legal_assets.tasks.fields.cells import Field, cell_item
from legal_assets.tasks.fields.task import FieldsTask

CLAUSE = "No such sale shall be made to any other bakery in Kent for 12 months after the term."
NO_CLAUSE = "There is no non-compete clause in this agreement."
ONLY_THE_VENUE = "This agreement is governed by Delaware law; New York is only the venue."
TEXT = f"Acme Ltd and Birch Inc. agree.\nIt starts on 1 February 2024. The cap is $5,000.\n{CLAUSE}\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "contracts").mkdir()
    for name in ("a.txt", "B & C.txt"):
        (tmp_path / "contracts" / name).write_text(f"{name}\n{TEXT}")
    return tmp_path


def write(folder, rows, settings=None, name="review.csv"):
    with (folder / name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    if settings:
        (folder / name).with_suffix(".yaml").write_text(settings)
    return folder / name


def read(path):
    found = BENCHMARK.recognise(Candidate(path))
    return BENCHMARK.read(found.feeds[0], [Source(path, "", "fields", found.kind, found.feeds)])


def test_a_workbook_as_a_firm_keeps_it_needs_no_task_file(folder):
    book = openpyxl.Workbook()
    for row in (
        ["Project Flour: contract review"],
        [],
        ["No.", "Agreement", "Start", "Cap", "Notice\n(days)", "Exclusive", "Non-compete", "Cap (source)", "Reviewer"],
        [1, "A", datetime(2024, 2, 1), "$5,000", 30, "Y", CLAUSE, "The cap is $5,000.", "Jo"],
        [2, "b _ c.TXT", "3 May 2021", "N/A", None, None, "None", None, "Jo"],
        [None, "Total", None, "$5,000"],
    ):
        book.active.append(row)
    book.save(folder / "review.xlsx")
    found = read(folder / "review.xlsx")
    assert found.problems == []
    assert dict(found.settings["columns"]) == {
        "Start": "date",
        "Cap": "money",
        "Notice (days)": "duration, in days",
        "Exclusive": "yes_no, an empty cell means no",
        "Non-compete": "clause",
        "No.": "not asked",
        "Reviewer": "not asked",
    }
    assert [item.answer for item in found.items[:5]] == ["2024-02-01", "$5,000", "30", "Y", CLAUSE]
    assert found.items[1].context["passages"] == ["The cap is $5,000."]
    assert found.items[5].documents[0].text.startswith("B & C.txt")
    assert found.items[1].metadata == {"document": "A", "field": "Cap", "type": "money"}


def test_dates_that_could_be_day_or_month_first_are_refused_until_the_order_is_known(folder):
    rows = [["Contract", "Start"], ["a.txt", "01/02/2024"], ["B & C.txt", "03/04/2024"]]
    with pytest.raises(InputError, match=r"'Start' could be day or month first.*line 2.*`date_order: day_first`"):
        read(write(folder, rows))
    shown = read(write(folder, [*rows[:2], ["B & C.txt", "13/04/2024"]]))
    told = read(write(folder, rows, "date_order: month_first"))
    assert [found.items[0].context["date_order"] for found in (shown, told)] == ["day_first", "month_first"]
    with pytest.raises(InputError, match="with the day first and with the month first"):
        read(write(folder, [rows[0], ["a.txt", "13/04/2024"], ["B & C.txt", "04/13/2024"]], "kind: fields"))


def test_each_row_or_cell_that_cannot_be_used_is_named_and_the_rest_is_kept(folder):
    (folder.parent / "outside.txt").write_text(TEXT)
    rows = [["Contract", "Cap"], ["a.txt", "ask Jo"], ["B & C.txt", "$5"], ["b & c", "$6"], ["d.txt", ""], ["", "$1"]]
    found = read(write(folder, [*rows, ["../outside.txt", ""]], "fields: {Cap: money}"))
    assert [item.answer for item in found.items] == ["$5"]
    expected = [
        "line 2, column 'Cap': 'ask Jo' cannot be read as the type money",
        "line 4: b & c is in line 3 too",
        "line 5: the contract d.txt is not in",
        "line 6: names no contract",
        "line 7: the contract ../outside.txt lies outside",
    ]
    assert [problem.cause[: len(start)] for problem, start in zip(found.problems, expected, strict=True)] == expected
    assert not any(problem.warning for problem in found.problems)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("fields: {Cap: mony}", "Did you mean 'money'"),
        ("fields: {Cup: money}", "has no column 'Cup'"),
        ("fields: {Cap: {descripton: x}}", "did you mean 'description'"),
        ("kind: fields\ncolumns: {document: File}", "has no column 'File'"),
        ("kind: fields\nlabels: [a, b]", "`labels` is not for a task of kind fields"),
    ],
)
def test_a_fault_in_the_task_file_is_named(folder, settings, cause):
    with pytest.raises(InputError, match=cause):
        read(write(folder, [["Contract", "Cap"], ["a.txt", "$5"]], settings))


def test_questions_about_contracts_and_sheets_that_answer_a_task_are_no_review_tables(folder):
    questions = write(folder, [["Contract", "Question", "Answer"], ["a.txt", "Who?", "Acme"]], name="questions.csv")
    assert BENCHMARK.recognise(Candidate(questions)) is None
    with pytest.raises(NearMissError, match="none of its contracts is in"):
        BENCHMARK.recognise(Candidate(write(folder, [["Contract", "Cap"], ["z.pdf", "$5"]], name="far.csv")))
    write(folder, [["Contract", "Cap"], ["a.txt", "$5"]], "kind: fields")
    sheet = write(folder, [["Contract", "Cap"], ["a.txt", "$6"]], name="vendor.csv")
    assert BENCHMARK.recognise(Candidate(sheet)).feeds == ()


def test_a_table_with_a_column_for_each_contract_is_refused(folder):
    with pytest.raises(InputError, match="has a column for each contract; transpose it"):
        read(write(folder, [["Field", "a.txt", "B & C.txt"], ["Cap", "$5", "$6"]]))


def test_a_row_may_name_a_contract_with_its_amendment(folder):
    found = read(write(folder, [["Contract", "Cap"], ["a.txt; B & C.txt", "$5"]]))
    (request,) = FieldsTask("t", {}).requests(found.items, RunOptions(), found.items)
    assert request.prompt.context.count(CLAUSE) == 2


def reply(answer, passage=None):
    return json.dumps({"answer": answer, "passage": passage})


@pytest.mark.parametrize(
    ("kind", "expected", "output", "outcome", "status"),
    [
        ("money", "$5,000", reply("USD 5k", "The cap is $5,000."), "right", "found"),
        ("money", "$5,000", f"Here it is:\n```json\n{reply(5000)}\n```", "right", None),
        ("money", "$5,000", '<think>Is it $6?</think>{"answer": "$5,000", "passage": "The cap i', "right", None),
        ("money", "$5,000", "**Answer:** $5,000\n**Passage:** The cap is $5,000.", "right", "found"),
        ("money", "$5,000", reply("$5,000,000", "agree. It starts on 1 February 2025."), "wrong", "altered"),
        ("money", "$5,000", "A lot", "wrong", None),
        ("money", "$5,000", reply(None), "missed", None),
        ("money", "$5,000", "Sorry, I cannot find a cap.", "missed", None),
        ("money", "", reply("$9", "Liability is limited to nine dollars."), "invented", "not found"),
        ("money", "", "", "rightly absent", None),
        ("money", "N/A", reply("Not specified"), "rightly absent", None),
        ("date", "2024-02-01", "01/02/2024", "wrong", None),
        ("names", "Acme Ltd; Birch Inc.", reply(["Birch, Inc.", "ACME LIMITED"]), "right", None),
        ("yes_no", "No", reply(False), "right", None),
        ("yes_no", "No", reply(None), "missed", None),
        ("yes_no", "No", "No, there is no such clause.", "right", None),
        ("money", "", reply("No cap"), "rightly absent", None),
        ("money", "", reply("Unlimited"), "invented", None),
        ("clause", CLAUSE, reply(f"{CLAUSE[:-1]}\n\nand Birch Inc. agree"), "right", "found"),
        ("clause", CLAUSE, reply(f"{CLAUSE}\n\nBirch must never bake any bread."), "wrong", "not found"),
        ("yes_no", "", "No", "invented", None),
        ("clause", CLAUSE, reply(CLAUSE), "right", "found"),
        ("clause", CLAUSE, reply("Yes", CLAUSE), "right", "found"),
        ("clause", CLAUSE, "Yes", "wrong", None),
        ("clause", CLAUSE, CLAUSE.replace("12", "24"), "wrong", "altered"),
        ("clause", CLAUSE, "No", "missed", None),
        ("clause", "Yes", CLAUSE, "right", "found"),
        ("clause", "Yes", "Birch must never bake any bread.", "wrong", "not found"),
        ("clause", "", CLAUSE, "invented", "found"),
        ("clause", "", "There is no non-compete clause in this contract.", "rightly absent", None),
        ("text", "", "The governing law is not specified.", "rightly absent", None),
        ("text", "", "Governing law: Not specified", "rightly absent", None),
        ("text", "", "The excerpt provided does not explicitly state the governing law.", "rightly absent", None),
        ("text", "", "Not addressed in this section", "rightly absent", None),
        ("text", "", "Nothing found", "rightly absent", None),
        ("text", "", "{}", "rightly absent", None),
        ("text", "", "```json\nnull\n```", "rightly absent", None),
        ("text", "", '{"Non-compete": null}', "rightly absent", None),
        ("text", "", "Schedule 2", "invented", None),
        ("text", "", "Not specified, but presumably New York", "invented", None),
        ("text", "", "Not specified in the contract (New York)", "invented", None),
        ("text", "", "I cannot find it. New York law applies.", "invented", None),
        ("date", "", "I cannot find an end date. Either party may give 30 days' notice.", "rightly absent", None),
        ("duration", "", "I cannot find it. Probably 30 days.", "invented", None),
        ("date", "2027-03-31", "Not explicitly stated; calculated as 31 March 2027", "right", None),
        ("money", "", "None (uncapped)", "rightly absent", None),
        ("money", "None (uncapped)", reply(None), "missed", None),
        ("clause", "", "No non-compete", "rightly absent", None),
        ("clause", "", "No (see clause 7)", "rightly absent", None),
        ("clause", "", f"{NO_CLAUSE} Section 7 only covers confidentiality.", "rightly absent", None),
        ("clause", "", f"{NO_CLAUSE} You may wish to check the 2 schedules.", "rightly absent", None),
        ("clause", "", f"{NO_CLAUSE} The agreement will expire in 2030.", "rightly absent", None),
        ("clause", "", "No such sale shall be made", "invented", "found"),
        ("clause", "", "No such sale may be made", "invented", "altered"),
        ("clause", "", "No refunds", "invented", "not found"),
        ("clause", "", "No non-compete applies outside Kent", "invented", "not found"),
        ("clause", "", "No. 5 Mill Lane is let", "invented", "not found"),
        ("text", "New York", "**Answer:** New York\n\n**Explanation:** Section 12 says so.", "right", None),
        ("text", "New York", "**Answer:** Ohio\n\n**Explanation:** New York", "wrong", None),
        ("duration", "30 days", '30 days.\n\nPassage: "The cap is $5,000."', "right", "found"),
        ("duration", "30 days", "30 days\n\nCorrection: 60 days", "wrong", None),
        ("yes_no", "No", "No\n\nSection 9 forbids it.", "right", None),
        ("yes_no", "Yes", "No\n\nSection 9 forbids it.", "wrong", None),
        ("yes_no", "Yes", "**Non-compete:** Yes", "right", None),
        ("yes_no", "Yes", "Yes, the contract does not state a limit.", "right", None),
        ("clause", CLAUSE, f'The non-compete clause is:\n\n"{CLAUSE}"', "right", "found"),
        ("clause", CLAUSE, f'Yes. Section 7 states: "{CLAUSE}" [1]', "right", "found"),
        ("clause", CLAUSE, f'The clause is:\n\n"{CLAUSE.replace("12", "24")}"', "wrong", "altered"),
        ("clause", CLAUSE, f'Birch shall pay a fine as follows:\n\n"{CLAUSE}"', "wrong", "not found"),
        ("clause", "Yes", 'Answer: Yes\nSource: "Birch must never bake any bread."', "wrong", "not found"),
        ("clause", "Yes", 'Yes\nEvidence: "Birch must never bake any bread." (Section 7)', "wrong", "not found"),
        ("clause", "Yes", 'Answer: Yes\nCitation: Section 7, "Birch must never bake bread."', "wrong", "not found"),
        ("clause", "Yes", "Answer: Yes\nSource: Section 7", "right", None),
        ("clause", CLAUSE, f'Answer: Yes\nEvidence: "{CLAUSE}"', "right", "found"),
        ("clause", CLAUSE, f"Answer: Yes\nSource: Section 7\nEvidence: {CLAUSE}", "right", "found"),
        ("duration", "3 years", "N/A - 3 year fixed term, no renewal", "missed", None),
        ("date", "2020-03-01", "Not specified (March 1, 2020 is only the signing date)", "missed", None),
        ("date", "Perpetual", "Perpetual; the agreement does not explicitly state an end date", "right", None),
        ("money", "Uncapped", "Uncapped - the contract does not specify a limit in Section 9", "right", None),
        ("text", "New York", "New York; the agreement does not specify a venue", "right", None),
        ("text", "New York", f"New York\n\n{ONLY_THE_VENUE}", "wrong", None),
        ("date", "2020-03-01", "March 1, 2020\n\nThe agreement is effective April 1, 2020.", "wrong", None),
        *(
            (kind, "", output, "rightly absent", None)
            for kind, output in [
                ("duration", "The contract does not specify a renewal term. It expires after 3 years."),
                ("duration", "I cannot find a renewal term. It is typically 1 year, but this one will end in 2030."),
                ("duration", "N/A (fixed 3 year term)"),
                ("duration", "N/A (perpetual agreement)"),
                ("duration", "Not found; possibly redacted"),
                ("duration", "Not specified. It is likely covered in a separate order form."),
                ("money", "Not specified. The contract only mentions a $500 late fee."),
                ("money", "None. Liability is unlimited."),
                ("money", "N/A - no limitation of liability"),
                ("date", "Not stated (the agreement refers to the 2009 Plan)"),
                ("text", "None found, but please verify"),
                ("text", "Not mentioned, but it may be in another part of the contract."),
                ("names", "I could not find one, but it may be in a schedule."),
                ("clause", "N/A - no cap"),
            ]
        ),
    ],
)
def test_the_outcome_of_a_reply(kind, expected, output, outcome, status):
    passages = [expected] if kind == "clause" and expected else []
    item = cell_item("a.txt", [Document("a.txt", TEXT)], Field("Non-compete", ValueType(kind)), expected, passages)
    ((_, row),) = FieldsTask("t", {}).details(item, Response(output))
    assert (row["outcome"], row.get("passage_status")) == (outcome, status)


@pytest.mark.parametrize(
    ("kind", "output"),
    [("duration", "30 days" + "\n" * 16000 + "x"), ("money", "Not specified. $1" + ",000" * 1000)],
    ids=["empty lines", "long figure"],
)
def test_a_reply_that_repeats_itself_is_judged_quickly(kind, output):
    item, task = cell_item("a.txt", [Document("a.txt", TEXT)], Field("F", ValueType(kind)), ""), FieldsTask("t", {})
    start = time.process_time()
    task.judged(item, Response(output))
    assert time.process_time() - start < 1


def outcomes(found, answer, passage=None):
    task = FieldsTask("t", found.settings)
    return [task.judged(item, Response(reply(answer, passage)))[1] for item in found.items]


def test_a_clause_in_the_reviewers_own_words_takes_a_passage_on_the_same_matter(folder):
    rows = [["Contract", "Non-compete"], ["a.txt", "One year, Kent bakeries only, starts on expiry"], ["B & C", CLAUSE]]
    found = read(write(folder, rows))
    (problem,) = found.problems
    assert problem.warning and problem.cause.startswith("line 2, column 'Non-compete'")
    assert outcomes(found, CLAUSE) == ["right", "right"]
    for other in ("Birch must never bake any bread.", "The cap is $5,000.", "Yes"):
        assert outcomes(found, other) == ["wrong", "wrong"]


@pytest.mark.parametrize(
    ("passage", "is_found"),
    [
        ("enant pays $5,000. It is unlawful to sub", True),
        ("lawful to sublet the shop.", False),
        ("The Tenant pays $5", False),
        ("It is unlawful to sublet the shop. ... The Tenant pays $5,000.", True),
        ("It is unlawful to ... Tenant pays $5,000.", False),
    ],
)
def test_a_passage_may_be_cut_within_a_word_or_join_sentences_in_another_order(passage, is_found):
    contract = Document("a.txt", "The Tenant pays $5,000. It is unlawful to sublet the shop.")
    item = cell_item("a.txt", [contract], Field("Rent", ValueType.MONEY), "$5,000")
    ((_, row),) = FieldsTask("t", {}).details(item, Response(reply("$5,000", passage)))
    assert (row["passage_status"] == "found") is is_found


def test_an_undecided_cell_is_named_and_not_taken_for_an_empty_one(folder):
    found = read(write(folder, [["Contract", "Law", "Cap"], ["a.txt", "TBC", "?"], ["B & C", "Ohio", "$5"]]))
    assert [item.answer for item in found.items] == ["Ohio", "$5"]
    assert ["leaves the answer open" in problem.cause for problem in found.problems] == [True, True]


def test_what_follows_none_is_read_or_named(folder):
    rows = [["Contract", "Cap"], ["a.txt", "None, except $50,000 for data loss"], ["B & C", "None (uncapped)"]]
    found = read(write(folder, rows, "fields: {Cap: money}"))
    assert ["cannot be read as the type money" in problem.cause for problem in found.problems] == [True]
    assert outcomes(found, "Unlimited") == ["right"]


@pytest.mark.parametrize("header", ["Cap (CAD)", "Cap CAD"])
def test_a_dollar_sign_is_the_currency_of_its_header(folder, header):
    found = read(write(folder, [["Contract", header], ["a.txt", "$500,000"]]))
    assert outcomes(found, "CAD 500,000") + outcomes(found, "USD 500,000") == ["right", "wrong"]


def test_a_column_with_yes_or_no_in_every_row_is_asked_for_one_of_them(folder):
    found = read(write(folder, [["Contract", "Audit", "Sole"], ["a.txt", "Yes", "Yes"], ["B & C", "Yes", ""]]))
    requests = FieldsTask("t", {}).requests(found.items, RunOptions(), found.items)
    assert ['"answer": null' in request.prompt.tail for request in requests] == [False, True] * 2
    assert outcomes(found, "No") == ["wrong", "missed", "wrong", "rightly absent"]


def test_none_among_yes_and_no_is_a_no(folder):
    found = read(write(folder, [["Contract", "Audit"], ["a.txt", "Yes"], ["B & C", "None"]]))
    assert outcomes(found, "No") == ["wrong", "right"]


def test_a_value_that_the_table_gives_only_a_passage_for_is_neither_right_nor_invented(folder):
    rows = [["Contract", "End", "End (passage)"], ["a.txt", "", CLAUSE], ["B & C", "", ""]]
    assert outcomes(read(write(folder, rows)), "2031-01-01", CLAUSE) == ["rightly absent", "invented"]


def test_the_clauses_of_all_parts_of_a_long_contract_are_kept():
    other = "The Buyer may sell bread in any county of England."
    contract = Document("a.txt", f"{other} {'More words. ' * 100}{CLAUSE}")
    item = cell_item("a.txt", [contract], Field("Non-compete", ValueType.CLAUSE), CLAUSE, [CLAUSE])
    task = FieldsTask("t", {})
    (request,) = task.requests([item], RunOptions(), [item])
    solver = task.solve(item, request, SimpleNamespace(fits=lambda each: len(each.prompt.context) < 1000))
    assert len(next(solver)) == 2
    with pytest.raises(StopIteration) as end:
        solver.send([Response(reply(other)), Response(reply(CLAUSE))])
    finding, outcome = task.judged(item, end.value.value)
    assert (finding.passages, outcome) == ((other, CLAUSE), "right")


@pytest.mark.parametrize(
    ("kind", "passage", "given"),
    [
        ("list", "It also covers Spain.", "France; Germany; Spain"),
        ("list", "Bread is sold throughout Iberia.", "France; Germany"),
        ("list", None, "France; Germany"),
        ("names", "It also covers Spain.", "France; Germany"),
    ],
)
def test_the_entries_of_a_list_are_kept_from_each_part_that_has_a_real_passage(kind, passage, given):
    first = "It covers France and Germany."
    contract = Document("a.txt", f"{first} {'More words. ' * 100}It also covers Spain.")
    item = cell_item("a.txt", [contract], Field("Territories", ValueType(kind)), given)
    task = FieldsTask("t", {})
    (request,) = task.requests([item], RunOptions(), [item])
    solver = task.solve(item, request, SimpleNamespace(fits=lambda each: len(each.prompt.context) < 1000))
    next(solver)
    with pytest.raises(StopIteration) as end:
        solver.send([Response(reply("France; Germany", first)), Response(reply("Spain", passage))])
    finding, outcome = task.judged(item, end.value.value)
    assert (finding.text, finding.lookup.status, outcome) == (given, "found", "right")


def test_a_passage_gets_its_page_and_span_from_a_systems_sources():
    start = TEXT.index("The cap")
    contract = Document("a.pdf", TEXT, ((0, "page 1"), (30, "page 2")))
    item = cell_item("a.pdf", [contract], Field("Cap", ValueType.MONEY), "$5,000")
    response = Response("$5,000", sources=["a.pdf", {"document": "a.pdf", "start": start, "end": start + 17}])
    ((_, row),) = FieldsTask("t", {}).details(item, response)
    assert (row["passage_place"], TEXT[row["passage_start"] : row["passage_end"]]) == ("page 2", "The cap is $5,000")


def test_the_real_table_gives_every_cell_and_its_own_answers_are_all_right(data):
    found = master_clauses.read(data / "contracts" / "master_clauses.csv")
    assert (len(found.items), found.problems) == (40 * 41, [])
    task = FieldsTask("cuad", found.settings)
    replies = (
        item.context["passages"] if item.metadata["type"] == "clause" and item.answer else item.answer
        for item in found.items
    )
    outcomes = [
        task.judged(item, Response(reply(answer)))[1] for item, answer in zip(found.items, replies, strict=True)
    ]
    assert [item.item_id for item, outcome in zip(found.items, outcomes, strict=True) if "right" not in outcome] == []
    assert 0.6 < outcomes.count("rightly absent") / len(outcomes) < 0.75


def test_sources_without_an_answer_invent_nothing_and_a_cut_off_reply_is_unreadable():
    item = cell_item("a.txt", [Document("a.txt", TEXT)], Field("Non-compete", ValueType.CLAUSE), "")
    task = FieldsTask("t", {})
    searched = task.score(item, Response("", sources=[{"document": "a.txt", "text": CLAUSE}]), "official")
    assert searched.counts == {"rightly_absent": 1, "correct": 1, "unreadable": 0}
    assert task.score(item, Response("Text. Text. Text.", cut_off=True), "official").counts["unreadable"] == 1
