"""Settings, identity, loading, devices and memory, on model folders with tiny random weights."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from filelock import FileLock, Timeout
from safetensors.torch import load_file, save_file
from transformers import GPT2Config, LlamaConfig, LlamaForCausalLM

from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.core.records import Form, Method, Prompt, Request, Status
from legal_assets.engine.asking.answering import answer_requests
from legal_assets.models.base import ModelSpec
from legal_assets.models.devices import Device, Gpus
from legal_assets.models.hf import loading, placement
from legal_assets.models.hf.backend import HuggingFace
from legal_assets.models.hf.plain import PlainRunner
from tests.models.tiny_models import letter_tokenizer
from tests.support import ROOT

GIB = 1 << 30
TOKENIZER = letter_tokenizer()
TOKENIZER.add_tokens([" fee", " paid", " ferries", " A", " B"])
VOCABULARY = len(TOKENIZER)
CARDS = [Device("cuda", index, f"GPU-{index}", memory_bytes=80 * GIB, bfloat16=True) for index in range(4)]
REMOTE_CODE = """
from transformers import LlamaConfig, LlamaForCausalLM

class OwnConfig(LlamaConfig):
    model_type = "own"

class OwnModel(LlamaForCausalLM):
    config_class = OwnConfig
"""


def save_weights(folder, seed=0, vocabulary=VOCABULARY):
    torch.manual_seed(seed)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = LlamaConfig(vocab_size=vocabulary, max_position_embeddings=8192, initializer_range=0.3, **sizes)
    LlamaForCausalLM(config).save_pretrained(folder)


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def letter(text="Which court?"):
    return Request("item", Prompt(context=text), Form.CHOICE, Method.LETTER, labels=("A", "B"), chat=False)


def writing(text="Which court?", max_tokens=3):
    return Request("item", Prompt(context=text), Form.TEXT, Method.GENERATE, max_tokens=max_tokens, chat=False)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    save_weights(folder)
    TOKENIZER.save_pretrained(folder)
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "model")


@pytest.fixture
def opened(folder, tmp_path):
    def open_backend(devices=(), **settings):
        backend = HuggingFace(ModelSpec("tiny", "hf", str(folder), settings), Home.locate(tmp_path / "home"))
        backend.gpus = Gpus(devices, tmp_path / "locks")
        return backend

    return open_backend


def computed(backend, request):
    return answer_requests(backend, [request])[0].computed


def test_what_can_change_an_answer_misses_the_cache_and_transport_does_not(opened, folder, tmp_path):
    letter_tokenizer().save_pretrained(other := str(tmp_path / "tokenizer"))
    assert computed(opened(), letter())
    same = opened(batch_size="4", batch_tokens=7, device="cpu", prefix_tree=False, dtype="torch.float32", gpus=2)
    assert not computed(same, letter())
    assert not computed(opened(tokenizer=str(folder), batch_size="auto"), letter())
    assert computed(opened(), letter("Which judge?"))
    for changed in ({"dtype": "bfloat16"}, {"load_in_8bit": "True"}, {"max_length": 99}, {"tokenizer": other}):
        assert computed(opened(**changed), letter()), changed
    save_weights(folder, seed=1)
    assert computed(opened(), letter())


def test_a_checkpoints_sampling_settings_are_not_used(opened, folder):
    asked, replies = writing(max_tokens=8), []
    for shipped in ({}, {"do_sample": True, "temperature": 5.0, "repetition_penalty": 0.01}):
        edit_json(folder / "generation_config.json", **shipped)
        replies += [next(opened(prefix_tree=tree).answer([asked]))[1].output for tree in (True, False)]
    assert len(set(replies)) == 1
    with pytest.raises(ConfigError, match="temperature"):
        opened(temperature=0.7)


def test_the_identity_needs_no_torch(folder, tmp_path):
    script = f"""
import sys
from legal_assets.core.home import Home
from legal_assets.models.base import ModelSpec
from legal_assets.models.hf.backend import HuggingFace
backend = HuggingFace(ModelSpec("tiny", "hf", {str(folder)!r}), Home.locate({str(tmp_path / "home")!r}))
backend.identity()
backend.close()
sys.exit(any(name in sys.modules for name in ("torch", "transformers")))
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0


def test_a_budget_as_large_as_the_window_is_refused_before_the_weights_are_read(opened, folder):
    (folder / "model.safetensors").unlink()
    backend = opened(max_length=64)
    with pytest.raises(ConfigError, match=r"budget of 64 tokens .* window of 64"):
        backend.answer([letter(), writing(max_tokens=64)])
    assert backend.tokenize([writing("Which court?")]) == [backend.encoder.tokenizer("Which court?").input_ids]


