"""A real server with log-probabilities, structured output and a prefix cache: llama.cpp's."""

import csv
import json
import os
from dataclasses import replace

import pytest

import legal_assets as la
from legal_assets.core.records import Message, Prompt, Status
from legal_assets.models.meter import Budget, Meter
from tests.llama_server import llama_server, llama_server_program
from tests.mock_openai import writing

LEASE = "An invented lease. " + " ".join(f"The tenant of flat {number} pays rent monthly." for number in range(25))


@pytest.fixture(scope="module", autouse=True)
def installed():
    if not llama_server_program():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("llama-server is not on PATH; .ci/run installs it")


@pytest.fixture(scope="module")
def url():
    with llama_server() as base_url:
        yield base_url


@pytest.fixture
def home(url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    entry = {"model": "openai:small", "settings": {"base_url": url, "reasoning_tokens": 0}}
    (tmp_path / "models.yaml").write_text(json.dumps({"models": {"small": entry}}))
    return tmp_path / "home"


def test_the_sample_is_answered_and_letters_have_log_probabilities(home):
    la.evaluate((), "small", tasks=["scotus_advocate", "legal_ptp"], limit=1, max_tokens=8, baselines=False, home=home)
    outputs = la.sql("SELECT task, status, prompt_tokens, detail FROM outputs", home=home).rows()
    assert {row[:2] for row in outputs} == {("scotus_advocate", "ok"), ("legal_ptp", "ok")}
    details = [json.loads(detail) for *_, detail in outputs]
    assert not any("adapted" in each or "tokens_estimated" in each for each in details)
    assert any(each.get("logprobs") for each in details)
    billed = la.sql("SELECT count(*), sum(prompt_tokens) FROM spend", home=home).row(0)
    assert billed == (len(outputs), sum(row[2] for row in outputs))


def test_a_judged_task_gets_a_verdict_in_the_form_that_was_asked_for(home, tmp_path):
    with (tmp_path / "capitals.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [("question", "rubric"), ("What is the capital of France?", "Names Paris (1 point)")]
        )
    la.evaluate(tmp_path / "capitals.csv", "small", judge="small", max_tokens=12, baselines=False, home=home)
    assert "Paris" in la.sql("SELECT output FROM outputs", home=home).item()
    assert la.sql("SELECT grade FROM grades", home=home).item() in (0, 1)


def test_turns_and_a_schema_reach_the_model(url, ask):
    turns = (Message("user", "My name is Zorblat."), Message("assistant", "Hello."))
    schema = {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}
    request = writing("What is my name?", messages=turns, schema=schema | {"additionalProperties": False})
    assert json.loads(ask([request], base_url=url)[0].output) == {"name": "Zorblat"}


def test_a_document_is_computed_once_though_the_server_has_four_slots(url, ask):
    questions = [writing(f"{LEASE}\nWho pays for flat {number}?", max_tokens=1) for number in range(8)]
    responses = ask(questions, base_url=url)
    assert sum(each.computed_tokens for each in responses) <= 1.5 * responses[0].prompt_tokens


def test_with_512_tokens_for_all_slots_every_request_is_answered(backend):
    requests = [writing(f"{number}. {LEASE[:480]}", max_tokens=8) for number in range(4)]
    bills = {}
    with llama_server("--ctx-size", 512) as url:
        model = backend(base_url=url, retries=0)
        model.meter = Meter(Budget(), bills.__setitem__)
        responses = dict(model.answer(requests))
        ((_, cut),) = model.answer([replace(requests[0], prompt=Prompt(context=LEASE * 2))])
    assert [(each.status, each.truncated) for each in responses.values()] == [(Status.OK, False)] * 4
    assert any("Context size has been exceeded" in (bill.error or "") for bill in bills.values())
    assert (cut.status, cut.truncated) == (Status.OK, True)
