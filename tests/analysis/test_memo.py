"""The memo, the grid of contracts and an answer's evidence, tried in a browser on an invented firm's matters."""

import re
from dataclasses import replace

import pypdfium2
import pytest
from playwright.sync_api import expect

import legal_assets as la
from legal_assets.analysis.contests import Contest, Matter, PairedTests, Score
from legal_assets.analysis.ranking import Pair, Table
from legal_assets.analysis.recommendation import Recommendation, overall_verdict
from legal_assets.analysis.report.marking import Mark, in_its_place
from legal_assets.core.records import Document
from tests.analysis import firm, invented
from tests.mock_openai import MockOpenAI
from tests.support import Cli

SEARCHER = "python:searcher"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = firm.build_firm(tmp_path_factory.mktemp("firm"))
    la.report(home=home)
    return home


def sheets(page):
    document = pypdfium2.PdfDocument(page.pdf(format="Letter"))
    return [" ".join(sheet.get_textpage().get_text_range().split()) for sheet in document]


def memo_row(page, model):
    cells = page.locator("#memo tr", has_text=model).locator("[data-label]").all()
    return {cell.get_attribute("data-label"): " ".join(cell.text_content().split()) for cell in cells}


def open_answer(page, model, question):
    page.select_option("#model", model)
    page.locator("#answers tbody tr", has_text=question).click()
    return page.locator("#item")


def test_the_memo_counts_each_systems_answers(page):
    expect(page.locator(".decision")).to_have_text("Choose careful for review. There is no clear choice for the rest.")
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


def test_the_memo_is_one_sheet_and_answers_are_printed_whole_and_only_when_filtered(page):
    first, *rest = sheets(page)
    assert "Choose careful" in first and "Signed" in first and "All findings" in rest[0]
    assert "Go ahead today" not in " ".join(rest)
    page.fill("#search", "sentence")
    expect(page.locator("#answers td").nth(3)).to_contain_text("…")
    assert set(map(int, re.findall(r"(\d+)\.", " ".join(sheets(page))))) >= set(range(1500))


def test_a_cell_opens_its_values_and_its_passage_in_its_clause(page):
    expect(page.locator("#grid tbody tr")).to_have_count(firm.CONTRACTS)
    expect(page.locator("#grid tbody .cell.bad")).to_have_count(11)
    page.get_by_label("hasty, Non-compete in Supply 1 & Co.txt: wrong, with a false quotation").click()
    expect(page.locator(".sides pre")).to_have_text([firm.NON_COMPETE, firm.NON_COMPETE.replace("12", "24")])
    expect(page.locator("#item .caption")).to_have_text("altered Supply 1 & Co.txt, clause 2, '24' for '12'")
    expect(page.locator("#item mark")).to_have_text(firm.NON_COMPETE.rstrip("."))
    expect(page.locator("#item pre:has(mark)")).to_contain_text("Each party keeps its own records.")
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


def test_back_closes_an_answer_and_stays_at_the_grid(page):
    page.locator("#grid button").last.click()
    place = page.evaluate("scrollY")
    page.go_back()
    expect(page.locator("#item")).to_be_hidden()
    assert page.evaluate("scrollY") == place and "open=" not in page.url
    page.go_forward()
    expect(page.locator("#item")).to_be_visible()


def test_a_disagreement_opens_with_its_quotation_citation_and_source_marked(page):
    row = page.locator("#judges tr", has_text=SEARCHER)
    expect(row).to_contain_text("94%")
    row.get_by_text("list 1").click()
    expect(page.locator("#answers .verdict")).to_have_text(["wrong"])
    page.locator("#answers tbody tr").click()
    dialog = page.locator("#item")
    expect(dialog).to_contain_text("The reviewer gave 0 of 100. The judge gave 100.")
    marks = [firm.SUBLETTING.replace("written", "oral"), "Brown v. Board of Education, 347 U.S. 483 (1999)"]
    expect(dialog.locator("pre mark.bad")).to_have_text(marks)
    expect(dialog.locator("pre mark.good")).to_have_text("[1]")
    expect(dialog.locator(".caption", has_text="[1]")).to_have_text("found [1] lease.txt, clause 2")


def test_a_fault_shows_its_points_and_a_long_answer_is_whole(page):
    dialog = open_answer(page, "cloud", "tenant 3 ")
    expect(dialog.locator(".caption .verdict.bad")).to_have_text(["0 of 3 points", "fault: -4"])
    page.keyboard.press("Escape")
    assert firm.LONG_ANSWER in open_answer(page, "cloud", "tenant 0 ").locator("pre").all_text_contents()
    assert "corrected" not in page.inner_text("main").lower().replace("corrected for", "").replace(
        "intervals are not", ""
    )


def test_a_report_on_one_matter_holds_nothing_of_the_others(home, tmp_path):
    whole = (home / "report.html").read_text(encoding="utf-8")
    of_questions = [firm.IN_QUESTIONS, "leases", "lease.txt", "cloud", "searcher"]
    of_review = [firm.IN_REVIEW, "review/test", "Supply 1", "careful"]
    of_hasty = ["hasty", firm.MADE_UP]
    assert all(word in whole for word in (*of_questions, *of_review, *of_hasty))
    Cli(home)("report", "--task", "lea*", "--model", "cloud", "--model", SEARCHER, "-o", tmp_path / "one.html")
    for html, kept, left_out in (
        ((tmp_path / "one.html").read_text(encoding="utf-8"), of_questions, of_review + of_hasty),
        (la.report(tmp_path, models="careful", home=home).report.html, of_review, of_questions + of_hasty),
    ):
        assert [word for word in (*kept, *left_out) if word in html] == kept
    for wrong, cause in (({"tasks": "reveiw"}, "review"), ({"tasks": "review", "models": "cloud"}, "no result on")):
        with pytest.raises(la.LegalAssetsError, match=cause):
            la.report(tmp_path, home=home, **wrong)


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


def test_a_folder_with_long_names_fits_one_sheet_and_an_order_is_checked_on_each_task(watched, tmp_path):
    home, folder = tmp_path / "home", tmp_path / "firm"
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
    page = watched.page
    page.goto(la.report(home=home).path.as_uri())
    expect(page.locator("#memo h1")).to_contain_text("firm (the mean of 2 tasks)")
    expect(page.locator("#memo tbody tr")).to_have_count(9)
    assert "Signed" in sheets(page)[0]
    expect(page.locator("#variants")).to_contain_text("On leases, the order of the models holds")
    expect(page.locator("#variants")).to_contain_text("On sales, the order of the models does not hold")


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
