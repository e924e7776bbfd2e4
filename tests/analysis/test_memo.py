"""The memo, the grid of contracts and an answer's evidence, tried in a browser on an invented firm's matters."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import legal_assets as la
from legal_assets.analysis.contests import Contest, Matter, PairedTests, Score
from legal_assets.analysis.ranking import Pair, Table
from legal_assets.analysis.recommendation import Recommendation, overall_verdict
from legal_assets.analysis.report.marking import Mark, in_its_place
from legal_assets.core.records import Document
from tests.analysis import firm, invented
from tests.analysis.views import VIEWS, Reader, sheets, squeezed
from tests.mock_openai import MockOpenAI
from tests.study import Study
from tests.support import Cli

SEARCHER = "python:searcher"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = firm.build_firm(tmp_path_factory.mktemp("firm"))
    la.report(home=home)
    return home


@pytest.fixture(scope="module")
def one_matter(home, tmp_path_factory):
    path = tmp_path_factory.mktemp("matter") / "one.html"
    Cli(home)("report", "--task", "lea*", "--model", "cloud", "--model", SEARCHER, "-o", path)
    return path


def memo_row(page, model):
    cells = page.locator("#memo tr", has_text=model).locator("[data-label]").all()
    return {cell.get_attribute("data-label"): " ".join(cell.text_content().split()) for cell in cells}


def open_answer(page, model, question):
    page.select_option("#model", model)
    page.locator("#answers tbody tr", has_text=question).click()
    return page.locator("#item")


def test_the_memo_counts_each_systems_answers(reader, page):
    decision = "Choose careful for review. There is no clear choice for the rest."
    reader.sees(
        "#memo", decision, "The worst doubt", "What would change it", "25 of 36", "$0.0020", "slow:", "a local server"
    )
    assert page.locator("#memo .decision + .notice").text_content().startswith("The worst doubt")
    reader.sees_names_beside_scores("#memo tbody tr")
    assert list(memo_row(page, "hasty").values()) == [
        *("25 of 36 5 as absent", "10", "0", "1 of 6", "2 of 7"),
        *("–", "–", "–", "not known: answers from a file"),
    ]
    assert memo_row(page, "careful")["Declined"] == "1"
    # The judge took the answer to q1 as right, and the reviewer did not.
    assert list(memo_row(page, SEARCHER).values())[:7] == [
        "14 of 16",
        "1",
        "0",
        "1 of 1",
        "1 of 31",
        "1 of 31",
        "$0.020",
    ]
    cloud = memo_row(page, "cloud")
    assert (cloud["Cost per question"], cloud["Documents sent to"]) == ("$0.0020", "a local server")
    assert re.fullmatch(r"[< \d.]+ s slow: [< \d.]+ s", cloud["Median time"])
    expect(page.locator("#memo")).to_contain_text("also went to a judge: judge (a local server)")
    page.locator("#memo tr", has_text="hasty").locator("[data-label='False quotations'] a").click()
    expect(page.locator("#count")).to_contain_text("of 2 answers")


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        (".decision { display: none }", "not shown"),
        (".decision { opacity: 0.1 }", "see-through"),
        (".decision { color: #bbb }", "too faint"),
        (".decision { font-size: 6px !important }", "too small"),
        (".decision { width: 20px; overflow: hidden; white-space: nowrap }", "past the edge"),
    ],
)
def test_a_reader_does_not_see_what_cannot_be_read(page, style, fault):
    page.add_style_tag(content=style)
    with pytest.raises(AssertionError, match=fault):
        Reader(page, VIEWS["phone"]).sees("#memo", "no clear choice for the rest")


def test_the_memo_is_one_sheet_and_answers_are_printed_whole_and_only_when_filtered(reader, page):
    if reader.view.is_printed:
        first, *rest = sheets(page, "Letter")
        assert "Choose careful" in first and "Signed" in first and "All findings" in rest[0]
        assert "Go ahead today" not in " ".join(rest)
    page.fill("#search", "sentence")
    if reader.view.is_printed:
        assert set(map(int, re.findall(r"(\d+)\.", squeezed("".join(sheets(page)))))) >= set(range(1500))
    reader.sees("#answers", "Invented sentence 0." if reader.view.is_printed else "…")


def test_a_cell_opens_its_values_and_its_passage_in_its_clause(reader, page):
    reader.sees("#contracts", "Supply 11 & Co.txt", "Non-compete", "false quotation")
    expect(page.locator("#grid tbody tr")).to_have_count(firm.CONTRACTS)
    expect(page.locator("#grid tbody .cell.bad")).to_have_count(11)
    page.get_by_label("hasty, Non-compete in Supply 1 & Co.txt: wrong, with a false quotation").click()
    expect(page.locator(".sides pre")).to_have_text([firm.NON_COMPETE, firm.NON_COMPETE.replace("12", "24")])
    caption = "altered Supply 1 & Co.txt, clause 2, '24' for '12'"
    expect(page.locator("#item .caption")).to_have_text(caption)
    expect(page.locator("#item mark")).to_have_text(firm.NON_COMPETE.rstrip("."))
    reader.sees("#item", caption, firm.NON_COMPETE.replace("12", "24"), "Each party keeps its own records.")
    page.keyboard.press("Escape")
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#item")).to_contain_text("not found The contract has no such passage.")
    page.keyboard.press("Escape")

    page.select_option("#grid-system", "careful")
    page.check("#grid-errors")
    expect(page.locator("#grid tbody .cell")).to_have_text(["✓ $500,000", "? missed", "· rightly absent"])
    page.locator("#grid tbody .cell").first.click()
    expect(page.locator("#item pre:has(mark)")).to_contain_text("$500,000. Fraud is not <b>capped</b>.")


def test_back_closes_an_answer_and_stays_at_the_grid(reader, page):
    page.locator("#grid button").last.click()
    place = page.evaluate("scrollY")
    page.go_back()
    expect(page.locator("#item")).to_be_hidden()
    assert page.evaluate("scrollY") == place and "open=" not in page.url
    page.go_forward()
    reader.sees("#item", "Non-compete in Supply 11 & Co.txt")


def test_a_disagreement_opens_with_its_quotation_citation_and_source_marked(reader, page):
    row = page.locator("#judges tr", has_text=SEARCHER)
    reader.sees(row, "94%")
    row.get_by_text("list 1").click()
    expect(page.locator("#answers .verdict")).to_have_text(["wrong"])
    page.locator("#answers tbody tr").click()
    dialog = page.locator("#item")
    marks = [firm.SUBLETTING.replace("written", "oral"), "Brown v. Board of Education, 347 U.S. 483 (1999)"]
    reader.sees(dialog, "The reviewer gave 0 of 100. The judge gave 100.", "lease.txt, clause 2", *marks)
    expect(dialog.locator("pre mark.bad")).to_have_text(marks)
    expect(dialog.locator("pre mark.good")).to_have_text("[1]")
    expect(dialog.locator(".caption", has_text="[1]")).to_have_text("found [1] lease.txt, clause 2")


def test_a_fault_shows_its_points_and_a_long_answer_is_whole(reader, page):
    dialog = open_answer(page, "cloud", "tenant 3 ")
    expect(dialog.locator(".caption .verdict.bad")).to_have_text(["0 of 3 points", "fault: -4"])
    reader.sees(dialog, "0 of 3 points", "fault: -4")
    page.keyboard.press("Escape")
    assert firm.LONG_ANSWER in open_answer(page, "cloud", "tenant 0 ").locator("pre").all_text_contents()
    reader.sees(dialog, *(f"sentence {number}." for number in (0, 750, 1499)))
    assert "corrected" not in page.inner_text("main").lower().replace("corrected for", "").replace(
        "intervals are not", ""
    )


def test_a_report_on_one_matter_holds_nothing_of_the_others(home, one_matter, tmp_path):
    whole = (home / "report.html").read_text(encoding="utf-8")
    of_questions = [firm.IN_QUESTIONS, "leases", "lease.txt", "cloud", "searcher"]
    of_review = [firm.IN_REVIEW, "review/test", "Supply 1", "careful"]
    of_hasty = ["hasty", firm.MADE_UP]
    assert all(word in whole for word in (*of_questions, *of_review, *of_hasty))
    for html, kept, left_out in (
        (one_matter.read_text(encoding="utf-8"), of_questions, of_review + of_hasty),
        (la.report(tmp_path, models="careful", home=home).report.html, of_review, of_questions + of_hasty),
    ):
        assert [word for word in (*kept, *left_out) if word in html] == kept
    for wrong, cause in (({"tasks": "reveiw"}, "review"), ({"tasks": "review", "models": "cloud"}, "no result on")):
        with pytest.raises(la.LegalAssetsError, match=cause):
            la.report(tmp_path, home=home, **wrong)


def test_a_report_on_one_matter_has_its_own_memo(reader, one_matter):
    reader.page.goto(one_matter.as_uri())
    reader.sees("#memo", "Which system to choose for leases", "How sure that is", "What would change it", SEARCHER)
    assert "careful" not in reader.page.content()


@pytest.fixture(scope="module")
def six_contracts(tmp_path_factory):
    """The reports on a right and a wrong sheet, and then also on one that lacks a contract."""
    folder, clause = tmp_path_factory.mktemp("six"), "The Supplier shall not open a bakery in the town for 12 months."
    for n in range(6):
        (folder / f"{n}.txt").write_text(f"Invented agreement {n}. Liability is capped at $1,000. {clause}")

    def sheet(name, cap, quoted, contracts=6):
        rows = ([f"{n}.txt", cap, quoted] for n in range(contracts))
        return firm.write_csv(folder / f"{name}.csv", ["Contract", "Cap", "Non-compete"], rows)

    review, home = sheet("review", "$1,000", clause), folder / "home"
    right, wrong = sheet("right", "$1,000", clause), sheet("wrong", "$5", clause.replace(" not", ""))
    la.evaluate(review, [f"predictions:{each}" for each in (right, wrong)], home=home)
    both = la.report(folder / "both.html", home=home).path
    la.evaluate(review, f"predictions:{sheet('short', '$1,000', clause, 5)}", home=home)
    return both, la.report(home=home).path


def test_the_memo_says_that_six_contracts_are_too_few_and_what_a_sheet_lacks(reader, six_contracts):
    reader.page.goto(six_contracts[0].as_uri())
    reader.sees("#memo", "too few to tell any lead from chance", "more documents or cases", "gave 6 false quotations")
    reader.page.locator("#grid .misquoted").first.click()
    reader.sees("#item", "leaves out 'not'")
    reader.page.goto(six_contracts[1].as_uri())
    reader.sees("#memo", "2 of 12 answers in its file are missing or unusable: short.csv has no row for 5.txt")
    assert "fail" not in reader.page.inner_text("#memo")


def test_named_systems_are_tested_against_the_baseline_and_their_samples_are_stated(tmp_path):
    """Both are worse than always giving the commonest answer."""
    rows = [[f"Is invented lease {n} void?", "Yes" if n else "No"] for n in range(30)]
    data, home = firm.write_csv(tmp_path / "leases.csv", ["question", "answer"], rows), tmp_path / "home"

    def poor(prompt):
        return "Yes" if "lease 2" in prompt or "lease 1" in prompt else "No"

    def worse(prompt):
        return "No"

    la.evaluate(data, [poor, worse], samples=2, home=home)
    html = la.report(tmp_path, models="python:*", items=False, home=home).report.html
    assert "python:poor leads, but is not clearly better than a rule with no model" in html
    assert "<small>of 60</small>" in html and html.count("2 replies to each question") >= 2
    assert "Only the systems that were picked" in html


def test_a_report_without_items_holds_no_text_column_or_file_name(home, tmp_path):
    html = la.report(tmp_path, items=False, home=home).report.html
    assert "Choose careful" in html and "Problems with input files: 0 errors and" in html
    assert not [word for word in (firm.IN_QUESTIONS, firm.IN_REVIEW, "Supply 1", ".txt", ".csv") if word in html]


@pytest.fixture(scope="module")
def report_with_long_names(tmp_path_factory):
    home, folder = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("data") / "firm"
    folder.mkdir()
    for task in ("leases", "sales"):
        invented.write_task(folder / f"{task}.csv", 12)
    (folder / "sales.csv").write_text((folder / "sales.csv").read_text().replace("void", "sold"))
    names = [f"an-organisation/a-model-with-a-very-long-name-that-goes-on-and-on-instruct-{n}" for n in range(5)]

    def reply(call):
        """Only on sales, and only when terse, is the first model behind."""
        flipped = "sold" in call.prompt and call.body["messages"][0]["role"] == "system"
        number = invented.number_in(call.prompt)
        return invented.right_answer(number + (number < 4 and (call.body["model"] == names[0]) == flipped))

    with MockOpenAI(reply) as server:
        invented.serve(home, server, *names)
        invented.run(home, folder, *names)
        invented.run(home, folder, *names[:4], variant="terse", system="Be terse.")
    return la.report(home=home).path


def test_long_names_fit_one_sheet_and_an_order_is_checked_on_each_task(reader, report_with_long_names):
    page = reader.page
    page.goto(report_with_long_names.as_uri())
    reader.sees("#memo", "firm (the mean of 2 tasks)", "more items")
    expect(page.locator("#memo tbody tr")).to_have_count(9)
    assert "Signed" in sheets(page, "Letter")[0]
    holds, flips = "On leases, the order of the models holds", "On sales, the order of the models does not hold"
    reader.sees("#variants", holds, flips)


@pytest.fixture(scope="module")
def report_on_part_of_laiw(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("part"))
    study.write("legal_lqa", 12)

    def reply(call):
        """`first` is right without a system prompt, and `second` with one. Always A has a macro F1 of 16.7."""
        is_right = (call.body["model"] == "second") == (call.body["messages"][0]["role"] == "system")
        return "ABC"[int(re.search(r"question (\d+)", call.prompt)[1]) % 3] if is_right else "A"

    with MockOpenAI(reply) as server:
        invented.serve(study.home.root, server, "first", "second")
        invented.run(study.home.root, study.data, "first", "second")
        invented.run(study.home.root, study.data, "first", "second", variant="terse", system="Be terse.")
    return la.report(home=study.home.root).path


def test_a_study_on_part_of_a_benchmark_has_its_scores_and_says_that_the_order_flips(reader, report_on_part_of_laiw):
    reader.page.goto(report_on_part_of_laiw.as_uri())
    expect(reader.page.locator("#variants .score span")).to_have_text(["100.0", "16.7", "16.7", "100.0"])
    reader.sees("#variants", "the order of the models does not hold")


def recommendation(scores, clear):
    """A score that is negative stands for an incomplete one. `clear` are the models that the first one beats."""
    ranked = [Score(model, abs(value), None, None, value > 0, False) for model, value in scores.items()]
    gap = Pair("b", "t", "test", 0, 0, 5, 1, 9, 0.01, 50, 50, True, 0.01, a=ranked[0].model, b="")
    pairs = [replace(gap, b=each.model, significant=each.model in clear) for each in ranked[1:]]
    contest = Contest(None, "t", "test", ranked, {"t": ranked})
    vars(contest)["tests"] = PairedTests(tasks=[Table("t", "t", "test", [], pairs, {}, None)])
    return Recommendation(Matter(contest, None))


@pytest.mark.parametrize(
    ("scores", "clear", "verdict"),
    [
        ({"a": 90, "b": 80, "c": 70}, "bc", "Choose a."),
        ({"a": 90, "b": 80, "c": 70}, "b", "No clear choice between a and c."),
        ({"a": 90, "baseline:x": 88, "b": 80}, "b", "No choice yet: a leads, but is not clearly better than a rule"),
        ({"a": 90, "b": 80, "c": -85}, "b", "Choose a, of the systems with a complete result."),
        ({"a": 90, "b": 80, "c": -95}, "b", "No choice yet: the highest scores so far are incomplete (c)."),
        ({"a": 90, "b": -20}, "b", "No choice yet: only a has a complete result."),
        ({"a": 90, "baseline:x": 10}, ["baseline:x"], "There is nothing to choose between: a is the only system here."),
        ({"baseline:x": 10}, "", "No system was tested"),
    ],
)
def test_a_system_is_chosen_only_where_the_tests_support_it(scores, clear, verdict):
    found = recommendation(scores, list(clear))
    assert found.verdict.startswith(verdict) and bool(found.choice) == verdict.startswith("Choose")
    assert overall_verdict([found, found]).startswith("Choose") == bool(found.choice)


def test_a_system_whose_requests_all_failed_is_not_overlooked():
    alone = recommendation({"a": 90}, [])
    found = Recommendation(Matter(replace(alone.matter.contest, failed=["b"]), None))
    assert found.verdict == "No choice yet: only a has a complete result."


def test_a_passage_in_a_long_page_comes_with_the_lines_around_it():
    lines = [f"Line {number} of an invented page." for number in range(400)]
    text = "\n".join(lines)
    start = text.index(lines[200])
    before, passage, after = in_its_place(Document("a.pdf", text, ((0, "page 1"),)), Mark(start, start + 8, "plain"))
    assert before.text.startswith("… Line 190 of") and passage.text == "Line 200" and after.text.endswith("page. …")
