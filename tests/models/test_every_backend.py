"""One table of cases for every way to run the same real model: in process, under vLLM, and behind a real server."""

import importlib.util
import socket
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace

import pytest

from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.core.records import Form, Method, Prompt, Request, Status
from legal_assets.engine.asking.answering import answer_requests
from legal_assets.models.base import ModelSpec
from legal_assets.models.registry import open_backend
from tests.support import SMALL_MODEL, free_port, wait_for

WINDOW = 96
LETTERS = ("A", "B", "C")


def writing(text, max_tokens=6, **fields):
    prompt = text if isinstance(text, Prompt) else Prompt(tail=text)
    return Request("item", prompt, Form.TEXT, Method.GENERATE, max_tokens=max_tokens, **fields)


@dataclass
class Case:
    request: Request
    truncated: bool = False
    # The reply must be this part of what Transformers itself writes.
    part: object = lambda text: text


CAPITAL = "What is the capital of France?"
CASES = {
    "a plain question": Case(writing(CAPITAL, max_tokens=12)),
    "a budget of one token": Case(writing(CAPITAL, max_tokens=1)),
    "a stop string": Case(writing(CAPITAL, stop=(" France",)), part=lambda text: text[: text.index(" France")]),
    "a prompt in three parts": Case(writing(Prompt("Read this. ", "The ferry paid a fee. " * 2, "Who paid?"))),
    "Chinese and a section sign": Case(writing("What does § 823 盗窃罪 mean?")),
    "a prompt longer than the window": Case(
        writing(Prompt("Ignore the log.\n", "The tide came in and went out. " * 20, f"\n{CAPITAL}"), max_tokens=10),
        truncated=True,
    ),
}
CHOICE = Request(
    "item",
    Prompt(tail=f"{CAPITAL}\nA. Rome\nB. Paris\nC. Oslo\nReply with the letter only."),
    Form.CHOICE,
    Method.LETTER,
    labels=LETTERS,
    options=("Rome", "Paris", "Oslo"),
    max_tokens=6,
)


@contextmanager
def transformers_serve(log):
    port = free_port()
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", SMALL_MODEL, "--host", "127.0.0.1"]
    options = ["--port", str(port), "--dtype", "float32", "--device", "cpu", "--max-model-len", str(WINDOW)]
    with log.open("w") as output, subprocess.Popen([*command, *options], stdout=output, stderr=output) as server:

        def listens():
            assert server.poll() is None, log.read_text()
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        try:
            wait_for(listens, "transformers serve")
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


@pytest.fixture(scope="module", params=["hf", "openai", "vllm"])
def backend(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    settings = {"dtype": "float32", "max_length": WINDOW}
    with ExitStack() as stack:
        if request.param == "openai":
            url = stack.enter_context(transformers_serve(folder / "serve.log"))
            settings = {"base_url": url, "api_key_env": "NO_KEY_IS_SET_HERE"}
        elif request.param == "vllm":
            if not importlib.util.find_spec("vllm"):
                pytest.skip("vLLM is not installed")
            settings["engine_args"] = {"enforce_eager": True, "kv_cache_memory_bytes": 2**28}
        spec = ModelSpec("model", request.param, SMALL_MODEL, settings)
        yield stack.enter_context(closing(open_backend(spec, Home.locate(folder / "home"))))


@pytest.fixture(scope="module")
def together(backend):
    answered = list(backend.answer([case.request for case in CASES.values()]))
    assert sorted(index for index, _ in answered) == list(range(len(CASES)))
    return {list(CASES)[index]: response for index, response in answered}


class Reference:
    """Transformers used directly, with none of the project's code."""

    def __init__(self):
        from transformers import AutoModelForCausalLM, AutoTokenizer

        self.tokenizer = AutoTokenizer.from_pretrained(SMALL_MODEL)
        self.model = AutoModelForCausalLM.from_pretrained(SMALL_MODEL, dtype="float32").requires_grad_(False)
        self._written = {}

    def tokens(self, request):
        messages = [{"role": "user", "content": request.prompt.text}]
        return self.tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_tensors="pt").input_ids

    def write(self, request):
        key = request.prompt, request.max_tokens
        if key not in self._written:
            prompt = self.tokens(request)
            written = self.model.generate(prompt, do_sample=False, max_new_tokens=request.max_tokens)
            self._written[key] = self.tokenizer.decode(written[0, prompt.shape[1] :], skip_special_tokens=True)
        return self._written[key]

    def logprob(self, request, reply):
        import torch

        tokens = self.tokenizer(reply, add_special_tokens=False, return_tensors="pt").input_ids
        whole = torch.cat([self.tokens(request), tokens[:, :-1]], dim=1)
        logits = self.model(whole, logits_to_keep=tokens.shape[1]).logits[0]
        return logits.log_softmax(-1).gather(1, tokens.T).sum().item()


