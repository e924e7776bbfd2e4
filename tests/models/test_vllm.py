"""The vllm back end on simulated GPUs and a stand-in engine. test_every_backend.py runs it on vLLM itself."""

import sys
from dataclasses import replace
from importlib.machinery import ModuleSpec
from types import SimpleNamespace

import pytest
from transformers import LlamaConfig, Phi3Config

from legal_assets.core.errors import ConfigError, LegalAssetsError
from legal_assets.core.home import Home
from legal_assets.core.records import Form, Method, Prompt, Request, Status
from legal_assets.models.base import ModelSpec
from legal_assets.models.devices import Device, Gpus
from legal_assets.models.hf.jobs import Scoring, Writing
from legal_assets.models.vllm.backend import Vllm, parallel_sizes
from legal_assets.models.vllm.runner import VllmRunner
from tests.models.tiny_models import letter_tokenizer

REQUEST = Request("item", Prompt(tail="Count."), Form.TEXT, Method.GENERATE, max_tokens=3)


class Engine:
    """Counts on from the last token of the prompt. A log-probability is minus the distance from the next number."""

    def __init__(self, **arguments):
        self.arguments, self.running, self.fault, self.is_shut_down = arguments, {}, None, False
        self.model_config = SimpleNamespace(try_get_generation_config=lambda: {"eos_token_id": [7]})
        self.engine_core = SimpleNamespace(shutdown=lambda: setattr(self, "is_shut_down", True))

    def add_request(self, request_id, prompt, parameters):
        self.running[request_id] = prompt, parameters, []

    def abort_request(self, request_ids):
        for request_id in request_ids:
            del self.running[request_id]

    def step(self):
        if isinstance(self.fault, Exception):
            raise self.fault
        outputs = []
        for request_id, (prompt, parameters, written) in list(self.running.items()):
            written.append(prompt[-1] + len(written) + 1)
            asked = parameters.get("logprob_token_ids", ())
            assert len(asked) <= 128
            logprobs = [{token: SimpleNamespace(logprob=-abs(token - written[-1])) for token in asked}]
            reason = self.fault or ("length" if len(written) == parameters["max_tokens"] else None)
            text = SimpleNamespace(token_ids=[] if self.fault else written, logprobs=logprobs, finish_reason=reason)
            outputs.append(SimpleNamespace(request_id=request_id, outputs=[text], finished=reason, num_cached_tokens=1))
            if reason:
                del self.running[request_id]
        return outputs


@pytest.fixture
def engines(monkeypatch):
    started = []

    def start(**arguments):
        started.append(Engine(**arguments))
        return SimpleNamespace(llm_engine=started[-1])

    module = SimpleNamespace(LLM=start, SamplingParams=dict, __spec__=ModuleSpec("vllm", None))
    monkeypatch.setitem(sys.modules, "vllm", module)
    monkeypatch.setitem(sys.modules, "vllm.inputs", SimpleNamespace(tokens_input=list))
    monkeypatch.setattr("legal_assets.models.vllm.runner._ENVIRONMENT", {})
    return started


@pytest.fixture
def backend(tmp_path):
    for part in (LlamaConfig(hidden_size=72, num_attention_heads=9, num_key_value_heads=3), letter_tokenizer()):
        part.save_pretrained(tmp_path / "model")

    def build(target=tmp_path / "model", **settings):
        built = Vllm(ModelSpec("model", "vllm", str(target), settings), Home.locate(tmp_path))
        built.gpus = Gpus([Device("cuda", index, f"GPU-{index}", bfloat16=True) for index in range(4)], tmp_path)
        return built

    return build


@pytest.mark.parametrize(
    ("devices", "heads", "key_value_heads", "size"),
    [(8, 64, 8, 8), (6, 64, 8, 4), (8, 28, 4, 4), (8, 12, 2, 6), (8, 40, 10, 5), (0, 9, 3, 1), (3, None, None, 3)],
)
def test_the_parallel_size_suits_both_kinds_of_head(devices, heads, key_value_heads, size):
    assert parallel_sizes(devices, heads, key_value_heads)[-1] == size


def test_a_number_of_gpus_that_does_not_suit_the_heads_is_refused(engines, backend):
    with pytest.raises(ConfigError, match=r"over 4 GPUs\. Use 3"):
        list(backend(gpus=4).answer([REQUEST]))


