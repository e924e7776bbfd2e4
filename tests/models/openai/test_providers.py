"""Where providers differ from one another, and what a request costs."""

import gzip
import threading
import time
from dataclasses import replace

import pytest

from legal_assets.core.records import Prompt, Response, Status
from legal_assets.engine.asking.answering import answer_requests, cache_keys, response_cache
from legal_assets.models.meter import Budget, Meter
from legal_assets.models.openai import connection
from legal_assets.models.openai.connection import FIRST_WAIT_SECONDS
from legal_assets.models.openai.faults import Fault
from legal_assets.store.migrations import MIGRATIONS
from tests.mock_openai import KEY, Reply, choice, completion, error, writing

PRICE = {"input": 2, "cached_input": 0.5, "cache_write": 2.5, "output": 10}
USAGE = {"prompt_tokens": 1000, "completion_tokens": 10, "total_tokens": 1010}


@pytest.fixture
def metered(backend):
    def metered(requests, cap=None, **settings):
        opened, bills = backend(**settings), {}
        opened.meter = Meter(Budget(cap), bills.__setitem__)
        return [each.response for each in answer_requests(opened, requests)], list(bills.values())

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


@pytest.mark.parametrize("ending", ["error", "insufficient_system_resource", "network_error"])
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
    url = f"{server.url}/deployments/d{route}?api-version=2024-10-21"
    assert ask([choice()], base_url=url, api_key_env="OPENAI_API_KEY")[0].output == "A"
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


ENDINGS = [
    ("eos", Status.OK, False, False),
    ("END_TURN", Status.OK, False, False),
    (None, Status.OK, False, False),
    ("sensitive", Status.UNANSWERED, True, False),
    ("SAFETY", Status.UNANSWERED, True, False),
    ("model_context_window_exceeded", Status.OK, False, True),
    ("network_error", Status.FAILED, False, False),
    ("never_heard_of", Status.FAILED, False, False),
]


@pytest.mark.parametrize("is_stored", [False, True], ids=["new", "stored as an answer by an earlier release"])
@pytest.mark.parametrize(("ending", "status", "refused", "cut_off"), ENDINGS)
def test_only_a_known_ending_makes_an_answer(server, backend, ask, is_stored, ending, status, refused, cut_off):
    server.reply = lambda call: completion("The lease", finish_reason=ending)
    model, request = backend(reasoning_tokens=0), writing()
    if is_stored:
        with response_cache(model).writer() as remember:
            remember(*cache_keys(model, [request]), Response("The lease", detail={"finish_reason": ending}))
    for _ in range(2):
        (response,) = ask([request], reasoning_tokens=0, retries=0)
        assert (response.status, response.refused, response.cut_off) == (status, refused, cut_off)
    assert len(server.calls) == (2 if status is Status.FAILED else not is_stored)


def test_an_unknown_ending_is_paid_for_once_and_can_be_declared_normal(server, ask):
    server.reply = lambda call: completion("A", finish_reason="Finished")
    assert ("normal_endings" in ask([choice()])[0].error, len(server.calls)) == (True, 1)
    assert [ask([choice()], normal_endings=["Finished"])[0].output for _ in range(2)] == ["A", "A"]
    assert len(server.calls) == 2


@pytest.mark.parametrize(
    "message",
    [
        "Content Exists Risk",
        "系统检测到输入或生成内容可能包含不安全或敏感内容",
        "The request was rejected because it was considered high risk",
    ],
)
def test_a_providers_content_check_is_a_refusal(server, ask, message):
    server.reply = lambda call: error(400, message, type="invalid_request_error")
    assert [ask([choice()])[0].refused for _ in range(2)] == [True, True]
    assert len(server.calls) == 1


def test_groqs_limit_on_tokens_a_minute_never_cuts_a_prompt(server, ask):
    limit = error(413, "Request too large on tokens per minute (TPM): Limit 6000", code="rate_limit_exceeded")
    server.reply = lambda call: limit if call.number <= 3 else "A"
    request = replace(choice(), prompt=Prompt(context="x" * 900))
    assert ask([request], retries=1)[0].status is Status.FAILED
    (response,) = ask([request])
    assert (response.output, response.truncated, {len(call.prompt) for call in server.calls}) == ("A", False, {900})


