"""Where providers differ from one another, and what a request costs."""

import gzip
from dataclasses import replace

import pytest

from legal_assets.core.records import Prompt, Status
from legal_assets.engine.asking.answering import answer_requests
from legal_assets.models.meter import Budget, Meter
from legal_assets.models.openai import connection
from tests.mock_openai import KEY, Reply, choice, completion, error, writing

PRICE = {"input": 2, "cached_input": 0.5, "cache_write": 2.5, "output": 10}
USAGE = {"prompt_tokens": 1000, "completion_tokens": 10, "total_tokens": 1010}


@pytest.fixture
def metered(backend):
    def metered(requests, cap=None, **settings):
        opened, bills = backend(**settings), []
        opened.meter = Meter(Budget(cap), bills.append)
        return [each.response for each in answer_requests(opened, requests)], bills

    return metered


def test_a_requests_own_system_prompt_temperature_and_seed_are_sent(server, ask):
    ask([writing(system="Be brief.", temperature=0.7, seed=5)], extra_body={"seed": 1})
    (body,) = (call.body for call in server.calls)
    assert body["messages"] == [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Why?"}]
    assert (body["temperature"], body["seed"]) == (0.7, 5)


def test_a_rejected_system_role_or_seed_is_worked_around_and_recorded(server, ask):
    def reply(call):
        if len(call.body["messages"]) > 1:
            return error(400, "System role not supported")
        return error(400, 'Unknown name "seed": Cannot find field.') if "seed" in call.body else call.prompt

    server.reply = reply
    (response,) = ask([writing(system="Be brief.", seed=5)])
    assert (response.output, len(response.detail["adapted"])) == ("Be brief.\n\nWhy?", 2)


@pytest.mark.parametrize("message", ["Unsupported: max_tokens, max_completion_tokens", "max_tokens is too large: 256"])
def test_no_request_goes_out_without_a_limit(server, ask, message):
    server.reply = lambda call: error(400, message)
    assert ask([choice()])[0].status is Status.FAILED
    assert {call.budget for call in server.calls} == {256}


@pytest.mark.parametrize("ending", ["error", "insufficient_system_resource"])
def test_a_reply_that_the_server_gave_up_on_is_paid_for_but_tried_again(server, metered, ending):
    server.reply = lambda call: completion("A", finish_reason=ending) if call.attempt < 3 else "B"
    assert metered([choice()], retries=0)[0][0].status is Status.FAILED
    (response,), bills = metered([choice()], price=PRICE)
    assert [bill.cost_usd for bill in bills] == pytest.approx([220e-6] * 2)
    assert (response.output, response.cost_usd) == ("B", pytest.approx(440e-6))


@pytest.mark.parametrize(
    "body",
    [
        {"object": "chat.completion", "usage": {"prompt_tokens": 9, "completion_tokens": 0, "total_tokens": 9}},
        {"object": "chat.completion", "choices": []},
        {"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT", "index": 0}]},
    ],
)
def test_a_prompt_that_gemini_blocks_is_refused_with_no_retry(server, ask, body):
    server.reply = lambda call: Reply(200, body)
    for _ in range(2):
        (response,) = ask([choice()])
        assert (response.status, response.refused, len(server.calls)) == (Status.UNANSWERED, True, 1)


def test_a_prompt_that_is_too_long_for_gemini_is_cut(server, ask):
    message = "The input token count (900) exceeds the maximum number of tokens allowed (500)."
    too_long = Reply(400, [{"error": {"code": 400, "message": message, "status": "INVALID_ARGUMENT"}}])
    server.reply = lambda call: too_long if len(call.prompt) > 500 else "A"
    (response,) = ask([replace(choice(), prompt=Prompt(context="x" * 900))])
    assert (response.output, response.truncated) == ("A", True)


