"""What a reader of the report looks for, tried in a browser."""

import json
import re

import pytest
from playwright.sync_api import expect

import legal_assets as la
from legal_assets.core.records import Item, Response
from legal_assets.tasks.citations.diagnosis import Diagnosis
from legal_assets.tasks.citations.page import Page
from legal_assets.tasks.citations.printing import diagnosis_lines
from legal_assets.tasks.citations.task import Comparison
from tests.analysis.results import FAULT, build_study, write_outs
from tests.analysis.views import sheets


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = build_study(tmp_path_factory.mktemp("study"))
    la.report(home=home)
    return home


def test_the_findings_give_the_verdict_of_compare_and_the_doubts(page, home):
    (gap,) = la.compare("right90", "right70", tasks="clauses", home=home).tasks
    assert gap.verdict == "A is better"
    for sentence in (
        "Choose right90, of the systems with a complete result.",
        f"right90 leads right70 by {gap.difference:.1f} points (95% interval {gap.ci_low:.1f} to {gap.ci_high:.1f})",
        "right90 is clearly better than baseline:random",
        "The worst doubt. faulty on clauses/test: 4 of 60 requests failed.",
        "right50 on clauses/test is a limited run: 5 of 60 items.",
        "10 of 60 requests were refused",
    ):
        expect(page.locator("#findings")).to_contain_text(sentence)
    expect(page.locator(".board tr", has_text="right50")).to_contain_text("5 of 60")


def test_the_matrix_has_the_verdicts_of_the_command_below_it(page, home):
    models = page.text_content("#differences code").split(" --task")[0].split()[2:]
    (table,) = la.compare(models, tasks="clauses", home=home).tasks
    cells = page.locator(".matrix td.score").all_text_contents()
    assert sorted(cell.replace("*", "") for cell in cells) == sorted(pair.difference_text for pair in table.pairs)
    expect(page.locator(".matrix .clear")).to_have_count(sum(pair.significant for pair in table.pairs))


def test_cost_and_variants_stand_beside_the_scores(page):
    # 100 prompt tokens at 2 dollars a million, and 2 output tokens at 8.
    expect(page.locator("#cost tr", has_text="right90+terse")).to_contain_text("0.2160")
    expect(page.locator("#cost svg")).to_contain_text("US dollars for 1,000 items")
    expect(page.locator("#variants tr", has_text="right90")).to_contain_text(re.compile(r"90\.0.*40\.0"))


def test_a_variants_wording_and_an_answers_system_prompt_are_shown(reader, page):
    reader.sees("#variants pre", "Be terse.")
    page.select_option("#model", "right90+terse")
    page.locator("#answers tbody tr").first.click()
    reader.sees("#item h4:text-is('System prompt') + pre", "Be terse.")


def test_a_breakdown_is_the_same_in_the_report_and_in_python(page, home):
    rows = la.breakdown("Area", models="right70+sampled", home=home).rows(named=True)
    assert {row["value"]: row["n"] for row in rows} == {"<b>lease</b>": 20, "sale": 40}
    shown = page.locator("#breakdowns tr", has_text="right70+sampled")
    for row in rows:
        expect(shown).to_contain_text("{score:.1f} ({ci_low:.1f} to {ci_high:.1f})".format_map(row))
    expect(page.locator("#breakdowns")).to_contain_text("<b>lease</b>")
    shown.get_by_text("n = 20").click()
    expect(page.locator("#count")).to_contain_text("of 40 answers")
    with pytest.raises(la.LegalAssetsError, match="area"):
        la.breakdown("arae", home=home)


def test_a_judged_answer_stands_beside_its_grade_and_reason(page, home):
    assert la.breakdown("office", home=home)["score"].to_list() == pytest.approx([55, 90])
    reviewed = la.sql("SELECT score_reviewed FROM review_summaries", home=home).item()
    expect(page.locator("#judges")).to_contain_text(f"{reviewed:.1f}")
    page.select_option("#task", "leases/test")
    page.fill("#search", "yes")
    page.locator("#answers tbody tr").first.click()
    expect(page.locator("#item")).to_contain_text(re.compile("90 of 100|The judge gave 90"))
    expect(page.locator("#item")).to_contain_text("It <b>agrees</b>.")


