"""Models that reason before they answer: tiny checkpoints whose weights are set so that they write a known reply."""

from dataclasses import replace
from itertools import pairwise

import pytest
import torch

import legal_assets
from legal_assets.core.records import Form, Method, Prompt, Request, Response, Status
from legal_assets.engine.asking.answering import answer_requests, cache_keys, response_cache
from legal_assets.models.hf.replies import ReplyReader
from tests.models.tiny_models import ask, letter_tokenizer, open_folder, saved, tiny

WRITE = Request("item", Prompt(tail="Which court?"), Form.CHOICE, Method.GENERATE, labels=("A", "B"), max_tokens=4)
SCORE = replace(WRITE, method=Method.LETTER)
TURN = "{{ messages[-1].content }}<reply>"
SWITCH = TURN + "{% if enable_thinking is defined and not enable_thinking %}<think></think>{% endif %}"
THOUGHT = "Acdefghijk"
CHANNELS = ["<|start|>", "<|end|>", "<|channel|>", "<|message|>"]


def scripted(folder, template, *scripts, special=()):
    """A model that writes the token which follows the last one in a script."""
    tokenizer = letter_tokenizer(template, ["<reply>", *special])
    size = 128
    model = tiny("llama", {"vocab_size": size, "hidden_size": size, "num_hidden_layers": 1}).requires_grad_(False)
    for weight in (model.model.layers[0].self_attn.o_proj.weight, model.model.layers[0].mlp.down_proj.weight):
        weight.zero_()
    model.model.embed_tokens.weight.copy_(torch.eye(size))
    model.lm_head.weight.zero_()
    for script in scripts:
        for token, following in pairwise(tokenizer(script).input_ids):
            model.lm_head.weight[following, token] = 2
    return saved(folder / "model", tokenizer, model)


@pytest.fixture
def thinker(tmp_path):
    return scripted(tmp_path, SWITCH, f"<reply><think>{THOUGHT}</think>B</s>", special=["<think>", "</think>"])


@pytest.mark.parametrize(
    ("request_", "thinking", "reasoning"),
    [
        (WRITE, None, THOUGHT),
        (WRITE, True, THOUGHT),
        (WRITE, False, ""),
        (SCORE, None, ""),
        (SCORE, True, THOUGHT),
        (SCORE, False, ""),
    ],
)
def test_the_answer_is_the_one_after_the_reasoning(thinker, request_, thinking, reasoning):
    response = ask(open_folder(thinker, thinking=thinking), request_)
    assert (response.output, response.reasoning, response.cut_off, response.error) == ("B", reasoning, False, None)


def test_the_thinking_settings_are_in_the_cache_key_only_when_set(thinker):
    changes = [{}, {"thinking": True}, {"thinking": False}, {"reasoning_tokens": 5}]
    assert all(answer_requests(open_folder(thinker, **each), [WRITE])[0].computed for each in changes)
    released = {"use_fast", "trust_remote_code", "dtype", "max_length", "chat_template", "answer_version"}
    assert open_folder(thinker).identity().settings.keys() == released


@pytest.mark.parametrize(
    ("opens", "closes"),
    [("[THINK]", "[/THINK]"), ("<seed:think>", "</seed:think>"), ("◁think▷", "◁/think▷"), ("<think>", "</think>")],
)
@pytest.mark.parametrize("opened_by_template", [False, True])
def test_markers_that_are_special_tokens_keep_the_reasoning_apart(tmp_path, opens, closes, opened_by_template):
    template = TURN + (opens if opened_by_template else "")
    scripts = [f"<reply>{opens}{THOUGHT}{closes}B</s>", "\nB"]
    backend = open_folder(scripted(tmp_path, template, *scripts, special=[opens, closes]))
    written, scored = ask(backend, WRITE), ask(backend, SCORE)
    assert (written.reasoning, written.output) == (THOUGHT, "B")
    assert (scored.output, scored.error) == ("B", None)


