"""LAiW's `--model` and `--model_args` as a model of this project."""

import os
from dataclasses import dataclass
from pathlib import Path

from legal_assets.core.errors import ConfigError, unknown_name
from legal_assets.models.base import ModelSpec

_BACKENDS = {
    **dict.fromkeys(("hf", "hf-causal", "hf-causal-experimental", "hf-causal-llama", "hf-chatglm", "hf-seq2seq"), "hf"),
    "hf-causal-vllm": "vllm",
}
_WITHOUT_BACKEND = ("anthropic", "textsynth")
_API_MAX_TOKENS = 8192
_API_CONCURRENCY = "20"
_LAIW_KEY_VARIABLE = "OPENAI_API_SECRET_KEY"
# These say how to spread or load weights, which the back ends decide for themselves. No answer depends on them.
_PLACEMENT = ("use_accelerate", "device_map_option", "low_cpu_mem_usage")
_FOLDERS = ("pretrained", "tokenizer", "peft")


@dataclass(frozen=True, slots=True)
class EvalModel:
    spec: ModelSpec
    # None leaves the task's own budget.
    max_tokens: int | None


def parse_model_args(text: str) -> dict[str, str]:
    arguments = {}
    for pair in filter(None, map(str.strip, text.split(","))):
        key, equals, value = pair.partition("=")
        if not equals:
            raise ConfigError(f"--model_args takes key=value pairs with commas between them, not {pair!r}.")
        arguments[key.strip()] = value.strip()
    return {key: value for key, value in arguments.items() if value != "None"}


def eval_model(kind: str, model_args: str, batch_size: str | None = None, device: str | None = None) -> EvalModel:
    arguments = parse_model_args(model_args)
    budget = arguments.pop("max_gen_toks", None)
    if budget is not None and not (budget.isdecimal() and int(budget)):
        raise ConfigError(f"max_gen_toks must be a whole number above 0, not {budget!r}.")
    max_tokens = int(budget) if budget else None
    if kind.startswith("gpt"):
        if not os.environ.get("OPENAI_API_KEY") and os.environ.get(_LAIW_KEY_VARIABLE):
            arguments.setdefault("api_key_env", _LAIW_KEY_VARIABLE)
        arguments.setdefault("concurrency", _API_CONCURRENCY)
        return EvalModel(ModelSpec(f"eval:{kind}", "openai", kind, arguments), max_tokens or _API_MAX_TOKENS)
    if kind == "dummy":
        return EvalModel(ModelSpec("eval:dummy", "baseline", "echo"), max_tokens)
    if kind in _WITHOUT_BACKEND:
        raise ConfigError(
            f"The model type {kind} has no back end here. For a service with an OpenAI-compatible API, set"
            " OPENAI_BASE_URL and use 'legal-assets run --model openai:NAME'."
        )
    if kind not in _BACKENDS:
        raise unknown_name("model type", kind, [*_BACKENDS, "dummy", "gpt-..."])
    given = {key: value for key, value in (("batch_size", batch_size), ("device", device)) if value}
    return EvalModel(_local_model(_BACKENDS[kind], arguments | given), max_tokens)


def _local_model(backend: str, arguments: dict[str, str]) -> ModelSpec:
    if not arguments.get("pretrained"):
        raise ConfigError("Name the model's Hub id or folder: --model_args pretrained=ID_OR_FOLDER.")
    name = f"eval:{arguments['pretrained']}"
    settings = {key: value for key, value in arguments.items() if key not in _PLACEMENT}
    # LAiW sends a causal model no start token.
    settings.setdefault("add_special_tokens", "False")
    # The home remembers the model, and may be used from another working directory.
    for key in _FOLDERS:
        if settings.get(key) and (folder := Path(settings[key]).expanduser()).is_dir():
            settings[key] = str(folder.absolute())
    if backend == "vllm":
        # It forms its own batches, picks its own kind of tokenizer and always runs on CUDA.
        settings = {key: value for key, value in settings.items() if key not in ("batch_size", "use_fast")}
        if settings.get("device") in ("cuda", "auto"):
            del settings["device"]
    target = settings.pop("pretrained")
    if settings.get("tokenizer") == target:
        del settings["tokenizer"]
    return ModelSpec(name, backend, target, settings)