@pytest.mark.parametrize(
    ("body", "least"),
    [
        ([{"error": {"message": "You exceeded your current quota. Please retry in 59.9s."}}], 59.9),
        ({"error": {"message": "Quota", "details": [{"retryDelay": "41s"}]}}, 41),
        ({"error": {"message": "Please try again in 1m2.5s. Need more?"}}, 62.5),
        ({"error": {"message": "Please retry after 20 seconds."}}, 20),
        ({"error": {"message": "Please try again in 250ms."}}, 0.25),
    ],
)
def test_a_wait_that_only_the_body_names_is_read(body, least):
    assert Fault.from_reply(429, body, {}).retry_after == least


@pytest.mark.parametrize("message", ["Slow down", "Please retry in 59.9s."])
def test_retries_outlast_a_limit_for_the_minute(server, ask, monkeypatch, message):
    waits, wait = [], threading.Event.wait
    monkeypatch.setattr(connection, "FIRST_WAIT_SECONDS", FIRST_WAIT_SECONDS)
    monkeypatch.setattr(connection.random, "uniform", min)
    monkeypatch.setattr(threading.Event, "wait", lambda self, span=None: waits.append(span) if span else wait(self))
    server.reply = lambda call: "A" if sum(waits) >= 60 else error(429, message)
    assert ask([choice()])[0].status is Status.OK


def test_a_request_keeps_its_retries_while_a_rate_limit_lets_others_through(server, ask):
    def reply(call):
        if call.prompt != "a":
            return "A"
        time.sleep(0.1)
        return "A" if call.attempt > 3 else error(429, retry_after=0)

    server.reply, server.latency = reply, 0.02
    responses = ask([choice("a"), *(choice(f"b{number}") for number in range(30))], concurrency=2, retries=1)
    assert {response.status for response in responses} == {Status.OK}


def test_concurrency_falls_until_the_requests_fit_into_the_server_together(server, backend):
    crowded = error(500, "Context size has been exceeded.")
    server.reply, server.latency = lambda call: crowded if server.in_flight > 2 else "A", 0.03
    model = backend(retries=0)
    for round_ in range(2):
        server.calls.clear()
        responses = dict(model.answer([writing(f"{round_} {number}") for number in range(12)]))
        assert {response.status for response in responses.values()} == {Status.OK}
    assert len(server.calls) == 12
    server.reply = lambda call: crowded
    assert dict(model.answer([writing()]))[0].status is Status.FAILED


def test_truncated_prompts_are_asked_again_once_the_server_takes_more_and_cost_nothing_before(server, ask):
    requests = [replace(writing(), prompt=Prompt(context="x" * 900, tail=str(number))) for number in range(4)]
    for window, paid, truncated in ((500, 4, True), (500, 0, True), (700, 4, True), (1000, 4, False), (1000, 0, False)):
        server.calls.clear()
        server.reply = lambda call, window=window: (
            completion(str(window), usage=(len(call.prompt), 1))
            if len(call.prompt) <= window
            else error(400, "prompt is too long")
        )
        assert {(each.output, each.truncated) for each in ask(requests)} == {(str(window), truncated)}
        assert sum(call.status == 200 for call in server.calls) == paid


def test_a_run_after_ollamas_context_was_raised_gives_the_true_score(server, study):
    def ollama(window):
        reply = completion("A" if window > 6000 else "B", usage=(min(window, 6100), 1))
        return lambda call: Reply(200, reply.body | {"system_fingerprint": "fp_ollama"})

    questions = {number: f"{number} " + "lease " * 6000 for number in range(3)}
    study.write("legal_ptp", 3, questions=questions, answers=dict.fromkeys(questions, "A"))
    score = "SELECT value FROM metrics WHERE metric = 'score' AND protocol = 'official'"
    for window, asked, right in ((4096, 3, False), (4096, 4, False), (8192, 7, True)):
        server.reply = ollama(window)
        study.run("openai:m")
        assert (len(server.calls), study.rows(score)[0][0] > 0) == (asked, right)


def test_an_old_result_with_a_reply_that_the_server_broke_off_is_made_again(server, study):
    study.write("legal_ptp", 3)
    server.reply = lambda call: completion("A", finish_reason="network_error" if call.number == 1 else "stop")
    with pytest.MonkeyPatch.context() as as_released:
        as_released.setattr("legal_assets.models.openai.completion.FAULTY_ENDINGS", frozenset())
        as_released.setattr("legal_assets.models.openai.metering.is_answer", lambda *_: True)
        study.run("openai:m")
    MIGRATIONS[1](study.home)
    study.run("openai:m")
    assert [call.prompt for call in server.calls[3:]] == [server.calls[0].prompt]
