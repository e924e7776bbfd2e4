"""The openai back end against a faulty mock."""

import random
import threading
import time
from collections import Counter
from dataclasses import replace
from email.utils import formatdate

import pytest
from openai.types.chat import ChatCompletion

from legal_assets.core.errors import ConfigError
from legal_assets.core.records import Prompt, Status
from tests.mock_openai import KEY, Reply, choice, completion, error, writing
from tests.support import free_port


def many(count):
    return [writing(f"Question {number:04}") for number in range(count)]


def test_the_mock_replies_in_the_form_that_the_official_client_declares():
    reply = ChatCompletion.model_validate(completion("B", logprobs={"A": -2.0, "B": -0.1}, cached_tokens=7).body)
    assert [each.token for each in reply.choices[0].logprobs.content[0].top_logprobs] == ["A", "B"]
    assert reply.usage.prompt_tokens_details.cached_tokens == 7


def test_one_chat_completion_is_all_that_is_sent(server, ask):
    ask([writing("Why?", max_tokens=9, stop=("\n",))], extra_body={"seed": 3}, reasoning_tokens=100)
    (call,) = server.calls
    assert (call.path, call.authorization) == ("/v1/chat/completions", f"Bearer {KEY}")
    messages = [{"role": "user", "content": "Why?"}]
    assert call.body == {"model": "m", "messages": messages, "max_tokens": 109, "temperature": 0, "seed": 3}


@pytest.mark.parametrize(
    ("reply", "output", "logprobs"),
    [
        (completion("B", logprobs={"B": -0.1, "A": -3.0, " B": -5.0, "x": -6.0}), "B", {"A": -3.0, "B": -0.1}),
        (completion("The answer", logprobs={"The": -0.5, " C": -1.5, "A": -2.0}), "C", {"A": -2.0, "C": -1.5}),
        (completion("Well", logprobs={"Well": -0.01, "D": -8.0}), "Well", None),
        (completion("**C**", logprobs={"**": -0.01, "A": -9.0}), "**C**", None),
        (completion("Answer: D", logprobs={"Answer": -0.1}), "Answer: D", None),
        (completion("<think>Hm</think>B", logprobs={"<think>": -0.5, "A": -1.0}), "B", None),
        (
            completion("A tenant may not, so the answer is C", logprobs={"A": -0.1, "C": -3.0}),
            "A tenant may not, so the answer is C",
            None,
        ),
        (completion("A tenant may", logprobs={"A": -0.1}, finish_reason="length"), "A tenant may", None),
        (completion("C", logprobs={"C": -0.2, "A": float("-inf")}), "C", {"C": -0.2}),
        (completion("I choose (A)."), "I choose (A).", None),
        (completion([{"type": "text", "text": "B"}]), "B", None),
        (completion("B \ud83d"), "B ?", None),
    ],
)
def test_a_letter_comes_from_log_probabilities_where_they_say_more(server, ask, reply, output, logprobs):
    server.reply = lambda call: reply
    (response,) = ask([choice()])
    assert (response.output, response.detail.get("logprobs")) == (output, logprobs)
    assert server.calls[0].body["logprobs"]


def test_a_stop_string_counts_only_outside_reasoning(server, ask):
    server.reply = lambda call: "<think>one\ntwo</think>three\nfour"
    assert ask([writing(stop=("\n",))])[0].output == "three"


def test_tokens_and_cost_come_from_the_usage(server, ask):
    server.reply = lambda call: completion("A", usage=(1000, 10), cached_tokens=800)
    (response,) = ask([choice()], price={"input": 2, "cached_input": 0.5, "output": 10})
    assert (response.prompt_tokens, response.computed_tokens, response.output_tokens) == (1000, 200, 10)
    assert response.cost_usd == pytest.approx((200 * 2 + 800 * 0.5 + 10 * 10) / 1e6)


def test_missing_usage_is_estimated_and_marked(server, ask):
    server.reply = lambda call: completion("盗窃罪", usage=None)
    (response,) = ask([writing("x" * 40)])
    assert (response.prompt_tokens, response.output_tokens, response.detail["tokens_estimated"]) == (10, 3, True)


def test_prompts_that_share_a_start_are_sent_together(server, ask):
    prompts = [f"Case {case}, question {question}" for question in range(3) for case in "xyz"]
    server.reply = lambda call: call.prompt
    assert [response.output for response in ask(list(map(writing, prompts)), concurrency=1)] == prompts
    assert [call.prompt[5] for call in server.calls] == list("xxxyyyzzz")