@pytest.mark.parametrize("prefix_tree", [True, False])
def test_a_long_prompt_gets_logits_only_at_its_answer(opened, prefix_tree):
    backend, sizes = opened(prefix_tree=prefix_tree), []
    backend.engine.model.lm_head.register_forward_hook(lambda _, __, logits: sizes.append(logits.numel()))
    ((_, response),) = backend.answer([letter(" fee" * 8000)])
    assert response.prompt_tokens > 8000 and not response.truncated
    assert sum(sizes) == VOCABULARY


def run_out_of_memory_above(backend, tokens, sizes, error):
    def check(_, __, inputs):
        sizes.append(inputs["input_ids"].numel())
        if sizes[-1] > tokens:
            raise error

    backend.engine.model.register_forward_pre_hook(check, with_kwargs=True)


@pytest.mark.parametrize("prefix_tree", [True, False])
def test_running_out_of_memory_halves_the_batch_and_changes_no_answer(opened, prefix_tree, capsys):
    requests = [ask(f"{number} ferries" + " paid" * 20) for number in range(8) for ask in (letter, writing)]
    expected = {index: response.output for index, response in opened().answer(requests)}
    backend, sizes = opened(prefix_tree=prefix_tree, batch_size=8, batch_tokens=256), []
    run_out_of_memory_above(backend, 70, sizes, torch.OutOfMemoryError("CUDA out of memory."))
    answered = [(index, response.output) for index, response in backend.answer(requests)]
    assert sorted(answered) == sorted(expected.items())
    assert sizes[0] > 70 and any(35 < size <= 70 for size in sizes)
    assert "half the size" in capsys.readouterr().err


def test_a_prompt_that_never_fits_fails_alone(opened):
    with pytest.raises(RuntimeError) as refusal:
        torch.empty(1 << 60, dtype=torch.uint8)
    backend = opened(prefix_tree=False)
    run_out_of_memory_above(backend, 70, [], refusal.value)
    responses = dict(backend.answer([letter(), letter(" fee" * 100), writing()]))
    assert [responses[index].status for index in range(3)] == [Status.OK, Status.FAILED, Status.OK]
    assert "out of memory" in responses[1].error


@pytest.mark.parametrize("prefix_tree", [True, False])
def test_logits_that_overflow_fail_the_request_instead_of_answering_it(opened, prefix_tree):
    backend = opened(prefix_tree=prefix_tree)
    backend.engine.model.model.norm.register_forward_hook(lambda _, __, states: states * torch.inf)
    errors = [response.error for _, response in backend.answer([letter(), writing()])]
    assert len(errors) == 2 and all("not finite" in error for error in errors)


def test_a_window_beyond_a_table_of_positions_is_refused(opened, folder):
    assert opened(max_length=9000).encoder.window == 9000
    GPT2Config(n_positions=64).save_pretrained(folder)
    assert opened().encoder.window == 64
    with pytest.raises(ConfigError, match="has 64 positions"):
        opened(max_length=65).answer([letter()])


def test_another_error_is_not_taken_for_a_lack_of_memory(opened):
    backend = opened()
    run_out_of_memory_above(backend, 0, [], RuntimeError("device-side assert"))
    with pytest.raises(RuntimeError, match="device-side"):
        list(backend.answer([letter()]))


def test_remote_code_runs_only_when_trusted_and_takes_the_plain_path(opened, folder, tmp_path, monkeypatch):
    monkeypatch.setattr("transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path / "modules"))
    monkeypatch.syspath_prepend(tmp_path / "modules")
    requests = [letter(), writing()]
    expected = {index: response.output for index, response in opened().answer(requests)}
    (folder / "own.py").write_text(REMOTE_CODE + f"open({str(tmp_path / 'ran')!r}, 'w').close()\n")
    classes = {"AutoConfig": "own.OwnConfig", "AutoModelForCausalLM": "own.OwnModel"}
    edit_json(folder / "config.json", model_type="own", auto_map=classes)
    with pytest.raises(ConfigError, match="set trust_remote_code"):
        opened().answer(requests)
    assert not (tmp_path / "ran").exists()
    trusted = opened(trust_remote_code="True")
    assert {index: response.output for index, response in trusted.answer(requests)} == expected
    assert isinstance(trusted.engine.runner, PlainRunner) and trusted.engine.limits.rows == 1


def cut_off(folder):
    (folder / "model.safetensors").write_bytes((folder / "model.safetensors").read_bytes()[:1000])


def drop_head(folder):
    weights = load_file(folder / "model.safetensors")
    del weights["lm_head.weight"]
    save_file(weights, folder / "headless")
    (folder / "headless").replace(folder / "model.safetensors")


def drop_tokenizer(folder):
    for path in folder.glob("tokenizer*"):
        path.unlink()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (cut_off, "weights of .* cannot be loaded"),
        (drop_head, "lacks 1 .* lm_head.weight"),
        (drop_tokenizer, "tokenizer of"),
        (lambda folder: save_weights(folder, vocabulary=50), "do not belong together"),
        (lambda folder: (folder / "config.json").write_text("{"), "configuration of .* cannot be loaded"),
        (lambda folder: (folder / "config.json").unlink(), "no config.json"),
    ],
)
def test_a_damaged_folder_is_named_and_never_scored(opened, folder, damage, cause):
    damage(folder)
    with pytest.raises(ConfigError, match=cause):
        list(opened().answer([letter()]))


