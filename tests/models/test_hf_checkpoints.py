"""Kinds of checkpoint: quantized, adapted, multimodal, and templates that need care."""

import json
from dataclasses import replace

import pytest
import torch
from peft import LoraConfig, PromptTuningConfig, get_peft_model
from transformers import AutoModelForImageTextToText

from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.core.records import Form, Method, Prompt, Request
from legal_assets.models.devices import Device
from legal_assets.models.hf import loading
from legal_assets.models.hf.placement import native_dtype
from legal_assets.models.registry import open_backend
from legal_assets.tasks.laiw.eval_models import eval_model
from tests.models.tiny_models import GROUPED, MULTIMODAL, ask, letter_tokenizer, open_folder, saved, tiny

LETTER = Request("item", Prompt(tail="Which court?"), Form.CHOICE, Method.LETTER, labels=("A", "B"))
TURN = "{{ messages[-1].content }}\n"


@torch.inference_mode()
def own_logprobs(model, backend):
    logits = model(input_ids=torch.tensor(backend.tokenize([LETTER]))).logits[0, -1]
    return logits.log_softmax(-1)[backend.encoder.tokenizer.convert_tokens_to_ids(["A", "B"])].tolist()


def logprobs(backend):
    return list(ask(backend, LETTER).detail["logprobs"].values())


def declare_quantized(folder, method):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"quantization_config": {"quant_method": method}}))


@pytest.fixture
def base(tmp_path):
    return saved(tmp_path / "base", letter_tokenizer(TURN))


def adapt(base, config):
    model = tiny("llama", GROUPED | {"vocab_size": len(letter_tokenizer())})
    model.name_or_path = str(base)
    adapted = get_peft_model(model, config).eval()
    adapted.save_pretrained(base.parent / "adapter")
    return adapted, base.parent / "adapter"


def lora(**options):
    return LoraConfig(r=2, target_modules=["q_proj", "down_proj"], init_lora_weights=False, **options)


@pytest.mark.parametrize("method", ["awq", "gptq", "fp8", "mxfp4"])
def test_a_quantized_checkpoint_is_sized_from_its_files(base, method):
    declare_quantized(base, method)
    (base / "model.safetensors").unlink()
    shards = {"one": "a.safetensors", "two": "a.safetensors", "three": "b.safetensors"}
    (base / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    for name, size in (("a", 300), ("b", 40), ("unused", 5)):
        (base / f"{name}.safetensors").write_bytes(bytes(size))
    backend = open_folder(base)
    assert loading.weight_size(backend.sources, backend.settings, "bfloat16") == 340
    with pytest.raises(ConfigError, match="quantized already"):
        ask(open_folder(base, dtype="int8"), LETTER)


def test_an_adapter_runs_on_its_base_whether_it_is_a_setting_or_the_model(base):
    adapted, folder = adapt(base, lora())
    as_setting, as_model = open_folder(base, peft=str(folder)), open_folder(folder)
    assert as_model.identity() == as_setting.identity() != open_folder(base).identity()
    assert logprobs(as_model) == pytest.approx(own_logprobs(adapted, as_model), abs=1e-4)
    assert logprobs(as_model) != pytest.approx(logprobs(open_folder(base)), abs=0.05)
    base.rename(base.with_name("moved"))
    with pytest.raises(ConfigError, match=r"adapter whose base was not found.*setting peft"):
        open_folder(folder).identity()


@pytest.mark.parametrize(("rounded", "dora"), [("in its files", False), ("on loading", False), ("on loading", True)])
def test_an_adapter_on_a_quantized_base_is_not_merged(base, rounded, dora):
    adapted, folder = adapt(base, lora(use_dora=dora))
    if rounded == "in its files":
        # Transformers loads the weights of an unknown method as they are. The real ones need a GPU.
        declare_quantized(base, "invented")
    backend = open_folder(base, peft=str(folder), load_in_8bit=rounded == "on loading")
    kept = backend.engine.model.model.layers[0].self_attn.q_proj.lora_B["default"].weight
    assert torch.equal(kept, adapted.model.model.layers[0].self_attn.q_proj.lora_B["default"].weight)
    assert logprobs(backend) == pytest.approx(own_logprobs(adapted, backend), abs=0.3)


def test_an_adapter_that_learns_a_prompt_is_refused(base):
    _, folder = adapt(base, PromptTuningConfig(task_type="CAUSAL_LM", num_virtual_tokens=2))
    with pytest.raises(ConfigError, match="learns a prompt"):
        ask(open_folder(base, peft=str(folder)), LETTER)


@pytest.mark.parametrize("model_type", MULTIMODAL)
def test_a_multimodal_checkpoint_answers_text_and_shares_prefixes(tmp_path, model_type):
    tokenizer, options = letter_tokenizer(), MULTIMODAL[model_type]
    options = options | {"text_config": options["text_config"] | {"vocab_size": len(tokenizer)}}
    model = tiny(model_type, options, AutoModelForImageTextToText)
    folder = saved(tmp_path / "model", tokenizer, model)
    parts_only = "{% for part in messages[-1].content %}{{ part.text }}{% endfor %}\n\n"
    (folder / "chat_template.json").write_text(json.dumps({"chat_template": parts_only}))
    backend = open_folder(folder)
    assert backend.encoder.render(LETTER).strip() == "Which court?"
    assert logprobs(backend) == pytest.approx(own_logprobs(model, backend), abs=2e-4)
    assert ask(backend, LETTER).detail["path"] != "plain"


def test_a_template_that_drops_the_prompt_is_refused(tmp_path):
    with pytest.raises(ConfigError, match="omits it"):
        open_folder(saved(tmp_path / "model", letter_tokenizer("Reply:"))).tokenize([LETTER])


def test_a_template_gets_a_fixed_date_which_is_in_the_identity(base, tmp_path):
    today = "{% if strftime_now is defined %}{% set day = strftime_now('%d %b %Y') %}{% endif %}{{ day + ': ' }}"
    dated = open_folder(saved(tmp_path / "dated", letter_tokenizer(today + TURN)))
    assert dated.encoder.render(LETTER).startswith("01 Jan 2026: Which")
    assert dated.identity().settings["template_date"] == "2026-01-01"
    assert "template_date" not in open_folder(base).identity().settings


@pytest.mark.parametrize("start_token", [True, False])
def test_laiws_command_line_sends_no_start_token(tmp_path, start_token):
    folder = saved(tmp_path / "model", letter_tokenizer(start_token=start_token))
    bare = replace(LETTER, method=Method.GENERATE, chat=False)
    usual = open_folder(folder)
    laiws = open_backend(eval_model("hf-causal", f"pretrained={folder},device=cpu").spec, Home(tmp_path / "home"))
    assert usual.tokenize([bare])[0] == [1] * start_token + laiws.tokenize([bare])[0]
    assert (usual.identity() != laiws.identity()) == start_token


def test_apple_silicon_does_not_default_to_float16():
    assert native_dtype([Device("mps", 0, "mps")]) == "bfloat16"
