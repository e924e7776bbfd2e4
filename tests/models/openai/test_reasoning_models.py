"""Models that reason before they answer, behind a server."""

import json
import time
from dataclasses import replace

import pytest

import legal_assets as la
from legal_assets.core.records import Response, Status
from legal_assets.engine.asking.answering import cache_keys, response_cache
from tests.mock_openai import choice, completion, error, writing

THOUGHT = "The answer is A, or perhaps it is not"
USED_UP = "Could not finish the message because max_tokens or model output limit was reached. Please try again."


def with_usage(reply, **usage):
    reply.body["usage"] |= usage
    return reply


def in_text(opens, closes):
    return lambda answer, ending: completion(opens + THOUGHT + (answer and closes + answer), finish_reason=ending)


# How each server gives a reply. The answer is empty where the budget ran out first.
SHOWN = {
    "DeepSeek": lambda answer, ending: completion(answer, finish_reason=ending, reasoning_content=THOUGHT),
    "OpenRouter": lambda answer, ending: completion(answer or None, finish_reason=ending, reasoning=THOUGHT),
    "Mistral": lambda answer, ending: completion(
        [{"type": "thinking", "thinking": [{"type": "text", "text": THOUGHT}]}, {"type": "text", "text": answer}],
        finish_reason=ending,
    ),
    "Qwen3": in_text("<think>\n", "\n</think>\n\n"),
    "R1, whose template opens the block": in_text("", "</think>"),
    "Magistral": in_text("[THINK]", "[/THINK]"),
    "Kimi": in_text("◁think▷", "◁/think▷"),
    "gpt-oss": in_text("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
}
HIDDEN = {
    "OpenAI": lambda answer, ending: with_usage(
        completion(answer, finish_reason=ending, usage=(100, 200)), completion_tokens_details={"reasoning_tokens": 199}
    ),
    "Azure": lambda answer, ending: completion(answer) if answer else error(400, USED_UP),
    "Gemini": lambda answer, ending: with_usage(completion(answer or None, finish_reason=ending), total_tokens=350),
}


def thinker(needs, style=SHOWN["DeepSeek"]):
    return lambda call: style("C", "stop") if call.budget > needs else style("", "length")


def budgets(server):
    return [call.budget for call in server.calls]


@pytest.mark.parametrize("name", SHOWN | HIDDEN)
def test_a_reasoning_model_gets_more_tokens_and_later_requests_start_with_them(server, ask, name):
    server.reply = thinker(900, (SHOWN | HIDDEN)[name])
    for _ in range(2):
        responses = ask([choice("one"), choice("two")], concurrency=1)
        assert {(each.output, each.reasoning, each.cut_off) for each in responses} == {
            ("C", THOUGHT if name in SHOWN else "", False)
        }
    assert budgets(server) == [256, 2304, 2304]


@pytest.mark.parametrize("style", [SHOWN["Qwen3"], HIDDEN["Azure"]])
def test_endless_reasoning_is_cut_off_until_the_setting_is_raised(server, ask, backend, style):
    server.reply = thinker(20_000, style)
    for _ in range(2):
        (response,) = ask([choice()])
        assert (response.output, response.status, response.cut_off) == ("", Status.UNANSWERED, True)
        assert "reasoning_tokens" in response.error
    assert budgets(server) == [256, 2304, 16640]
    assert sum(budgets(server)) == backend().output_budget(choice())
    assert ask([choice()], reasoning_tokens=30_000)[0].output == "C"


@pytest.mark.parametrize(
    ("settings", "budget"), [({"reasoning_tokens": 0}, 256), ({"extra_body": {"max_completion_tokens": 99}}, 99)]
)
def test_a_budget_that_the_user_set_is_not_raised(server, ask, backend, settings, budget):
    server.reply = thinker(900)
    assert ask([choice()], **settings)[0].cut_off
    assert budgets(server) == [budget] == [backend(**settings).output_budget(choice())]


@pytest.mark.parametrize(
    "rejection",
    [
        "This model's maximum context length is 8192 tokens.",
        "max_tokens is too large. This model supports at most 8192.",
    ],
)
@pytest.mark.parametrize(("needs", "output"), [(5000, "C"), (9000, "")])
def test_reasoning_tokens_shrink_to_the_models_limit_and_the_prompt_stays_whole(server, ask, rejection, needs, output):
    server.reply = lambda call: error(400, rejection) if call.budget > 8192 else thinker(needs)(call)
    for _ in range(2):
        (response,) = ask([choice()])
        assert (response.output, response.cut_off, response.truncated) == (output, not output, False)
    assert budgets(server) == [256, 2304, 16640, 12480, 9360, 7020]


def test_a_long_winded_model_keeps_its_budget_after_one_longer_try(server, ask):
    server.reply = lambda call: completion("Whole") if call.budget > 256 else completion("Part", finish_reason="length")
    responses = ask([writing("one"), writing("two")], concurrency=1)
    assert {(each.output, each.cut_off) for each in responses} == {("Part", True)}
    assert budgets(server) == [256, 2304, 256]


@pytest.mark.parametrize(
    ("stored", "output"),
    [
        (Response("", Status.UNANSWERED, detail={"finish_reason": "length"}), "asked again"),
        (Response("<think>The answer is A", detail={"finish_reason": "length"}), "asked again"),
        (Response("A", detail={"finish_reason": "error"}), "asked again"),
        (Response("<think>A?</think>B", detail={"finish_reason": "stop"}), "B"),
        (
            Response("A", detail={"logprobs": {"A": -0.1}, "reply": "A lease, so the answer is C"}),
            "A lease, so the answer is C",
        ),
        (Response("B", detail={"logprobs": {"B": -0.1}, "reply": "B. It is a", "finish_reason": "length"}), "B"),
    ],
)
def test_a_response_that_an_earlier_release_cached_is_read_by_todays_rules(server, ask, backend, stored, output):
    with response_cache(backend()).writer() as remember:
        remember(cache_keys(backend(), [choice()])[0], stored)
    server.reply = lambda call: "asked again"
    (response,) = ask([choice()])
    assert (response.output, response.cost_usd) == (output, None)


def test_a_sample_is_the_letter_that_was_drawn_and_not_the_likeliest(server, ask):
    server.reply = lambda call: completion("B", logprobs={"A": -0.3, "B": -1.5})
    assert ask([replace(choice(), temperature=1.0, seed=1, sample=0)])[0].output == "B"


def test_a_run_gives_the_true_score_within_its_forecast_or_says_that_it_is_not_complete(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"Invented question {number}?,one,two,three,{answer}\n" for number, answer in enumerate("CCCA"))
    (tmp_path / "quiz.csv").write_text("question,A,B,C,answer\n" + rows)
    (tmp_path / "models.yaml").write_text("models: {m: {model: 'openai:m', settings: {price: {input: 1, output: 5}}}}")
    server.reply = lambda call: with_usage(thinker(3000)(call), completion_tokens=call.budget)
    forecast = la.evaluate("quiz.csv", "m", baselines=False, dry_run=True, home="h").forecasts["m"]
    run = la.evaluate("quiz.csv", "m", baselines=False, home="h")
    assert (run.exit_status, run.metrics.filter(metric="score")["value"][0]) == (0, 75)
    billed = sum(100 + 5 * budget for budget in budgets(server)) / 1e6
    totals = la.sql("SELECT (SELECT sum(cost_usd) FROM spend), (SELECT sum(cost_usd) FROM outputs)", home="h").row(0)
    assert totals == pytest.approx((billed, billed))
    assert sum(budgets(server)) <= forecast.max_output_tokens
    assert la.sql("SELECT DISTINCT reasoning FROM outputs", home="h").item() == THOUGHT

    server.reply = thinker(10**6)
    run = la.evaluate("quiz.csv", "openai:endless", baselines=False, home="h")
    assert run.exit_status == 1 and "reasoning_tokens" in str(run.problems)
    assert la.sql("SELECT complete FROM results WHERE model = 'openai:endless'", home="h").item() is False


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    """Eight questions whose answer is C, and a model whose output costs $100 for a million tokens."""
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"Invented question {number}?,one,two,three,C\n" for number in range(8))
    (tmp_path / "quiz.csv").write_text("question,A,B,C,answer\n" + rows)

    def run(max_cost=None, **settings):
        entry = {"model": "openai:m", "settings": {"price": {"input": 0, "output": 100}, **settings}}
        (tmp_path / "models.yaml").write_text(json.dumps({"models": {"m": entry}}))
        done = la.evaluate("quiz.csv", "m", baselines=False, max_cost=max_cost, home="h")
        return done, la.sql("SELECT complete FROM results", home="h").item()

    return run


