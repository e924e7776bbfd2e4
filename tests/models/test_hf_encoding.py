"""Prompts to tokens and tokens to replies, with a real tokenizer and no model."""

from dataclasses import replace

import pytest
from transformers import AutoTokenizer

from legal_assets.core.errors import ConfigError
from legal_assets.core.records import Form, Message, Method, Prompt, Request, Status
from legal_assets.models.hf.encoding import Encoder
from legal_assets.models.hf.exchange import Exchange
from legal_assets.models.hf.jobs import Outcome
from legal_assets.models.hf.replies import ReplyReader
from legal_assets.models.hf.settings import Style
from tests.support import SMALL_MODEL

LONG = "Oldest. " + "§ 823 盗窃罪 filler. " * 200 + "Newest."


def request(context="x", **changes):
    prompt = Prompt("Read this.\n", context, "\nWhich court?\nA. High\nB. Low")
    asked = Request("item", prompt, Form.CHOICE, Method.LETTER, labels=("A", "B"), options=("High court", "Low"))
    return replace(asked, **changes)


@pytest.fixture(scope="module")
def tokenizer():
    return AutoTokenizer.from_pretrained(SMALL_MODEL)


@pytest.fixture(scope="module")
def encoder(tokenizer):
    return Encoder(tokenizer, 120, Style())


@pytest.fixture(scope="module")
def reasoner():
    """A tokenizer that adds a start token, with a template that writes one too and opens a reasoning block."""
    tokenizer = AutoTokenizer.from_pretrained(SMALL_MODEL)
    tokenizer.add_bos_token = True
    tokenizer.chat_template = "{{ bos_token }}User: {{ messages[0].content }}\nReply: <think>\n\n"
    return Encoder(tokenizer, 120, Style())


def test_there_is_exactly_one_start_token(reasoner):
    tokenizer = reasoner.tokenizer
    assert tokenizer("x").input_ids[0] == tokenizer.bos_token_id
    written_out = request(prompt=Prompt(tokenizer.bos_token + "x"), chat=False)
    for asked in (request(), request(chat=False), written_out):
        tokens = reasoner.encode(asked).tokens
        assert tokens[0] == tokenizer.bos_token_id and tokens.count(tokens[0]) == 1


def test_the_scored_token_suits_the_prompt(encoder):
    for chat, ending, letter in ((True, "assistant\n", "A"), (False, "Answer:", " A")):
        job = Exchange(encoder, request(chat=chat), ()).job
        assert encoder.tokenizer.decode(job.prompt).endswith(ending)
        assert encoder.tokenizer.decode(job.continuations[0]) == letter


def test_a_label_of_several_tokens_is_scored_whole(encoder):
    labels = ("LB1", "LB12", "刑事")
    job = Exchange(encoder, request(labels=labels), ()).job
    assert tuple(map(encoder.tokenizer.decode, job.continuations)) == labels


@pytest.mark.parametrize(
    ("prefix", "scored"),
    [("", "High court"), ("It is the ", " High court"), ("It is the", " High court"), ('It is "', "High court")],
)
def test_only_the_option_is_scored(encoder, prefix, scored):
    job = Exchange(encoder, request(method=Method.OPTION_TEXT, extra={"answer_prefix": prefix}), ()).job
    assert encoder.tokenizer.decode(job.prompt).endswith("assistant\n" + prefix.rstrip())
    assert encoder.tokenizer.decode(job.continuations[0]) == scored


