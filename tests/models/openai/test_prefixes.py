"""A server computes a long prefix once, however many requests may be in flight."""

import threading

import pytest

from legal_assets.api.evaluation import Call, forecast_call
from legal_assets.cli._dry_run import print_dry_run
from legal_assets.core.errors import ConfigError
from legal_assets.core.records import Message, Status
from legal_assets.models.base import ModelSpec
from legal_assets.models.openai.prefixes import Prefixes
from tests.mock_openai import PrefixCache, error, writing

INSTRUCTION = "Read this with care. " * 60
DOCUMENTS = [f"Invented lease {number}. " * 300 for number in range(3)]
ANSWERS = [f"Answer {number}. " * 70 for number in range(3)]
QUESTIONS = [f"{number}: what does it say?" for number in range(10)]


@pytest.mark.parametrize("by_slot", [False, True])
@pytest.mark.parametrize("answers", [[""], ANSWERS], ids=["questions", "a judge's criteria"])
def test_each_part_is_computed_about_once(server, ask, answers, by_slot):
    server.reply = cache = PrefixCache(by_slot=by_slot)
    prompts = [INSTRUCTION + each + answer + last for last in QUESTIONS for answer in answers for each in DOCUMENTS]
    ask(list(map(writing, prompts)))
    own = len(INSTRUCTION) + sum(len(each) + len("".join(answers + QUESTIONS * len(answers))) for each in DOCUMENTS)
    assert own / 2 < cache.computed <= 1.5 * own


def test_requests_go_out_together_once_their_prefix_is_cached_and_others_do_not_wait(server, ask):
    first, then = threading.Barrier(3, timeout=60), threading.Barrier(9, timeout=60)
    server.reply = lambda call: str((first if call.number <= 3 else then).wait())
    turns = (Message("user", DOCUMENTS[0]), Message("assistant", "Read."))
    requests = [*(writing(each, messages=turns) for each in QUESTIONS), *map(writing, DOCUMENTS[1:])]
    assert {response.status for response in ask(requests, retries=0)} == {Status.OK}
    assert {call.prompt for call in server.calls[:3]} == {QUESTIONS[0], *DOCUMENTS[1:]}


def test_a_short_prefix_makes_none_wait_and_growing_prompts_do_not_go_one_by_one():
    short = Prefixes([writing(INSTRUCTION[:500] + each) for each in QUESTIONS])
    assert short.leaders() == short.chains() == {}
    leaders = Prefixes([writing(DOCUMENTS[0] * count) for count in range(1, 30)]).leaders()
    assert set(leaders.values()) == {0, 1, 2}


def test_a_first_request_that_fails_holds_up_no_other(server, ask):
    requests = [writing(DOCUMENTS[0] + each) for each in QUESTIONS]
    server.reply = lambda call: error(401)
    with pytest.raises(ConfigError):
        ask(requests)
    server.reply = lambda call: error(400) if call.number == 2 else "A"
    assert [response.status for response in ask(requests)] == [Status.FAILED] + [Status.OK] * 9


def test_a_dry_run_shows_what_the_cache_saves(study, server, capsys):
    study.write("legal_ptp", 10, questions={number: DOCUMENTS[0] + each for number, each in enumerate(QUESTIONS)})
    spec = ModelSpec("openai:m", "openai", "m", {"price": {"input": 100, "cached_input": 10, "output": 0}})
    found = forecast_call(study.home, Call([study.data], [spec], baselines=False))
    forecast, tokens = found.forecasts["openai:m"], 9 * len(DOCUMENTS[0]) / 4
    assert forecast.provider_cached_tokens == pytest.approx(tokens, rel=0.02)
    assert forecast.provider_cache_saving_usd == pytest.approx(tokens * 90 / 1e6, rel=0.02)
    print_dry_run(found, as_json=False)
    assert f"saves ~{forecast.provider_cache_saving_usd:.4f} USD" in capsys.readouterr().out