@pytest.mark.parametrize(
    ("usage", "microdollars"),
    [
        ({"total_tokens": 1310}, 1000 * 2 + 310 * 10),
        ({"completion_tokens_details": {"reasoning_tokens": 8}}, 1000 * 2 + 10 * 10),
        ({"prompt_tokens_details": {"cached_tokens": 200, "cache_write_tokens": 700}}, 200 + 100 + 1750 + 100),
        ({"prompt_cache_hit_tokens": 800}, 200 * 2 + 800 * 0.5 + 10 * 10),
    ],
    ids=["Gemini's reasoning", "OpenAI's reasoning", "cache writes", "DeepSeek's cache"],
)
def test_every_kind_of_token_is_costed_once(server, ask, usage, microdollars):
    server.reply = lambda call: Reply(200, completion("A").body | {"usage": USAGE | usage})
    assert ask([choice()], price=PRICE)[0].cost_usd == pytest.approx(microdollars / 1e6)


def test_an_unknown_price_is_none(metered):
    (response,), (bill,) = metered([choice()])
    assert (response.cost_usd, bill.cost_usd, bill.prompt_tokens) == (None, None, 100)


@pytest.mark.parametrize(
    ("words", "reported", "maker", "truncated", "warned"),
    [
        (6000, 4096, "fp_ollama", True, True),
        (6000, 2050, None, True, True),
        (6000, 3000, None, True, True),
        (3500, 4096, "fp_ollama", True, False),
        (3000, 3900, "fp_ollama", False, False),
        (2500, 4096, None, False, False),
    ],
)
def test_a_prompt_that_ollama_cut_is_noticed_from_its_tokens(server, ask, words, reported, maker, truncated, warned):
    server.reply = lambda call: Reply(200, completion("A", usage=(reported, 1)).body | {"system_fingerprint": maker})
    for _ in range(2):
        (response,) = ask([choice("lease " * words)])
        assert (response.truncated, "OLLAMA_CONTEXT_LENGTH" in (response.error or "")) == (truncated, warned)


@pytest.mark.parametrize("route", ["", "/", "/chat/completions"])
def test_an_azure_address_keeps_its_version_and_gets_its_own_header(server, ask, route):
    server.route = "/v1/deployments/d/chat/completions?api-version=2024-10-21"
    assert ask([choice()], base_url=f"{server.url}/deployments/d{route}?api-version=2024-10-21")[0].output == "A"
    assert server.calls[0].headers["api-key"] == KEY


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(200, b" " * 2**21), "larger than the limit of 1 MB"),
        (Reply(500, gzip.compress(b" " * 2**21), {"Content-Encoding": "gzip"}), "larger than the limit"),
        (Reply(200, b"[" * 101 + b"]" * 101), "deeper than the limit of 100"),
        (Reply(200, b"[" * 100_000), "deeper than the limit of 100"),
    ],
    ids=["large", "compressed", "deep", "deeper than the parser goes"],
)
def test_a_reply_past_a_limit_fails_at_once(server, ask, monkeypatch, reply, cause):
    monkeypatch.setattr(connection, "MAX_REPLY_BYTES", 2**20)
    server.reply = lambda call: reply
    assert cause in ask([choice()])[0].error
    assert len(server.calls) == 1


def test_with_eight_in_flight_the_bill_stays_under_the_cap_and_is_what_was_recorded(server, metered):
    def reply(call):
        # The most that a prompt can take: a token for each byte.
        return error(500) if call.number % 7 == 0 else completion("A", usage=(len(call.prompt.encode()), call.budget))

    server.reply, server.latency = reply, 0.05
    requests = [writing(f"{number:03}" + "盗" * 300) for number in range(100)]
    responses, bills = metered(requests, cap=1, concurrency=8, price={"input": 10, "output": 50})
    answered = sum(call.status == 200 for call in server.calls)
    billed = answered * (903 * 10 + 256 * 50) / 1e6
    assert 0.95 < billed <= 1 and server.most_in_flight > 1
    assert (len(bills), sum(bill.cost_usd for bill in bills)) == (len(server.calls), pytest.approx(billed))
    assert sum("--max-cost" in (each.error or "") for each in responses) == 100 - answered


def test_a_lost_reply_counts_against_the_cap_at_its_highest_cost(server, metered):
    server.reply = lambda call: Reply(None)
    (response,), bills = metered([writing(max_tokens=400)], cap=1, price={"input": 0, "output": 1000})
    assert [bill.cost_usd for bill in bills] == [None, None]
    assert "--max-cost" in response.error
