"""Letter scoring with a real small model."""

from dataclasses import replace

import pytest
import torch

from legal_assets.core.home import Home
from legal_assets.core.records import Form, Method, Prompt, Request
from legal_assets.models.base import ModelSpec
from legal_assets.models.hf.backend import HuggingFace
from legal_assets.models.hf.encoding import Encoder
from tests.support import SMALL_MODEL


def request(context, question="Which court?"):
    prompt = Prompt("Read this.\n", context, f"\n{question}\nA. High\nB. Low")
    return Request("item", prompt, Form.CHOICE, Method.LETTER, labels=("A", "B"))


@pytest.fixture(scope="module")
def backend(tmp_path_factory):
    return HuggingFace(ModelSpec("small", "hf", SMALL_MODEL), Home(tmp_path_factory.mktemp("home")))


def test_batching_changes_no_result(backend):
    facts = "The ferry paid the fee under protest. " * 8
    requests = [
        request(facts),
        request("Short."),
        request(facts, "Who paid?"),
        request(facts + "It sued."),
        request(facts),
    ]
    responses = dict(backend.answer(requests))
    encoder = backend.engine.encoder
    prompts = [encoder.encode(each).tokens for each in requests]

    for index, tokens in enumerate(prompts):
        with torch.inference_mode():
            plain = backend.engine.model(torch.tensor([tokens])).logits[0, -1].log_softmax(-1)
        expected = plain[[token for (token,) in encoder.label_tokens("AB", chat=True)]].tolist()
        assert list(responses[index].detail["logprobs"].values()) == pytest.approx(expected, abs=1e-3)


def test_the_scored_token_suits_the_prompt(backend):
    encoder = backend.engine.encoder
    assert encoder.render(request("x")).endswith("assistant\n")
    assert encoder.render(replace(request("x"), chat=False)).endswith("Answer:")
    assert [encoder.tokenizer.decode(encoder.label_tokens("A", chat)[0]) for chat in (True, False)] == ["A", " A"]


def test_a_long_prompt_loses_its_oldest_context(backend):
    encoder = Encoder(backend.engine.encoder.tokenizer, 120, use_chat_template=True)
    encoded = encoder.encode(request("Oldest. " + "§ 823 盗窃罪 filler. " * 200 + "Newest."))
    kept = encoder.tokenizer.decode(encoded.tokens)
    assert encoded.truncated and 110 < len(encoded.tokens) <= 120
    assert "Read this." in kept and "Newest.\nWhich court?\nA. High\nB. Low" in kept and "Oldest" not in kept
