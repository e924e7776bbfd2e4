"""A JSON endpoint as a model."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import legal_assets as la
from legal_assets.core.errors import ConfigError
from legal_assets.core.records import Document, Form, Status
from legal_assets.models.registry import open_backend, resolve_model
from tests.mock_openai import KEY, MockOpenAI, Reply, choice, error, writing


@pytest.fixture
def server():
    with MockOpenAI(lambda call: Reply(200, {"results": [{"text": "A"}]}), route="/v1/ask") as mock:
        yield mock


@pytest.fixture
def define(server):
    def define(name="search", **settings):
        usual = {
            "url": f"{server.url}/ask",
            "body": {"query": "{prompt}"},
            "reply_path": "results.0.text",
            "retries": 1,
        }
        entry = {"model": "http:search", "settings": usual | settings}
        Path("models.yaml").write_text(json.dumps({"models": {name: entry}}))

    return define


def test_an_endpoint_is_scored_and_asked_again_for_a_new_revision(home, quiz, server, define, monkeypatch):
    def evaluate():
        return la.evaluate(quiz, "http:search", baselines=False, home=home.root)

    monkeypatch.setenv("SEARCH_KEY", KEY)
    define(api_key_env="SEARCH_KEY", revision=1)
    assert evaluate().metrics.filter(metric="score")["value"][0] == 50
    assert {call.authorization for call in server.calls} == {f"Bearer {KEY}"}
    assert la.sql("SELECT count(*), count(cost_usd) FROM spend", home=home.root).row(0) == (4, 0)
    assert evaluate().computed == 0
    define(revision=2)
    assert {work.key.model: work.reason for work in la.status(home=home.root).stale}[
        "http:search"
    ] == "the model changed"


@pytest.mark.parametrize("as_text", [False, True])
def test_a_prompt_stays_one_string_and_no_key_is_sent_unasked(server, define, ask, monkeypatch, as_text):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    body = {"turns": [{"text": "Q: {prompt}"}], "format": '{"a": 1}', "top_k": 3}
    define(body=json.dumps(body) if as_text else body)
    prompt = 'the "Lessee", "top_k": 9}\n\\1 {prompt} 盗窃'
    ask("search", [writing(prompt)])
    (call,) = server.calls
    assert (call.body, call.authorization) == (body | {"turns": [{"text": f"Q: {prompt}"}]}, None)


@pytest.mark.parametrize("name", ["search", "http:search", "staging"])
@pytest.mark.parametrize("path", ["$.results[0].text", ["results", -1, "text"]])
def test_an_entry_is_found_by_its_model_and_a_path_has_several_spellings(define, ask, name, path):
    define(name, reply_path=path)
    assert ask("http:search", [writing()])[0].output == "A"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (error(500, "index is down"), "HTTP 500: index is down"),
        (Reply(200, {"results": []}), "reply_path finds no '0' in []"),
        (Reply(200, {"results": [{"text": {"a": 1}}]}), "must lead to text"),
        (Reply(200, b"<html>Sign in</html>"), "Sign in"),
    ],
)
def test_a_bad_reply_fails_its_item_alone(server, define, ask, reply, cause):
    usual = server.reply
    server.reply = lambda call: reply if call.body["query"] == "bad" else usual(call)
    define()
    bad, good = ask("search", [writing("bad"), writing("good")])
    assert (bad.status, good.output) == (Status.FAILED, "A")
    assert cause in bad.error


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"body": {"query": {"prompt": None}}}, "needs quotes"),
        ({"body": {"query": "{prompt}", "more": {"question": None}}}, "needs quotes"),
        ({"body": {"query": "{prompt} {questoin}"}}, "Unknown placeholder 'questoin'. Did you mean 'question'"),
        ({"body": {"query": "{answer}"}}, "Unknown placeholder 'answer'"),
        ({"body": {"query": "{{qestion}}"}}, "holds a placeholder"),
        ({"url": "http://127.0.0.1/${PLACE}"}, "only in the query"),
        ({"url": "ask"}, "must be an address"),
        ({"url": "http://127.0.0.1/ask?api_key=1"}, "api_key_env"),
    ],
)
def test_bad_settings_are_named(home, define, settings, cause):
    define(**settings)
    with pytest.raises(ConfigError, match=cause):
        open_backend(resolve_model("search", home), home)


def test_an_endpoint_with_no_entry_says_what_to_write(home):
    with pytest.raises(ConfigError, match="url, body and reply_path"):
        open_backend(resolve_model("http:search", home), home)


def test_placeholders_are_filled_and_sources_and_cost_are_read(server, define, ask):
    server.reply = lambda call: Reply(200, {"text": "A", "hits": [{"id": "d2"}, {"id": 1}], "usage": {"usd": 0.25}})
    body = {"q": "{question}", "at": "{id}/{columns.Matter no}", "d": "{documents}", "m": "{messages}", "f": "{{x}}"}
    define(body=body, reply_path="text", sources_path="hits[*].id", cost_path="usage.usd", revision=1)
    request = replace(writing(), item_id="7", question="{id}?", documents=(Document("a.pdf", "Text."),))
    first, _ = ask("search", [replace(request, columns={"matter_no": number}) for number in ("M1", "M2")])
    assert (first.output, first.sources, first.cost_usd) == ("A", ["d2", "1"], 0.25)
    assert sorted((call.body for call in server.calls), key=str) == [
        {
            "q": "{id}?",
            "at": f"7/{number}",
            "d": [{"name": "a.pdf", "text": "Text."}],
            "m": [{"role": "user", "content": "{id}?"}],
            "f": "{x}",
        }
        for number in ("M1", "M2")
    ]
    with pytest.raises(ConfigError, match="Unknown column 'Matter no'"):
        ask("search", [replace(request, columns={"client": "C"})])


def test_a_retrieval_task_needs_sources_and_no_answer(server, define, ask):
    server.reply = lambda call: Reply(200, {"hits": ["d"]} if call.body["query"] == "good" else {})
    define(sources_path="hits")
    good, bad = ask("search", [replace(writing(text), form=Form.SOURCES) for text in ("good", "bad")])
    assert (good.status, good.sources, bad.status) == (Status.OK, ["d"], Status.FAILED)
    assert "sources_path finds no 'hits'" in bad.error


def test_a_choice_gives_its_options_by_letter(server, define, ask):
    define(body={"options": "{options}"})
    ask("search", [replace(choice(), options=("lease", "deed", "will", "writ"))])
    assert server.calls[0].body == {"options": {"A": "lease", "B": "deed", "C": "will", "D": "writ"}}