def test_options_are_compared_by_character_so_that_a_short_one_is_not_favoured(encoder):
    exchange = Exchange(encoder, request(method=Method.OPTION_TEXT), ())
    assert exchange.take(Outcome(logprobs=[-5.0, -3.0])).output == "A"
    assert exchange.take(Outcome(logprobs=[-5.0, float("nan")])).status is Status.FAILED


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("offsets", [True, False], ids=["fast", "slow"])
def test_a_long_prompt_loses_its_oldest_context(encoder, method, offsets, monkeypatch):
    monkeypatch.setattr(type(encoder.tokenizer), "is_fast", offsets)
    asked = request(LONG, method=method, max_tokens=20, extra={"answer_prefix": "The court that heard it is the"})
    exchange = Exchange(encoder, asked, ())
    kept = encoder.tokenizer.decode(exchange.job.prompt)
    assert 110 < exchange.job.length <= 120
    assert "Read this." in kept and "Newest.\nWhich court?\nA. High\nB. Low" in kept and "Oldest" not in kept
    assert exchange.take(Outcome(logprobs=[-1.0, -2.0], written=[99])).truncated
    assert not encoder.encode(replace(asked, prompt=Prompt("Short."))).truncated


def test_an_empty_prompt_still_has_a_token(encoder):
    assert encoder.encode(request(prompt=Prompt(), method=Method.GENERATE, max_tokens=5, chat=False)).tokens


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"labels": ()}, "no labels"),
        ({"labels": ("A", "A")}, "cannot tell"),
        ({"method": Method.OPTION_TEXT, "options": ()}, "no option texts"),
        ({"method": Method.GENERATE, "max_tokens": 110}, "no room"),
    ],
)
def test_a_request_that_cannot_be_answered_names_the_cause(encoder, changes, cause):
    with pytest.raises(ConfigError, match=cause):
        Exchange(encoder, request(**changes), ())


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("B\n\nQuestion", "B"),
        ("<think>A?\n\nNo.</think>\n\nB\n\nQuestion", "B"),
        ("<think>A?\n\nStill thinking", ""),
        ("B。Then\n\n", "B"),
    ],
)
def test_a_stop_string_counts_only_outside_a_reasoning_block(encoder, text, kept):
    reply = ReplyReader(encoder.decode, (), ("\n\n", "。"), opened=False).read(encoder.tokenizer(text).input_ids)
    assert (reply.answer, reply.ended) == (kept, bool(kept))


@pytest.mark.parametrize("opened_by", ["the model", "the template"])
def test_generation_goes_on_past_a_stop_string_in_a_reasoning_block(encoder, reasoner, opened_by):
    used, opening = (encoder, "<think>") if opened_by == "the model" else (reasoner, "")
    exchange = Exchange(used, request(method=Method.GENERATE, max_tokens=60, stop=("罪",)), ())
    tokens = encoder.tokenizer(opening + "盗窃罪?</think>B 罪 and on").input_ids
    written = next(tokens[:count] for count in range(1, len(tokens) + 1) if exchange.job.is_complete(tokens[:count]))
    assert encoder.tokenizer.decode(written).endswith("B 罪")
    response = exchange.take(Outcome(written=written))
    assert (response.reasoning, response.output) == ("盗窃罪?", "B ")


def test_a_letter_is_never_read_from_inside_a_reasoning_block(reasoner):
    assert reasoner.render(request()).rstrip().endswith("</think>")


TURNS = (Message("user", "First?"), Message("assistant", "One."))


def test_earlier_turns_go_through_the_chat_template(encoder, tokenizer):
    asked = request(messages=TURNS, system="Be brief.")
    turns = [("system", "Be brief."), ("user", "First?"), ("assistant", "One."), ("user", asked.prompt.text)]
    messages = [{"role": role, "content": content} for role, content in turns]
    assert encoder.encode(asked).text == tokenizer.apply_chat_template(
        messages, tokenize=False, add_generation_prompt=True
    )
    bare = encoder.encode(replace(asked, chat=False)).text
    assert bare == f"Be brief.\n\nUser: First?\n\nAssistant: One.\n\nUser: {asked.prompt.text}\nAnswer:"


def test_a_conversation_that_is_too_long_loses_its_oldest_turns_first(encoder):
    asked = request(messages=(Message("user", "Gone?"), Message("assistant", LONG), *TURNS))
    encoded = encoder.encode(asked)
    assert (encoded.text, encoded.truncated) == (encoder.encode(request(messages=TURNS)).text, True)