def test_what_a_got_wrong_and_b_right_is_opened_by_keyboard_and_sent_as_a_link(page, home):
    (gap,) = la.compare("right70", "right90", tasks="clauses", home=home).tasks
    lost = {flip.item_id for flip in gap.flips if flip.score_a < flip.score_b}
    page.select_option("#model", "right70")
    page.select_option("#worse-than", "right90")
    assert set(page.locator("#answers td:first-child small").all_text_contents()) == lost
    page.focus("#in-prompts")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    colleague = page.context.new_page()
    colleague.goto(page.url)
    expect(colleague.locator("#item-title")).to_have_text(page.text_content("#item-title"))
    expect(colleague.locator("#item")).to_be_visible()
    expect(colleague.locator("#count")).to_contain_text(f"of {len(lost)} answers")


def test_refusals_and_errors_are_named(page):
    page.select_option("#model", "faulty")
    for verdict, count in (("refused", 10), ("unreadable", 0), ("failed", 4)):
        page.select_option("#verdict", verdict)
        assert page.locator("#answers .verdict").all_text_contents() == [verdict] * count
    expect(page.locator("#answers")).to_contain_text(FAULT)
    expect(page.locator("#warnings")).to_contain_text(FAULT)


def test_the_whole_page_can_be_read_and_a_name_stands_beside_its_score(reader, page):
    reader.sees("main", "US dollars for 1,000 items")
    reader.sees_names_beside_scores(".board tr:has(th[scope] + .score)")
    is_dark = reader.view.theme == "dark"
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 20, 20)" if is_dark else "rgb(255, 255, 255)")
    assert page.locator("#answers .verdict").first.bounding_box()["x"] < reader.view.width - 50


def test_all_14_imported_tasks_are_shown_and_printed(watched, data, tmp_path):
    folder, page = data / "laiw_outputs/synthetic-open", watched.page
    for model in ("first", "second"):
        la.import_outputs(folder, model, home=tmp_path)
    page.goto(la.report(home=tmp_path).path.as_uri())
    expect(page.locator(".board tr", has_text="first")).to_contain_text("511 of 11,605")
    expect(page.locator(".board thead")).to_contain_text("BIR")
    expect(page.locator("#memo")).to_contain_text("No choice yet: no system has a complete result.")
    printed = " ".join(sheets(page))
    scores = la.sql(
        "SELECT task, ci_low, ci_high FROM metrics WHERE metric = 'score' AND model = 'first'", home=tmp_path
    )
    assert scores["task"].n_unique() == 14
    # These stand in a section that is closed on the screen.
    assert all(f"({low:.1f} to {high:.1f})" in printed for _, low, high in scores.drop_nulls().rows())
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 718, "height": 1000})
    assert page.evaluate("document.documentElement.scrollWidth") == 718


def test_the_diagnosis_counts_links_and_marks_a_wrong_type(reader):
    def citations(kind):
        return json.dumps({"citations": [{"type": kind, "span": {"start": 5, "end": 14}}]})

    item = Item("invented", "invented", "Nach § 823 BGB haftet er.", citations("law"))
    comparison = Comparison(item, Response(citations("case"), detail={"offsets": True}))
    written, diagnosis, page = Page(), Diagnosis(), reader.page
    written.add(comparison)
    diagnosis.add(comparison)
    findings = {"engine": "e", "data_dir": "d", "split": "s"} | diagnosis.findings()
    page.set_content(written.render(findings))
    assert ["Wrong", "type", "1", "1"] in [line.split() for line in diagnosis_lines(findings)]
    assert page.locator("#totals tr", has_text="Wrong type").locator("td").all_text_contents() == ["1", "1"]
    reader.sees("body", "Wrong type", "§ 823 BGB")
    page.emulate_media(media="print")
    mark = page.locator(page.get_by_role("link", name="§ 823 BGB").first.get_attribute("href"))
    expect(mark).to_have_text("§ 823 BGB")
    expect(mark).to_have_css("outline-style", "double")


@pytest.fixture(scope="module")
def report_on_other_questions(tmp_path_factory):
    folder = tmp_path_factory.mktemp("imported")
    for model, shift in (("first", 0), ("second", 1)):
        (file,) = write_outs(folder / model, "legal_lqa", ["AB"[shift]] * 12, ["A"] * 12).iterdir()
        rows = enumerate(json.loads(file.read_text()))
        file.write_text(json.dumps([row | {"prompt_0": f"Question {n + shift} on leases"} for n, row in rows]))
        la.import_outputs(file, model, home=folder / "home")
    return la.report(home=folder / "home").path


def test_imported_outputs_on_other_questions_are_not_paired(reader, report_on_other_questions):
    page = reader.page
    page.goto(report_on_other_questions.as_uri() + "#items?model=second&worse-than=first")
    reader.sees("#memo", "They have no scored item in common")
    expect(page.locator("#differences")).to_have_count(0)
    expect(page.locator("#count")).to_have_text("No answer matches.")
