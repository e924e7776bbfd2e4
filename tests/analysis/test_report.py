import json
import re
import shutil
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from legal_assets.analysis import drawing
from legal_assets.analysis.report import canvas
from legal_assets.analysis.report.document import build_report
from legal_assets.analysis.report.pool import TextPool
from legal_assets.analysis.report.source import open_source
from legal_assets.core.home import Home
from legal_assets.store.store import Store
from tests.analysis.results import HOSTILE_REPLIES, ODD_MODEL


@pytest.fixture(scope="module")
def folder(stored, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    done = stored("report", "-o", folder / "report.html", "--charts", folder / "charts")
    assert done.stdout.strip() == str(folder / "report.html")
    return folder


@pytest.fixture
def page(watched, folder):
    address = (folder / "report.html").as_uri()
    watched.page.goto(address)
    yield watched.page
    assert (watched.errors, watched.requests) == ([], [address])


def item_data(html):
    return json.loads(re.search(r'<script id="item-data"[^>]*>(.*?)</script>', html, re.DOTALL)[1])


def test_the_leaderboard_shows_the_stored_scores(page, stored):
    (row,) = stored.rows(
        "FROM leaderboard WHERE model = 'baseline:overlap' AND level = 'total' AND protocol = 'official'"
    )
    shown = page.locator(".board tr", has_text="baseline:overlap")
    expect(shown).to_contain_text("{score:.1f} ({ci_low:.1f} to {ci_high:.1f})".format_map(row))
    expect(shown.locator("td").first).to_have_text(str(row["rank"]))
    expect(page.locator(".board tr.published")).to_have_count(18)
    partial = page.locator(".board tr", has_text=ODD_MODEL)
    expect(partial).to_contain_text("tasks missing")
    scores = stored.rows("FROM task_scores WHERE model = ? AND protocol = 'official' ORDER BY task", ODD_MODEL)
    expect(partial.locator(".score span")).to_have_text([f"{each['value']:.1f}" for each in scores])


def test_the_report_has_every_part(page, stored):
    f1 = stored.value("SELECT value FROM metrics WHERE metric = 'overlap_f1' AND protocol = 'official'")
    expect(page.locator("#metrics tbody tr").first).to_contain_text(f"{100 * f1:.1f}")
    summary = stored.value("SELECT summary FROM checks WHERE NOT passed LIMIT 1")
    expect(page.locator("#warnings")).to_contain_text(summary)
    expect(page.locator("#modes svg")).to_contain_text("scotus_prediction")
    gain = stored.value("SELECT max(gain) FROM accuracy_by_mode WHERE mode = 3 AND protocol = 'official'")
    expect(page.locator("#modes")).to_contain_text(f"{100 * gain:.1f} (")
    expect(page.locator("#method")).to_contain_text("seeded bootstrap")
    expect(page.locator("#left-out")).to_contain_text("No item is left out")


def test_filtering_and_opening_an_item(page, stored):
    where = "model = 'baseline:overlap' AND task = 'scotus_justice' AND mode = 3"
    page.select_option("#task", "scotus_justice/published")
    page.select_option("#model", "baseline:overlap")
    page.select_option("#mode", "3")
    page.select_option("#verdict", "wrong")
    wrong = stored.value(f"SELECT count(*) FROM answers WHERE {where} AND score = 0")
    expect(page.locator("#count")).to_contain_text(f"1 to 20 of {wrong} answers")
    page.click("#next")
    expect(page.locator("#count")).to_contain_text("21 to ")

    page.locator("#answers tbody tr").first.click()
    item_id = page.text_content("#item-title")
    (output,) = stored.rows(f"FROM outputs WHERE {where} AND item_id = ?", item_id)
    assert page.locator("#item pre").all_text_contents()[-2:] == [output["output"], output["prompt"]]
    expect(page.locator("#item .verdict").first).to_have_text("wrong")
    page.keyboard.press("Escape")
    page.fill("#search", "no such words anywhere")
    expect(page.locator("#count")).to_have_text("No answer matches.")


def test_a_citation_item_is_marked_text(page, stored):
    page.select_option("#task", "citations_de/validation")
    page.locator("#answers tbody tr").first.click()
    where = "FROM citation_errors WHERE item_id = ? AND cause = 'not_found'"
    missed = [row["text"] for row in stored.rows(where, page.text_content("#item-title"))]
    marked = "".join(page.locator("#item pre mark.miss").all_text_contents())
    assert missed and all(text in marked for text in missed)
    assert '"citations"' not in page.text_content("#item")


def test_the_audit_says_what_is_wrong(page):
    expect(page.locator("#warnings")).to_contain_text("A simple rule with no model scores far from chance")
    expect(page.locator("#warnings")).not_to_contain_text("Not met")


def test_hostile_replies_stay_text(page):
    page.select_option("#model", ODD_MODEL)
    for reply in HOSTILE_REPLIES:
        page.fill("#search", " ".join(reply.upper().split()[:2]))
        page.locator("#answers tbody tr").click()
        assert reply in page.locator("#item pre").all_text_contents()
        page.get_by_role("button", name="Close").click()
    assert (page.locator("script").count(), page.locator("img, svg b, th b").count()) == (2, 0)


def test_charts_are_saved_with_their_text(folder):
    names = {path.name for path in (folder / "charts").iterdir()}
    charts = [f"laiw_imported_{level}" for level in ("total", "BIR", "LFI", "CLA")] + ["scotus_published_modes"]
    assert {f"{chart}.{suffix}" for chart in charts for suffix in ("png", "svg")} <= names
    texts = [each.text for each in ElementTree.parse(folder / "charts/laiw_imported_total.svg").iterfind(".//{*}text")]
    assert texts.index("GPT-4") < texts.index("ChatGPT") < texts.index("Llama-7B") < texts.index(ODD_MODEL)
    with Image.open(folder / "charts/laiw_imported_total.png") as picture:
        assert picture.width > 800


def test_a_png_draws_chinese_or_knows_that_it_cannot(monkeypatch):
    def chart(label):
        return canvas.Canvas("Größe", [label], width=2, row_height=0.3)

    if not chart("盗窃").characters_without_font():
        assert chart("盗窃").png() != chart("诈骗").png()
    monkeypatch.setattr(drawing, "_fonts", lambda: ["DejaVu Sans"])
    assert chart("盗窃").characters_without_font() == set("盗窃")
    assert ">盗窃<" in chart("盗窃").svg()


def test_a_report_without_items_holds_no_reply(stored, cli):
    shutil.copytree(stored.home, cli.home, symlinks=True)
    cli("report", "--no-items")
    html = (cli.home / "report.html").read_text(encoding="utf-8")
    assert item_data(html) == {"lines": [], "texts": [], "items": []}
    assert "left out on request" in html
    assert str(stored.home.parent) not in html


def test_an_empty_home_and_a_wrong_path_are_explained(stored, cli, folder):
    assert "no results" in cli("report", status=2).stderr
    assert "is a file" in stored("report", "-o", folder / "report.html" / "x.html", status=2).stderr


def test_a_report_that_is_too_large_takes_its_items_from_each_task_in_turn(stored):
    with open_source(Store(Home(stored.home))) as source:
        report = build_report(source, most_bytes=700_000)
    assert 650_000 < len(report.html.encode()) < 700_000
    items, sample = item_data(report.html)["items"], report.sample
    asked = stored.value("SELECT count(DISTINCT (task, split, item_id)) FROM outputs")
    assert f"leaves out {asked - len(items):,} of {asked:,} items" in " ".join(report.html.split())
    partial = [count for where, count in sample.shown.items() if count < sample.asked[where]]
    assert len(sample.shown) == len(sample.asked) and max(partial) - min(partial) <= 1


def test_long_texts_are_whole_while_there_is_room():
    pool, answer, contract = TextPool(), "word " * 6000, "clause\n" * 10 + "x" * 50_000
    numbers = pool.add(answer), pool.add_document(contract)

    def texts():
        return ["\n".join(json.loads(pool.lines[n]) for n in json.loads(pool.texts[number])) for number in numbers]

    assert all("characters left out of this report" in text for text in texts())
    pool.restore(60_000)
    assert texts()[0] == answer and list(pool.shortened(documents=True).values()) == [contract] and pool.bytes < 60_000
    pool.restore(200_000)
    assert texts() == [answer, contract]


def test_the_kinds_of_citation_error_are_counted_and_every_chart_can_be_read(reader, page, stored):
    count = "SELECT count(*) FROM citation_errors WHERE cause = 'boundary' AND error = ?"
    cells = page.locator("#metrics .counts tr", has_text="Found with other ends").locator(".number")
    expect(cells).to_have_text([str(stored.value(count, error)) for error in ("miss", "false_alarm")])
    reader.sees("main", "Found with other ends", "scotus_prediction", "No item is left out")


def test_a_report_on_one_task_of_a_benchmark_has_no_total_of_the_others(stored):
    total = stored.value("SELECT max(score) FROM leaderboard WHERE benchmark = 'scotus' AND level = 'total'")
    with open_source(Store(Home(stored.home)), tasks=["scotus_justice"]) as source:
        html = build_report(source, items=False).html
    assert "scotus_justice" in html and "There is no total" in html
    assert not [word for word in (f">{total:.1f}<", "scotus_advocate", "refex", "legal_lqa") if word in html]
