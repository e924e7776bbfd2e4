"""The cap on a run's cost, the table `spend`, and what a result says about its own set-up."""

import csv
import json
import re
from dataclasses import replace

import pytest
import yaml

import legal_assets as la
from legal_assets.store.store import Store
from tests.mock_openai import completion
from tests.support import Cli

ITEMS = 40
# A reply of 30 prompt tokens and 200 output tokens costs 4.3 cents.
PRICE, USAGE, COST = {"input": 100, "output": 200}, (30, 200), 0.043


@pytest.fixture
def define(study, server):
    study.data.mkdir()
    rows = (f"Invented question {number}?,This,That one,{'AB'[number % 2]}\n" for number in range(ITEMS))
    (study.data / "exam.csv").write_text("question,A,B,answer\n" + "".join(rows))

    def write(**settings):
        study.home.root.mkdir(exist_ok=True)
        entry = {"model": "openai:m", "settings": {"base_url": server.url, "concurrency": 8, **settings}}
        (study.home.root / "models.yaml").write_text(yaml.safe_dump({"models": {"m": entry}}))

    return write


def run(study, **more):
    return la.evaluate(study.data, "m", home=study.home.root, baselines=False, **more)


def varied(call):
    return "AB"[len(call.prompt) % 2] if "7" not in call.prompt else "B"


def test_the_bill_stays_under_the_cap_and_equals_the_sum_of_spend(study, server, define):
    define(price=PRICE)
    server.reply, server.latency = lambda call: completion(varied(call), usage=USAGE), 0.05
    first = run(study, max_cost=1)
    bill = len(server.calls) * COST
    assert 0.8 < bill <= 1 and first.exit_status == 1 and "--max-cost" in first.problems[-1].cause
    assert study.rows("SELECT count(*), sum(cost_usd) FROM spend") == [(len(server.calls), pytest.approx(bill))]
    assert study.rows("SELECT complete FROM results") == [(False,)]

    assert run(study, max_cost=1).computed == ITEMS - first.computed
    run(study, variant="same")
    assert len(server.calls) == ITEMS
    assert study.rows("SELECT sum(cost_usd) FROM spend") == [(pytest.approx(ITEMS * COST),)]
    ((right, each),) = study.rows("SELECT right_answers, cost_per_right_answer FROM cost WHERE model = 'm'")
    assert each == pytest.approx(ITEMS * COST / right)


def test_an_unknown_price_is_null_and_is_refused_with_a_cap(study, server, define):
    define()
    with pytest.raises(la.LegalAssetsError, match="needs the price of m"):
        run(study, max_cost=1)
    assert server.calls == [] and run(study, limit=2).counts["spent_usd"] is None
    for table in ("spend", "cost", "results", "outputs"):
        assert study.rows(f"SELECT DISTINCT cost_usd FROM {table}") == [(None,)]


def test_identical_requests_cost_once(study, server, define):
    define(price=PRICE)
    (study.data / "exam.csv").write_text("question,A,B,answer\n" + "Invented twice?,This,That one,A\n" * 2)
    (study.data / "other.csv").write_text("question,A,B,answer\nInvented twice?,This,That one,A\n")
    server.reply = lambda call: completion("A", usage=USAGE)
    run(study)
    assert len(server.calls) == 1 and study.rows("SELECT sum(cost_usd) FROM cost") == [(pytest.approx(COST),)]


def test_a_model_that_never_ends_its_thinking_fails_the_run_and_names_the_setting(study, server, define):
    define()
    server.reply = lambda call: completion("<think>A seems", finish_reason="length")
    done = Cli(study.home.root)("run", "--data", study.data, "--model", "m", "--limit", ITEMS, status=1)
    assert "reasoning_tokens" in done.stderr and "not complete" in done.stderr
    assert "cut off" in done.stdout and "doubtful set-up" in done.stdout
    assert study.rows("SELECT complete, cut_off FROM results WHERE model = 'm'") == [(False, ITEMS)]
    assert study.rows("SELECT DISTINCT rank, note FROM leaderboard WHERE model = 'm'") == [(None, "doubtful set-up")]


def long_winded(call):
    return "Weighing the facts, A." if call.budget > 256 else completion("Weighing the", finish_reason="length")


@pytest.mark.parametrize(
    ("reply", "share", "advice", "complete"),
    [
        (lambda call: completion(None, refusal="No legal advice."), "refused", "--system", True),
        (lambda call: "It depends.", "unreadable", "unreadable_replies", True),
        (long_winded, "cut_off", "--max-tokens", False),
        (lambda call: "A", None, "--rotations", True),
    ],
)
def test_a_large_share_names_its_likely_cause(study, server, define, reply, share, advice, complete):
    define()
    server.reply = reply
    (problem,) = run(study).problems
    assert problem.warning and advice in problem.cause
    ((message, value, is_complete),) = study.rows(
        f"SELECT message, h.{share or 'sound'}, complete FROM health h JOIN results USING (model)"
    )
    assert advice in message and value == 1 and is_complete is complete


def test_each_known_reply_is_read_right_when_one_server_gives_them_all(study, server, define, data):
    define(concurrency=1)
    known = list(map(json.loads, (data / "faults/replies.jsonl").read_text(encoding="utf-8").splitlines()))
    with (study.data / "exam.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ([number, f"[{number}] {each['question']}", *each["options"], "A"] for number, each in enumerate(known))
        csv.writer(file).writerows([["id", "question", *"ABCD", "answer"], *rows])

    def reply(call):
        each = known[int(re.search(r"\[(\d+)\]", call.prompt)[1])]
        ending = each.get("finish_reason", "stop")
        return completion(each["reply"], finish_reason=ending, logprobs=each.get("first_token"))

    server.reply = reply
    run(study)
    read = study.rows("SELECT predicted FROM scores WHERE protocol = 'official' ORDER BY item_id::INTEGER")
    assert read == [(each["expected"],) for each in known]


def test_an_earlier_result_whose_replies_had_no_room_is_incomplete_and_is_made_again(study, server, define):
    define()
    server.reply = lambda call: completion(None, finish_reason="length")
    run(study)
    store = Store(study.home)
    for each in store.all():
        if each.key.model == "m":  # As an earlier release stored it, with no count of such replies.
            tally = {name: count for name, count in each.asking.tally.items() if name != "cut_off"}
            store.confirm(replace(each, facts=replace(each.facts, asking=replace(each.asking, tally=tally))))
    (study.home.root / "format.json").write_text('{"format_version": 1}')
    ((reason,),) = la.sql("SELECT stale_reason FROM results WHERE NOT complete", home=study.home.root).rows()
    assert "no room to finish thinking" in reason
    run(study)
    assert study.rows("SELECT complete, health LIKE '%reasoning_tokens%' FROM results") == [(False, True)]