def test_channels_are_split_and_a_letter_is_scored_on_the_final_one(tmp_path):
    template = "{{ messages[-1].content }}<|start|>assistant"
    backend = open_folder(scripted(tmp_path, template, "t<|channel|>", "<|message|>B", special=CHANNELS))
    assert backend.encoder.render(SCORE).endswith("assistant<|channel|>final<|message|>")
    assert (ask(backend, SCORE).output, ask(backend, SCORE).error) == ("B", None)
    reply = "<|channel|>analysis<|message|>Not A.<|end|><|start|>assistant<|channel|>final<|message|>B</s>"
    tokens = backend.encoder.tokenizer(reply).input_ids
    reader = ReplyReader(backend.encoder.decode, {2}, (), opened=False)
    assert (reader.read(tokens).reasoning, reader.read(tokens).answer) == ("Not A.", "B")


def test_labels_with_almost_no_probability_are_reported(tmp_path):
    response = ask(open_folder(scripted(tmp_path, TURN, "<reply>x")), SCORE)
    assert response.status is Status.OK and "--method generate" in response.error


@pytest.mark.parametrize(
    ("settings", "named"), [({"reasoning_tokens": 40}, "reasoning_tokens"), ({"max_length": 60}, "max_length")]
)
@pytest.mark.parametrize("request_", [WRITE, SCORE], ids=["generate", "letter"])
def test_reasoning_that_never_ends_gives_no_answer_and_names_the_setting(tmp_path, settings, named, request_):
    folder = scripted(tmp_path, SWITCH, "<reply><think>A A", special=["<think>", "</think>"])
    response = ask(open_folder(folder, thinking=True, **settings), request_)
    assert (response.output, response.status, response.cut_off) == ("", Status.UNANSWERED, True)
    assert response.reasoning.startswith("A A") and f"raise its {named}," in response.error


def test_the_answer_after_the_reasoning_keeps_its_own_budget(tmp_path):
    folder = scripted(tmp_path, SWITCH, f"<reply><think>{THOUGHT}</think>xyx", special=["<think>", "</think>"])
    backend = open_folder(folder)
    response = ask(backend, WRITE)
    assert (response.reasoning, response.output, response.cut_off) == (THOUGHT, "xyxy", True)
    assert backend.output_budget(WRITE) == 4 + 8192


def test_a_response_stored_with_its_reasoning_is_split_or_asked_again_if_it_was_cut_off(thinker):
    backend, requests = open_folder(thinker), [WRITE, replace(WRITE, max_tokens=3)]
    stored = [("<think>Hm.</think>\n\nA", "stop"), ("<think>Hm", "length")]
    with response_cache(backend).writer() as remember:
        for key, (output, reason) in zip(cache_keys(backend, requests), stored, strict=True):
            remember(key, Response(output, detail={"finish_reason": reason}))
    answers = answer_requests(backend, requests)
    found = [(each.computed, each.response.reasoning, each.response.output) for each in answers]
    assert found == [(False, "Hm.", "A"), (True, THOUGHT, "B")]


@pytest.mark.parametrize(("logprob", "asked_again"), [(-1.0, False), (-20.0, True)])
def test_a_letter_that_was_scored_before_the_reasoning_is_asked_again(thinker, logprob, asked_again):
    stored = Response("A", detail={"logprobs": {"A": logprob, "B": -21.0}})
    assert open_folder(thinker).reread(SCORE, stored) == (None if asked_again else stored)


def test_a_thinking_model_gets_its_true_score_and_its_reasoning_is_stored_apart(thinker, tmp_path):
    table, home = tmp_path / "courts.csv", tmp_path / "home"
    table.write_text("question,A,B,answer\nWho hears it?,Low,High,B\nWho heard it?,High,Low,B\n")
    options = {"method": "generate", "max_tokens": 4, "baselines": False}
    legal_assets.evaluate(data=[table], models=[f"hf:{thinker}"], home=home, **options)
    assert legal_assets.sql("SELECT output, reasoning FROM outputs", home=home).rows() == [("B", THOUGHT)] * 2
    assert legal_assets.sql("SELECT value FROM metrics WHERE metric = 'accuracy'", home=home)["value"][0] == 1
