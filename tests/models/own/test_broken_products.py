"""A product that was broken never passes the gate, with default settings."""

import json
from pathlib import Path

import pytest

import legal_assets as la
from tests.analysis.invented import number_in, right_answer, write_task
from tests.mock_openai import MockOpenAI, Reply

MODEL = "python:app.py:answer"
APP = """
import re
import rules

def answer(prompt):
    number = int(re.findall(r"clause (\\d+)", prompt)[-1])
    is_right = number < min(rules.KNOWN, int(open("system.txt").read()))
    return "no" if bool(number % 2) == is_right else "yes"
"""
SECRET = "invented/code=77123"


@pytest.fixture
def product():
    """It answers all of eight questions right, until `system.txt` or `rules.py` holds a lower number."""
    for name, text in {"app.py": APP, "rules.py": "KNOWN = 8", "system.txt": "8"}.items():
        Path(name).write_text(text)
    return write_task(Path("leases.csv"), 8)


def newly_wrong(found):
    assert found.passed == (not found.newly_wrong), found.failures
    return [each.item_id for each in found.newly_wrong]


def test_a_broken_prompt_file_or_module_fails_a_baseline_in_a_new_home(product):
    assert la.gate(MODEL, data=product, save="baseline.json", home="first")
    Path("system.txt").write_text("6")
    assert newly_wrong(la.gate(MODEL, data=product, baseline="baseline.json", home="new")) == ["q6", "q7"]

    # The stored result is now out of date, and nothing says so. The gate finds out by asking.
    Path("system.txt").write_text("8")
    Path("rules.py").write_text("KNOWN = 7")
    assert newly_wrong(la.gate(MODEL, baseline="baseline.json", home="first")) == ["q7"]
    Path("rules.py").write_text("KNOWN = (")
    (failure,) = la.gate(MODEL, home="first").failures
    assert "SyntaxError" in failure.detail


def test_run_prints_a_fall_and_the_gate_keeps_the_stored_options(product, cli):
    la.evaluate(product, MODEL, variant="terse", system="Be terse.", baselines=False, home=cli.home)
    Path("system.txt").write_text("2")
    printed = cli("run", "--model", f"{MODEL}+terse", "--no-baselines", cwd=Path.cwd()).stdout
    assert "100.0 to 25.0 (-75.0" in printed
    Path("system.txt").write_text("4")
    assert "50.0 is below 90" in cli("gate", f"{MODEL}+terse", "--min", 90, status=1).stdout
    assert la.sql("SELECT bool_and(prompt LIKE 'Be terse.%') FROM outputs", home=cli.home).item()


def test_a_broken_endpoint_fails_a_baseline_and_its_query_is_in_no_file(product, monkeypatch):
    def reply(call):
        number = number_in(call.body["q"])
        return Reply(200, {"answer": right_answer(number + (number in broken))})

    broken = set()
    monkeypatch.setenv("SEARCH_CODE", SECRET)
    with MockOpenAI(reply, route="/v1/ask?code=invented%2Fcode%3D77123&subscription-key=typed77123") as server:
        url = f"{server.url}/ask?code=${{SEARCH_CODE}}&subscription-key=typed77123"
        settings = {"url": url, "body": {"q": "{question}"}, "retries": 0}
        Path("models.yaml").write_text(json.dumps({"models": {"http:search": {"settings": settings}}}))
        assert la.gate("http:search", data=product, save="baseline.json", home="first")
        broken.add(3)
        assert newly_wrong(la.gate("http:search", data=product, baseline="baseline.json", home="new")) == ["q3"]
        server.reply = lambda call: (
            Reply(400, {"error": f"Bad {call.path}, {SECRET}"}) if "2" in call.body["q"] else reply(call)
        )
        assert not la.gate("http:search", min=0, home="first")
    la.report("first/report.html", home="first")
    la.export("csv", "first/export", home="first")
    assert "Bad" in str(la.sql("SELECT error FROM outputs", home="first"))
    assert [str(path) for path in Path("first").rglob("*") if path.is_file() and b"77123" in path.read_bytes()] == []