def test_a_longrope_model_gets_the_window_that_each_prompt_needs(engines, backend, tmp_path, monkeypatch):
    rope = {"rope_type": "longrope", "short_factor": [1.0] * 48, "long_factor": [4.0] * 48}
    config = Phi3Config(max_position_embeddings=512, original_max_position_embeddings=64, rope_parameters=rope)
    for part in (config, letter_tokenizer()):
        part.save_pretrained(tmp_path / "phi")
    sent, add = [], Engine.add_request
    monkeypatch.setattr(Engine, "add_request", lambda *given: (sent.append(given), add(*given)))
    model, long = backend(tmp_path / "phi", gpus=1), replace(REQUEST, prompt=Prompt(tail="Count. " * 50))
    assert len(dict(model.answer([REQUEST, long, REQUEST]))) == 3
    model.close()
    windows = [(len(prompt) > 64, engine.arguments["max_model_len"]) for engine, _, prompt, _ in sent]
    assert windows == [(False, 64), (False, 64), (True, 512)]
    assert [engine.is_shut_down for engine in engines] == [True, True]
    assert "short_window" in model.identity().settings.keys() - backend().identity().settings.keys()


def test_the_engine_gets_its_lease_and_ends_before_giving_it_back(engines, backend):
    model = backend()
    with model.gpus.lease("another model"):
        assert [response.output_tokens for _, response in model.answer([REQUEST])] == [3]
    (engine,) = engines
    expected = {"tensor_parallel_size": 3, "device_ids": [1, 2, 3], "enable_prefix_caching": True, "dtype": "bfloat16"}
    assert engine.arguments.items() >= expected.items()
    model.close()
    assert engine.is_shut_down
    with model.gpus.lease("the next model", count=2) as devices:
        assert [device.index for device in devices] == [0, 1]


def test_engine_arguments_cannot_leave_the_lease(engines, backend):
    with pytest.raises(ConfigError, match="cannot hold tensor_parallel_size"):
        list(backend(engine_args={"tensor_parallel_size": 8}).answer([REQUEST]))


def test_a_missing_vllm_is_named(monkeypatch, backend):
    monkeypatch.setitem(sys.modules, "vllm", None)
    with pytest.raises(ConfigError, match="needs vLLM"):
        list(backend().answer([REQUEST]))


def test_faults_of_the_engine_are_never_answers(engines, backend):
    model = backend(gpus=1)
    list(model.answer([REQUEST]))
    engines[0].fault = "error"
    assert [response.status for _, response in model.answer([REQUEST])] == [Status.FAILED]
    engines[0].fault = RuntimeError("a worker died")
    with pytest.raises(LegalAssetsError, match="a worker died"):
        list(model.answer([REQUEST]))
    model.close()


def test_each_sample_has_its_own_seed_and_a_plain_request_is_greedy(engines, backend, monkeypatch):
    sent, add = [], Engine.add_request
    monkeypatch.setattr(Engine, "add_request", lambda *given: (sent.append(given[-1]), add(*given)))
    model = backend(gpus=1)
    list(model.answer([REQUEST, *(replace(REQUEST, temperature=0.7, seed=seed) for seed in (1, 2, 1))]))
    model.close()
    assert [each["temperature"] for each in sent] == [0, 0.7, 0.7, 0.7]
    assert sent[1]["seed"] == sent[3]["seed"] != sent[2]["seed"]


def test_continuations_are_scored_token_by_token(engines):
    jobs = [Scoring([1, 10], [[11], [11, 14], [13, 14, 20]]), Scoring([0], [[token] for token in range(1, 201)])]
    outcomes = dict(VllmRunner(Engine(), frozenset()).run(jobs))
    assert outcomes[0].logprobs == [0, -2, -7]
    assert outcomes[1].logprobs == [-distance for distance in range(200)]


def test_each_reply_is_handed_on_when_it_ends_and_the_engine_drops_it(engines):
    engine = Engine()
    jobs = [Writing([1, 1, 20], 50, lambda written: False), Writing([5, 30], 50, lambda written: written[-1] == 32)]
    running = VllmRunner(engine, frozenset()).run(jobs)
    index, outcome = next(running)
    assert (index, outcome.written, outcome.computed_tokens, len(engine.running)) == (1, [31, 32], 1, 1)
    running.close()
    assert not engine.running