def score_of(run):
    return run.metrics.filter(metric="score")["value"][0]


def test_long_reasoning_with_no_marker_is_not_complete_until_the_user_says_whether_it_is_reasoning(server, evaluate):
    unfinished = completion("Let me think. So the answer is A. But the statute says that the", finish_reason="length")
    server.reply = lambda call: completion("Let me think.</think>C") if call.budget > 3000 else unfinished
    run, complete = evaluate()
    assert (run.exit_status, complete) == (1, False) and "set `reasoning_tokens`" in str(run.problems)
    run, complete = evaluate(reasoning_tokens=0)
    assert (run.exit_status, run.computed, complete) == (0, 0, True)
    run, complete = evaluate(reasoning_tokens=16384)
    assert (score_of(run), complete) == (100, True)


def test_removing_a_setting_of_no_reasoning_tokens_asks_the_cut_off_replies_again(server, evaluate):
    server.reply = thinker(900)
    assert evaluate(reasoning_tokens=0)[1] is False
    run, complete = evaluate()
    assert (score_of(run), complete) == (100, True)


def test_only_one_request_pays_for_a_step_that_is_too_small_and_failed_tries_count_as_spent(server, evaluate):
    def reply(call):
        time.sleep(0.05)
        return with_usage(thinker(3000)(call), completion_tokens=min(call.budget, 3000))

    server.reply = reply
    run, _ = evaluate(max_cost=3, concurrency=8)
    assert budgets(server).count(2304) == 1 and run.computed >= 3 and run.failed
    assert run.counts["spent_usd"] == pytest.approx(sum(min(budget, 3000) for budget in budgets(server)) / 1e4)


def test_a_budget_that_was_used_up_with_an_error_has_an_unknown_cost(server, evaluate):
    server.reply = thinker(900, HIDDEN["Azure"])
    evaluate(concurrency=1)
    assert la.sql("SELECT cost_usd FROM spend WHERE error IS NOT NULL", home="h").rows() == [(None,)]
