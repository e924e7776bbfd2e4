"""Samples and system prompts of a local model."""

import math
from collections import Counter
from dataclasses import replace

import pytest
import torch

from legal_assets.core.records import Form, Method, Prompt, Request
from legal_assets.models.hf.encoding import Encoder
from legal_assets.models.hf.exchange import Exchange
from legal_assets.models.hf.jobs import OVERFLOW, Draw, Limits, Outcome, Scoring, Writing
from legal_assets.models.hf.plain import PlainRunner
from legal_assets.models.hf.reused_cache import CacheRunner
from legal_assets.models.hf.sampling import next_tokens
from legal_assets.models.hf.settings import Style
from legal_assets.models.hf.tree import TreeRunner
from tests.models.tiny_models import GROUPED, HYBRID, letter_tokenizer, tiny

CHOICE = Request("item", Prompt(tail="Which court?"), Form.CHOICE, Method.LETTER, labels=("A", "B"))


@pytest.fixture(scope="module")
def tokenizer():
    return letter_tokenizer()


@pytest.mark.parametrize("temperature", [0.5, 1.0, 2.0])
def test_tokens_are_drawn_with_their_probability_at_the_temperature(temperature):
    logits, likely = torch.full((700,), -torch.inf), [3, 4, 300, 699]
    logits[likely] = torch.tensor([1.0, 0.0, 1.5, 0.5])
    steps = [(Draw(temperature, seed), place) for seed in range(60) for place in range(60)]
    counts = Counter(next_tokens(logits.expand(len(steps), -1), steps))
    expected = (logits[likely] / temperature).softmax(0).tolist()
    assert set(counts) == set(likely)
    assert [counts[token] / len(steps) for token in likely] == pytest.approx(expected, abs=0.03)


def test_logits_that_are_not_finite_give_no_sample():
    assert next_tokens(torch.tensor([[0.0, torch.nan], [torch.inf, 0.0]]), [(Draw(1, 0), 0)] * 2) == [OVERFLOW] * 2


@pytest.mark.parametrize(
    ("runner", "model_type", "options"), [(TreeRunner, "llama", GROUPED), (CacheRunner, "qwen3_5_text", HYBRID)]
)
def test_a_sample_is_the_same_in_any_batch_and_samples_share_their_prompt(runner, model_type, options):
    options, prompt = options | {"initializer_range": 0.05}, list(range(3, 43))
    jobs = [Writing(prompt, 30 - seed, lambda _: False, Draw(0.05, seed)) for seed in range(3)]
    tree, plain = runner(tiny(model_type, options)), PlainRunner(tiny(model_type, options))
    together = dict(tree.run(jobs, Limits(8, 64)))
    assert len({tuple(outcome.written[:25]) for outcome in together.values()}) == 3
    assert sum(outcome.computed_tokens for outcome in together.values()) == len(prompt) + 2
    for index, job in enumerate(jobs):
        assert next(tree.run([job], Limits(1, 7, draft=0)))[1].written == together[index].written
    assert all(outcome.written == together[index].written for index, outcome in plain.run(jobs, Limits(2, 64)))


@pytest.mark.parametrize("runner", [TreeRunner, PlainRunner])
def test_the_samples_of_a_choice_question_are_computed_once(runner):
    outcomes = dict(runner(tiny("llama", GROUPED)).run([Scoring([3, 4, 5], [[6], [7]])] * 4, Limits(4, 64)))
    assert sum(outcome.computed_tokens for outcome in outcomes.values()) == 3
    assert [outcomes[index].logprobs for index in range(4)] == [outcomes[0].logprobs] * 4


@pytest.mark.parametrize(
    ("temperature", "share", "varied"),
    [(None, 1, "seed"), (0.0, 1, "prompt"), (1.0, 0.75, "seed"), (1.0, 0.75, "prompt"), (0.5, 0.9, "seed")],
)
def test_a_letter_is_drawn_from_the_letters_probabilities(tokenizer, temperature, share, varied):
    encoder, logprobs = Encoder(tokenizer, 120, Style(chat_template=False)), [math.log(0.3), math.log(0.1)]
    changes = [{"seed": at} if varied == "seed" else {"seed": 1, "prompt": Prompt(str(at))} for at in range(800)]
    exchanges = [Exchange(encoder, replace(CHOICE, temperature=temperature, **each), ()) for each in changes]
    letters = [exchange.take(Outcome(logprobs=logprobs)).output for exchange in exchanges]
    assert letters.count("A") / 800 == pytest.approx(share, abs=0.06 if temperature else 0)


TURNS = "{% for m in messages %}[{{ m.role }}]{{ m.content }}{% endfor %}"
REFUSAL = "{% if messages[0].role == 'system' %}{{ raise_exception('System role not supported') }}{% endif %}"


@pytest.mark.parametrize(
    ("template", "text"),
    [
        (TURNS, "[system]Be brief.[user]Which court?"),
        (REFUSAL + TURNS, "[user]Be brief.\n\nWhich court?"),
        ("[user]{{ messages[-1].content }}", "[user]Be brief.\n\nWhich court?"),
        (None, "Be brief.\n\nWhich court?\nAnswer:"),
    ],
    ids=["has a system role", "refuses it", "drops it", "no template"],
)
def test_the_system_prompt_reaches_the_model(tokenizer, monkeypatch, template, text):
    monkeypatch.setattr(tokenizer, "chat_template", template)
    assert Encoder(tokenizer, 120, Style()).render(replace(CHOICE, system="Be brief.")) == text
