"""Letters, option texts and replies from real small models."""

from dataclasses import replace

import pytest
import torch

from legal_assets.core.home import Home
from legal_assets.core.records import Form, Method, Prompt, Request, Status
from legal_assets.models.base import ModelSpec
from legal_assets.models.hf.backend import HuggingFace
from legal_assets.models.prefix_tree import tree_size
from tests.support import SMALL_MODEL

FACTS = "The ferry paid the fee under protest. " * 6


def choice(context, question="Which court?"):
    prompt = Prompt("Read this.\n", context, f"\n{question}\nA. High\nB. Low")
    return Request("item", prompt, Form.CHOICE, Method.LETTER, labels=("A", "B"), options=("High", "Low"))


def writing(text, **changes):
    return replace(Request("item", Prompt(context=text), Form.TEXT, Method.GENERATE, max_tokens=6), **changes)


def blank(prefix, *options):
    question = Prompt(tail="Which city is the capital of France?")
    labels = tuple("ABCD"[: len(options)])
    extra = {"answer_prefix": prefix}
    return Request("item", question, Form.CHOICE, Method.OPTION_TEXT, labels=labels, options=options, extra=extra)


def ask(backend, *requests):
    responses = dict(backend.answer(requests))
    return [responses[index] for index in range(len(requests))]


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    return lambda target, **settings: HuggingFace(ModelSpec("small", "hf", target, {"device": "cpu"} | settings), home)


@pytest.fixture(scope="module")
def small(opened):
    return opened(SMALL_MODEL)


@pytest.fixture(scope="module")
def plain(opened):
    """The same model with its own attention."""
    return opened(SMALL_MODEL, prefix_tree=False)


def test_shared_prefixes_are_computed_once_and_change_no_letter(small, plain):
    requests = [choice(FACTS), choice("Short."), choice(FACTS, "Who paid?"), choice(FACTS + "It sued."), choice(FACTS)]
    responses, prompts = ask(small, *requests), small.tokenize(requests)
    assert sum(response.computed_tokens for response in responses) == tree_size(prompts)
    letters = small.encoder.tokenizer.convert_tokens_to_ids(["A", "B"])
    for response, tokens in zip(responses, prompts, strict=True):
        logits = plain.engine.model(torch.tensor([tokens]), logits_to_keep=1).logits[0, -1]
        expected = logits.log_softmax(-1)[letters].tolist()
        assert list(response.detail["logprobs"].values()) == pytest.approx(expected, abs=1e-3)
        assert (response.output, response.prompt_tokens) == ("AB"[expected[1] > expected[0]], len(tokens))


def test_a_short_and_a_long_prompt_get_the_same_replies_alone_and_batched(small, plain):
    requests = [writing(FACTS + "Who paid?"), writing("本院认为，", chat=False)]
    alone = [ask(small, request)[0].output for request in requests]
    assert all(alone)
    for backend in (small, plain):
        assert [response.output for response in ask(backend, *requests)] == alone


def test_a_reply_ends_at_a_stop_string_or_its_budget(small):
    counting = writing("Count: one, two, three, four,", chat=False)
    spent, stopped, empty = ask(small, counting, replace(counting, stop=("x", "e, s")), replace(counting, stop=(" ",)))
    assert (spent.output, spent.output_tokens, spent.cut_off) == (" five, six, seven,", 6, True)
    assert (stopped.output, stopped.output_tokens, stopped.cut_off) == (" fiv", 3, False)
    assert (empty.output, empty.status) == ("", Status.UNANSWERED)


def test_option_text_goes_on_from_the_answer_prefix(small, plain):
    options = ("Clermont-Ferrand", "Paris", "a harbor fee")
    spaced, bare = blank("The capital of France is ", *options), blank("The capital of France is", *options)
    response, without_space = ask(small, spaced, bare)
    assert response.output == "B"
    assert response.detail == without_space.detail
    assert response.detail["logprobs"] == pytest.approx(ask(plain, spaced)[0].detail["logprobs"], abs=1e-3)
    assert response.detail["logprobs_per_character"]["B"] == response.detail["logprobs"]["B"] / len("Paris")
    assert small.cache_key(spaced) != small.cache_key(blank("", *options))


def test_an_encoder_decoder_answers_in_all_three_ways(opened):
    backend = opened("google/flan-t5-small")
    question = Prompt(tail="What is the capital of France?\nA. Rome\nB. Paris")
    letter, text, reply, cut = ask(
        backend,
        replace(choice(""), prompt=question),
        replace(blank("It is", "Rome", "Paris"), prompt=question),
        writing("Translate to German: The house is small.", max_tokens=12),
        choice(FACTS * 20),
    )
    assert (letter.output, text.output) == ("B", "B")
    assert "Haus" in reply.output and reply.detail == {"finish_reason": "stop", "path": "plain"}
    assert cut.truncated and not letter.truncated and 500 < cut.prompt_tokens <= 512


def test_int8_stays_near_float32(small, opened):
    rounded, requests = opened(SMALL_MODEL, load_in_8bit=True), [choice(FACTS), choice("Short.")]
    together = ask(rounded, *requests)
    for exact, near in zip(ask(small, *requests), together, strict=True):
        assert exact.detail != near.detail
        assert near.detail["logprobs"] == pytest.approx(exact.detail["logprobs"], abs=0.6)
    assert ask(rounded, writing("Count: one, two, three, four,", chat=False))[0].output.startswith(" five, six")