def test_an_adapter_is_part_of_the_identity_and_needs_its_package(opened, tmp_path, monkeypatch):
    adapter = tmp_path / "adapter"
    adapter.mkdir()
    with pytest.raises(ConfigError, match=r"no adapter_config\.json"):
        opened(peft=str(adapter)).identity()
    (adapter / "adapter_config.json").write_text("{}")
    assert opened(peft=str(adapter)).identity() != opened().identity()
    monkeypatch.setitem(sys.modules, "peft", None)
    with pytest.raises(ConfigError, match="pip install peft"):
        opened(peft=str(adapter)).answer([letter()])


@pytest.fixture
def gpu_build(monkeypatch):
    monkeypatch.setattr(placement, "version", lambda _: "2.13.0+cu130")


def test_the_dtype_fits_the_devices(opened, gpu_build, monkeypatch):
    def dtype(devices, **settings):
        return opened(devices, **settings).identity().settings["dtype"]

    assert dtype([]) == dtype(CARDS, device="cpu") == dtype(CARDS, dtype="fp32") == "float32"
    assert dtype(CARDS) == "bfloat16"
    assert dtype([CARDS[0], replace(CARDS[1], bfloat16=False)]) == "float16"
    with pytest.raises(ConfigError, match="visible accelerators are: cuda:0, cuda:1"):
        dtype(CARDS[:2], device="2")
    monkeypatch.setattr(placement, "version", lambda _: "2.13.0+cpu")
    assert dtype(CARDS) == "float32"
    with pytest.raises(ConfigError, match="CPU build"):
        dtype(CARDS, device="cuda")


@pytest.fixture
def placed(gpu_build, monkeypatch):
    """Simulated cards: records where a model of 72 billion parameters would go, and loads the tiny one on the CPU."""
    placings = []

    def record(lease, weights):
        placings.append(placement.spread_over(lease, weights))
        return {}

    monkeypatch.setattr(loading, "spread_over", record)
    monkeypatch.setattr(loading, "count_parameters", lambda *_: 72_700_000_000)
    monkeypatch.setattr(loading, "_check_support", lambda *_: None)
    return placings


def held_cards(tmp_path):
    held = []
    for card in CARDS:
        try:
            FileLock(tmp_path / "locks" / f"{card.uuid}.lock").acquire(blocking=False).lock.release()
        except Timeout:
            held.append(card.index)
    return held


def test_a_large_model_is_spread_over_its_lease_until_it_is_closed(opened, placed, tmp_path):
    backend = opened(CARDS)
    list(backend.answer([letter()]))
    assert placed == [{"device_map": "balanced", "max_memory": dict.fromkeys(range(3), 80 * GIB)}]
    assert held_cards(tmp_path) == [0, 1, 2]
    backend.close()
    assert held_cards(tmp_path) == []


def test_a_model_too_large_for_its_card_is_refused_and_holds_nothing(opened, placed, tmp_path):
    with pytest.raises(ConfigError, match=r"take 135 GiB, .* hold 80 GiB"):
        opened(CARDS, device="cuda:1").answer([letter()])
    assert held_cards(tmp_path) == []
    assert placement.spread_over(CARDS[1:2], GIB) == {"device_map": {"": "cuda:1"}}


def test_parameters_are_counted_without_the_weights(opened, folder):
    expected = sum(tensor.numel() for tensor in load_file(folder / "model.safetensors").values())
    (folder / "model.safetensors").unlink()
    backend = opened()
    assert loading.count_parameters(backend.sources, backend.settings) == expected


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_gives_the_cpus_answers(opened):
    requests = [ask(f"{number} ferries" + " paid" * 300) for number in range(8) for ask in (letter, writing)]
    on_gpu = opened(None, dtype="float32")
    outputs = [{index: each.output for index, each in backend.answer(requests)} for backend in (on_gpu, opened())]
    assert on_gpu.engine.model.device.type == "cuda" and outputs[0] == outputs[1]