@pytest.mark.parametrize(("settings", "bound"), [({}, 32), ({"concurrency": 3}, 3)])
def test_concurrency_reaches_its_bound_and_no_more(server, ask, settings, bound):
    full = threading.Barrier(bound, timeout=60)
    server.reply, server.latency = lambda call: str(full.wait()), 0.05
    assert {response.status for response in ask(many(bound * 2), retries=0, **settings)} == {Status.OK}
    assert server.most_in_flight == bound


@pytest.mark.parametrize("header", [lambda: "1", lambda: formatdate(time.time() + 2, usegmt=True)])
def test_retry_after_is_waited_for(server, ask, header):
    server.reply = lambda call: error(429, retry_after=header()) if call.attempt == 1 else "A"
    assert ask([choice()])[0].status is Status.OK
    first, second = server.calls
    assert second.arrived - first.arrived >= 1


def test_rate_limits_are_retried_a_bounded_number_of_times(server, ask):
    server.reply = lambda call: error(429, "slow down", retry_after=0)
    (response,) = ask([choice()], retries=3)
    assert (response.status, response.error, len(server.calls)) == (Status.FAILED, "HTTP 429: slow down", 4)


@pytest.mark.parametrize("reply", [error(429, code="insufficient_quota"), error(402), error(429, retry_after=86400)])
def test_no_credit_or_a_long_retry_after_fails_the_other_requests_unsent(server, ask, reply):
    server.reply = lambda call: "A" if call.number == 1 else reply
    statuses = [response.status for response in ask(many(5), concurrency=1)]
    assert (statuses, len(server.calls)) == ([Status.OK] + [Status.FAILED] * 4, 2)


@pytest.mark.parametrize(
    "fault",
    [
        error(500),
        Reply(502, b"<html>Bad gateway</html>"),
        Reply(None),
        Reply(200, b"<html>Sign in</html>"),
        Reply(200, b'{"choices": [{"mess'),
        Reply(200, {"choices": []}),
        Reply(200, {"error": {"message": "overloaded"}}),
    ],
)
def test_a_lasting_fault_fails_its_item_alone_and_is_not_cached(server, ask, fault):
    server.reply = lambda call: fault if call.prompt == "bad" else "A"
    requests = [choice("bad"), choice("good")]
    assert [response.status for response in ask(requests, retries=2)] == [Status.FAILED, Status.OK]
    server.reply = lambda call: "B"
    assert [response.output for response in ask(requests)] == ["B", "A"]
    assert Counter(call.prompt for call in server.calls) == {"bad": 4, "good": 1}


def test_a_server_that_is_down_is_not_retried_for_every_item_and_may_come_back(server, ask):
    server.reply = lambda call: error(503) if call.prompt < "Question 0020" or call.number % 2 else "A"
    statuses = [response.status for response in ask(many(30), concurrency=1, retries=2)]
    tries = Counter(call.prompt for call in server.calls)
    assert list(tries.values())[:20] == [3] * 8 + [1] * 12
    assert statuses[21:] == [Status.OK] * 9


def test_a_reply_that_is_too_slow_is_asked_again(server, ask):
    release = threading.Event()
    server.reply = lambda call: "A" if call.attempt > 1 else str(release.wait(60))
    assert ask([choice()], timeout=0.5)[0].output == "A"
    release.set()


def test_an_address_where_nothing_listens_is_named(ask):
    url = f"http://127.0.0.1:{free_port()}/v1"
    (response,) = ask([choice()], base_url=url)
    assert response.status is Status.FAILED
    assert f"no reply from {url}" in response.error


def test_with_a_fifth_of_replies_failing_all_are_answered_and_none_twice(server, ask):
    chance = random.Random(1)
    faults = [error(429, retry_after=0), error(500)]
    server.reply = lambda call: chance.choice(faults) if chance.random() < 0.2 else call.prompt
    requests = many(300)
    for _ in range(2):
        assert [response.output for response in ask(requests)] == [request.prompt.text for request in requests]
    last = {call.prompt: call for call in server.calls}
    assert all((call.status == 200) == (call is last[call.prompt]) for call in server.calls)
    assert len(server.calls) > 330


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (completion(None), "empty"),
        (completion(" \n"), "empty"),
        (completion(None, refusal="I cannot help."), "refused: I cannot help."),
        (completion("A", finish_reason="content_filter"), "content filter"),
        (error(400, "The prompt was filtered.", code="content_filter"), "refused"),
    ],
)
def test_an_empty_reply_or_refusal_is_stored_as_unanswered_with_no_retry(server, ask, reply, cause):
    server.reply = lambda call: reply
    for _ in range(2):
        (response,) = ask([choice()])
        assert (response.status, response.output) == (Status.UNANSWERED, "")
        assert cause in response.error
    assert len(server.calls) == 1