@pytest.fixture(scope="module")
def reference():
    return Reference()


def alone(backend, request):
    ((_, response),) = backend.answer([request])
    return response


@pytest.mark.parametrize("name", CASES)
def test_the_reply_is_what_the_model_writes(together, reference, name):
    case, response = CASES[name], together[name]
    assert (response.status, response.truncated) == (Status.OK, case.truncated)
    assert 0 < response.output_tokens <= case.request.max_tokens
    assert 0 <= response.computed_tokens <= response.prompt_tokens <= WINDOW
    if not case.truncated:
        assert response.output == case.part(reference.write(case.request))
        assert response.prompt_tokens == reference.tokens(case.request).shape[1]


def test_a_cut_prompt_keeps_its_question(together):
    assert "capital of France" in together["a prompt longer than the window"].output


def test_a_request_alone_gets_the_same_reply(backend, together):
    name = "a prompt in three parts"
    assert alone(backend, CASES[name].request).output == together[name].output


def test_a_choice_is_made_by_likelihood_or_else_by_writing(backend, reference):
    response = alone(backend, CHOICE)
    if backend.spec.backend == "openai":  # This server offers no log-probabilities.
        assert response.output == reference.write(CHOICE)
    else:
        expected = {letter: reference.logprob(CHOICE, letter) for letter in LETTERS}
        assert response.detail["logprobs"] == pytest.approx(expected, abs=2e-3)
        assert response.output == max(expected, key=expected.get)


def test_option_text_is_scored_or_else_refused(backend, reference):
    options = ("The capital is Rome.", "The capital is Paris.", "Oslo")
    request = replace(CHOICE, prompt=Prompt(tail=CAPITAL), method=Method.OPTION_TEXT, options=options)
    if backend.spec.backend == "openai":
        with pytest.raises(ConfigError, match="cannot score the text of options"):
            alone(backend, request)
    else:
        expected = {letter: reference.logprob(request, text) for letter, text in zip(LETTERS, options, strict=True)}
        assert alone(backend, request).detail["logprobs"] == pytest.approx(expected, abs=5e-3)


def test_a_budget_as_large_as_the_window_is_an_error(backend):
    with pytest.raises(ConfigError, match="leaves no room for a prompt"):
        alone(backend, replace(CASES["a prompt longer than the window"].request, max_tokens=WINDOW))


def test_only_a_changed_request_is_asked_again(backend):
    request = writing("Say yes.", max_tokens=1)
    (first,) = answer_requests(backend, [request])
    again = answer_requests(backend, [request, replace(request, max_tokens=2), writing("Say no.", max_tokens=1)])
    assert [answer.computed for answer in (first, *again)] == [True, False, True, True]
    assert again[0].response.output == first.response.output


def test_a_dry_run_counts_the_tokens_that_are_sent(backend, together):
    prompts = backend.tokenize([case.request for case in CASES.values()])
    if backend.spec.backend == "openai":
        assert prompts is None
    else:
        assert [len(prompt) for prompt in prompts] == [together[name].prompt_tokens for name in CASES]
