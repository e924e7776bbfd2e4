"""What the report, `compare` and the UI's states say when a file was edited after its results were made."""

import json

import pytest
from playwright.sync_api import expect

import legal_assets as la
from legal_assets.core.errors import InputError
from legal_assets.core.home import Home
from legal_assets.defs.states import Kind, result_states
from legal_assets.engine.evaluation import publish
from legal_assets.engine.verdicts import assess
from legal_assets.store.partitions import Key
from legal_assets.store.reading import query
from legal_assets.store.store import Store
from legal_assets.tasks.custom.benchmark import OwnTasks
from tests.analysis.invented import reply, run, serve, write_task
from tests.mock_openai import MockOpenAI


@pytest.fixture
def home(tmp_path):
    with MockOpenAI(reply) as server:
        serve(tmp_path / "home", server, "right100", "right30")
        run(tmp_path / "home", write_task(tmp_path / "leases.csv"), "right100", "right30")
        yield tmp_path / "home"


def test_an_edit_that_no_run_has_read_is_a_reason_for_doubt(home):
    warning = "leases.csv has changed since a run last read it, so its results may be out of date."
    assert warning not in la.compare("right100", "right30", home=home).warnings
    write_task(home.parent / "leases.csv", edited=[3])
    assert warning in la.compare("right100", "right30", home=home).warnings
    assert warning in la.rank("right100", "right30", home=home).warnings
    assert warning in la.report(home=home).report.html


def test_a_query_sees_a_deleted_file_and_an_edited_dependency_without_status(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (data := tmp_path / "data").mkdir()
    write_task(data / "leases.csv", 2), write_task(data / "wills.csv", 2)
    (tmp_path / "prompt.txt").write_text("A")
    (tmp_path / "product.py").write_text("def answer(prompt):\n    return 'A'\n")
    entry = {"model": "python:product.py:answer", "settings": {"revision": 1, "depends_on": ["prompt.txt"]}}
    (tmp_path / "models.yaml").write_text(json.dumps({"models": {"product": entry}}))
    run(tmp_path / "home", data, "product")

    def complete():
        return set(la.sql("SELECT task FROM results WHERE complete", home=tmp_path / "home")["task"])

    assert complete() == {"leases", "wills"}
    (data / "wills.csv").unlink()
    assert complete() == {"leases"}
    (tmp_path / "prompt.txt").write_text("B.")
    assert complete() == set()


def test_the_filter_leaves_out_changed_items_and_the_winners_lead_is_positive(home, watched):
    write_task(home.parent / "leases.csv", edited=range(10))
    run(home, (), "right30")
    (gap,) = la.compare("right100", "right30", home=home).tasks
    page = watched.page
    page.goto(la.report(home=home).path.as_uri())
    expect(page.locator("#memo")).to_contain_text("No choice yet: only right30 has a complete result.")
    expect(page.locator("#memo")).to_contain_text(f"right100 leads right30 by {gap.difference:.1f} points")
    page.select_option("#model", "right30")
    page.select_option("#worse-than", "right100")
    shown = set(page.locator("#answers td:first-child small").all_text_contents())
    assert shown and shown <= {flip.item_id for flip in gap.flips}
    expect(page.locator("#count")).to_contain_text(f"of {len(gap.flips)} answers")


def test_a_table_that_breaks_below_its_header_is_not_green(home):
    (home.parent / "leases.csv").write_text('id,question,answer\n"broken')
    key = Key("leases", "test", "right100")
    found = assess(Store(Home(home)))
    state = result_states(found.now, [key], found.work, [])[key]
    assert state.kind is Kind.STALE and "can no longer be read" in state.why and "leases.csv" in state.why
    html = la.report(items=False, home=home).report.html
    assert "can no longer be read" in html and "leases.csv" not in html


def test_a_file_that_an_upgraded_reader_refuses_is_stale_after_any_step(home, monkeypatch):
    def refuse(*_):
        raise InputError(home.parent / "leases.csv", "is ambiguous")

    monkeypatch.setattr(OwnTasks, "reader_version", "a later one")
    monkeypatch.setattr(OwnTasks, "read", refuse)
    publish(Store(Home(home)))
    rows = query(Home(home), "SELECT complete, stale_reason FROM results")
    assert rows and all(not row["complete"] and "can no longer be read" in row["stale_reason"] for row in rows)


def test_rotated_requests_do_not_lower_the_share_of_unreadable_replies(tmp_path):
    rows = "".join(f"Invented question {number}?,one,two,three,A\n" for number in range(10))
    (tmp_path / "quiz.csv").write_text("question,A,B,C,answer\n" + rows)

    def model(prompt):
        return "It depends." if "question 0" in prompt else "A"

    run(tmp_path / "home", tmp_path / "quiz.csv", model, rotations=True)
    assert la.sql("SELECT requests, unreadable FROM health", home=tmp_path / "home").row(0) == (30, 0.1)
    assert "no answer could be read in 1 of 10 replies" in la.report(home=tmp_path / "home").report.html