def rejecting(*names, status=400):
    def reply(call):
        name = next((name for name in names if name in call.body), None)
        hint = " Use 'max_completion_tokens' instead." if name == "max_tokens" else ""
        return error(status, f"Unsupported parameter: '{name}'.{hint}") if name else "B"

    return reply


SWAPPED = {"max_tokens": "sent as max_completion_tokens"}


@pytest.mark.parametrize(
    ("reply", "sent", "adapted"),
    [
        (rejecting("max_tokens"), "logprobs max_completion_tokens temperature top_logprobs", SWAPPED),
        (rejecting("temperature"), "logprobs max_tokens top_logprobs", {"temperature": "left out"}),
        (rejecting("logprobs", status=403), "max_tokens temperature", {"logprobs": "left out"}),
        (
            rejecting("max_tokens", "temperature", "top_logprobs", status=422),
            "max_completion_tokens",
            SWAPPED | {"temperature": "left out", "top_logprobs": "lowered to 5", "logprobs": "left out"},
        ),
    ],
)
def test_a_rejected_parameter_is_replaced_once_and_recorded(server, ask, capsys, reply, sent, adapted):
    server.reply = reply
    responses = ask([choice("one"), choice("two")], concurrency=1)
    assert [(response.output, response.detail["adapted"]) for response in responses] == [("B", adapted)] * 2
    assert sorted(server.calls[-1].body.keys() - {"model", "messages"}) == sent.split()
    assert len(server.calls) == 2 + len(adapted)
    assert capsys.readouterr().err.count("warning: the server") == len(adapted)


def test_an_error_that_names_a_parameter_by_chance_changes_no_other_request(server, ask):
    server.reply = lambda call: error(400, "Bad text: 'temperature'") if call.prompt == "bad" else "A"
    bad, good = ask([choice("bad"), choice("good")], concurrency=1)
    assert (bad.status, good.status, server.calls[-1].body["temperature"]) == (Status.FAILED, Status.OK, 0)


def test_any_other_bad_request_fails_without_a_retry(server, ask):
    server.reply = lambda call: error(400, "no")
    assert (ask([choice()])[0].error, len(server.calls)) == ("HTTP 400: no", 1)


@pytest.mark.parametrize(
    "fault",
    [
        error(400, "Too many tokens.", code="context_length_exceeded"),
        error(400, "'max_tokens' is too large: 256. This model's maximum context length is 2048 tokens."),
        error(400, "request (3000 tokens) exceeds the available context size (2048 tokens)"),
        Reply(413, b"Request Entity Too Large"),
    ],
)
def test_a_prompt_that_is_too_long_loses_its_oldest_context(server, ask, fault):
    server.reply = lambda call: fault if len(call.prompt) > 500 else call.prompt
    context = " ".join(map(str, range(300)))
    cut, hopeless = ask([replace(writing(), prompt=Prompt("Read. ", context, " Why?")), writing("?" * 600)])
    assert cut.truncated
    assert cut.output.startswith("Read. ") and cut.output.endswith(f"{context[-400:]} Why?")
    assert hopeless.status is Status.FAILED


@pytest.mark.parametrize(
    ("status", "cause"), [(401, "rejects the key in OPENAI_API_KEY"), (403, "does not allow"), (404, "no model 'm'")]
)
def test_a_wrong_key_or_name_stops_at_once_and_keeps_what_was_answered(server, ask, status, cause):
    server.reply = lambda call: "A" if call.number <= 2 else error(status, f"Sent: {call.authorization}")
    with pytest.raises(ConfigError, match=cause) as raised:
        ask(many(50), concurrency=1)
    assert len(server.calls) == 3
    assert KEY not in str(raised.value) and raised.value.__context__ is None
    server.reply = lambda call: "B"
    assert [response.output for response in ask(many(3))] == ["A", "A", "B"]


def test_a_server_of_ones_own_needs_no_key(ask, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    assert ask([choice()])[0].output == "A"


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [("OPENAI_BASE_URL", "127.0.0.1/v1", "must be an address"), ("OPENAI_API_KEY", "sk-ü\n1", "no API key has")],
)
def test_a_malformed_environment_is_named(server, ask, monkeypatch, variable, value, cause):
    monkeypatch.setenv(variable, value)
    with pytest.raises(ConfigError, match=f"{variable} .*{cause}"):
        ask([choice()])
    assert not server.calls


def test_transport_is_no_part_of_the_identity_and_all_else_is(server, backend):
    transport = {"base_url": server.url, "concurrency": 2, "timeout": 5, "retries": 1, "api_key_env": "OTHER"}
    assert backend(**transport).identity() == backend().identity()
    for change in ({"temperature": 0.7}, {"revision": "2"}, {"logprobs": False}, {"extra_body": {"seed": 1}}):
        assert backend(**change).identity() != backend().identity()
