import json
import re
import shutil
from xml.etree import ElementTree

import duckdb
import pytest
from PIL import Image
from playwright.sync_api import expect

from legal_assets.analysis import drawing
from legal_assets.analysis.exports import exporter
from legal_assets.analysis.report import canvas
from legal_assets.analysis.report.document import build_report
from legal_assets.analysis.report.source import Source
from legal_assets.core.home import Home
from legal_assets.store.partitions import Selection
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
    expect(page.locator(".board tr", has_text=ODD_MODEL)).to_contain_text("tasks missing")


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


# LAiW's 11,605 rows and 3,300 oral-argument questions in three modes, each answered by 20 models. No text repeats.
FULL_SIZE = """
    DELETE FROM items; DELETE FROM outputs; DELETE FROM scores;
    INSERT INTO items BY NAME
    SELECT if(i < 11605, 'legal_' || i % 14, 'scotus_' || i % 4) AS task, 'test' AS split, i::VARCHAR AS item_id,
           item_id AS cluster_id, md5(item_id) || repeat('法', 300) AS question, 'A' AS answer
    FROM range(14905) t(i);
    INSERT INTO outputs BY NAME
    SELECT 'model ' || m AS model, task, split, item_id, mode, 'ok' AS status, question || coalesce(mode, 0) AS prompt,
           if(mode IS NULL, md5(item_id || m) || repeat('院', 100), 'A') AS output
    FROM items, range(20) t(m), unnest(if(starts_with(task, 'scotus'), [1, 2, 3], [NULL])) modes(mode);
    INSERT INTO scores BY NAME
    SELECT model, task, split, item_id, mode, protocol, 'A' AS predicted, hash(item_id, model) % 101 AS score
    FROM outputs, unnest(['official', 'corrected']) t(protocol);
"""


def test_twenty_models_at_full_size_stay_under_20_mb(stored, tmp_path):
    path = exporter("duckdb")(Store(Home(stored.home)), Selection(tasks=["citations_de"]), tmp_path)
    with duckdb.connect(path) as connection:
        connection.execute(FULL_SIZE)
        report = build_report(Store(Home(stored.home)), Source(connection))
    assert 15e6 < len(report.html.encode()) < 20e6
    items = item_data(report.html)["items"]
    assert f"leaves out {14905 - len(items):,} of 14,905 items" in " ".join(report.html.split())
    assert {len(replies) for *_, replies in items} == {20, 60}
    assert len(report.sample.shown) == 18
    assert max(report.sample.shown.values()) - min(report.sample.shown.values()) <= 1
