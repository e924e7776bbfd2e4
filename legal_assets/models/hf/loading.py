"""Loading a tokenizer, a configuration and weights, with errors that name the cause."""

import importlib.util
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from transformers import (
    MODEL_FOR_CAUSAL_LM_MAPPING,
    MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING,
    AutoConfig,
    AutoModel,
    AutoModelForCausalLM,
    AutoModelForImageTextToText,
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    BitsAndBytesConfig,
    GenerationConfig,
)
from transformers.utils import logging as transformers_logging

from legal_assets.core.errors import ConfigError
from legal_assets.models.devices import Device
from legal_assets.models.hf.encoding import Encoder
from legal_assets.models.hf.identity import Checkpoint, Sources
from legal_assets.models.hf.int8 import quantize
from legal_assets.models.hf.placement import native_dtype, spread_over, weight_bytes
from legal_assets.models.hf.settings import Dtype, HuggingFaceSettings

_WINDOW_KEYS = ("max_position_embeddings", "n_positions", "n_ctx", "seq_length", "max_seq_len", "model_max_length")
_FALLBACK_WINDOW = 2048
# A tokenizer that knows no limit reports an enormous one.
_LARGEST_REAL_WINDOW = 100_000_000


@contextmanager
def _explained(what: str, checkpoint: Checkpoint, settings: HuggingFaceSettings) -> Iterator[dict[str, Any]]:
    """Yields the arguments that every loader takes."""
    transformers_logging.disable_progress_bar()
    try:
        yield {
            "revision": checkpoint.revision if checkpoint.on_hub else None,
            "trust_remote_code": settings.trust_remote_code,
        }
    except Exception as error:  # Damaged files and remote code raise errors with no common base.
        if "trust_remote_code" in str(error) and not settings.trust_remote_code:
            raise ConfigError(
                f"{checkpoint.location} needs its own code to run. If you trust it, set trust_remote_code to true."
            ) from error
        raise ConfigError(f"The {what} of {checkpoint.location} cannot be loaded: {error}") from error


def load_config(sources: Sources, settings: HuggingFaceSettings) -> Any:
    with _explained("configuration", sources.weights, settings) as arguments:
        return AutoConfig.from_pretrained(sources.weights.location, **arguments)


def load_encoder(sources: Sources, settings: HuggingFaceSettings) -> Encoder:
    config = load_config(sources, settings)
    with _explained("tokenizer", sources.tokenizer, settings) as arguments:
        tokenizer = AutoTokenizer.from_pretrained(sources.tokenizer.location, use_fast=settings.use_fast, **arguments)
    # Older multimodal checkpoints keep their template in a file that only their image processor reads.
    tokenizer.chat_template = tokenizer.chat_template or sources.tokenizer.json("chat_template.json").get(
        "chat_template"
    )
    stated = [getattr(config.get_text_config(), key, None) for key in _WINDOW_KEYS] + [tokenizer.model_max_length]
    own = next((size for size in stated if size and 0 < size < _LARGEST_REAL_WINDOW), _FALLBACK_WINDOW)
    # Rotary and relative positions go on past the window, but a table of positions has an end.
    table = getattr(config, "max_position_embeddings", None)
    extensible = getattr(config, "rope_parameters", None) or getattr(config, "auto_map", None)
    if table and not extensible and (settings.max_length or 0) > table:
        raise ConfigError(f"max_length is {settings.max_length}, but {sources.weights.location} has {table} positions.")
    return Encoder(tokenizer, settings.max_length or own, settings, bool(config.is_encoder_decoder))


def count_parameters(sources: Sources, settings: HuggingFaceSettings) -> int:
    """From the architecture alone, so that a lease can be sized before anything is read or downloaded."""
    config = load_config(sources, settings)
    with _explained("architecture", sources.weights, settings), torch.device("meta"):
        return int(_loader(config).from_config(config, trust_remote_code=settings.trust_remote_code).num_parameters())


def weight_size(sources: Sources, settings: HuggingFaceSettings, dtype: Dtype) -> int:
    """The bytes that the weights take in memory. Quantized weights stay as they are in their files."""
    if sources.is_quantized:
        return sum(path.stat().st_size for path in sources.weights.weight_files())
    return weight_bytes(count_parameters(sources, settings), dtype)


def load_model(
    sources: Sources, settings: HuggingFaceSettings, tokenizer: Any, dtype: Dtype, lease: Sequence[Device]
) -> Any:
    _check_support(sources, dtype, lease)
    options = {"dtype": getattr(torch, native_dtype(lease) if dtype == "int8" else dtype)}
    if lease:
        options |= spread_over(lease, weight_size(sources, settings, dtype))
    if dtype == "int8" and lease:
        options["quantization_config"] = BitsAndBytesConfig(load_in_8bit=True)
    loader = _loader(load_config(sources, settings))
    with _explained("weights", sources.weights, settings) as arguments:
        model, report = loader.from_pretrained(
            sources.weights.location, output_loading_info=True, **options, **arguments
        )
    # Transformers fills what is missing with random numbers, which would be scored as if they were the model.
    if missing := sorted(report["missing_keys"]):
        raise ConfigError(
            f"{sources.weights.location} lacks {len(missing)} of a language model's weights, such as {missing[0]}."
        )
    if sources.adapter:
        with _explained("adapter", sources.adapter, settings) as arguments:
            adapted = importlib.import_module("peft").PeftModel.from_pretrained(
                model, sources.adapter.location, revision=arguments["revision"]
            )
            if adapted.active_peft_config.is_prompt_learning:
                raise ValueError("it learns a prompt, and only adapters that change weights can be run")
            # Merged into rounded weights, an adapter's small changes would be rounded away.
            rounded = dtype == "int8" or sources.is_quantized
            model = adapted.get_base_model() if rounded else adapted.merge_and_unload()
    if tokenizer.vocab_size > (known := model.get_input_embeddings().weight.shape[0]):
        raise ConfigError(
            f"The tokenizer of {sources.tokenizer.location} has {tokenizer.vocab_size} tokens, "
            f"but the model knows {known}: they do not belong together."
        )
    model.generation_config = _greedy(model.generation_config, tokenizer)
    model.eval().requires_grad_(False)
    if dtype == "int8" and not lease:
        quantize(model)
    return model


def _loader(config: Any) -> Any:
    if config.is_encoder_decoder:
        return AutoModelForSeq2SeqLM
    if type(config) not in MODEL_FOR_CAUSAL_LM_MAPPING and type(config) in MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING:
        return AutoModelForImageTextToText
    # ChatGLM and its kin offer their language model under another name.
    offered = getattr(config, "auto_map", None) or {}
    if offered and "AutoModelForCausalLM" not in offered and type(config) not in MODEL_FOR_CAUSAL_LM_MAPPING:
        return AutoModelForSeq2SeqLM if "AutoModelForSeq2SeqLM" in offered else AutoModel
    return AutoModelForCausalLM


def _check_support(sources: Sources, dtype: Dtype, lease: Sequence[Device]) -> None:
    kind = lease[0].kind if lease else "cpu"
    if kind != "cpu" and not getattr(torch, kind).is_available():
        raise ConfigError(f"torch cannot use this machine's {kind} device. Mend its driver, or set device to cpu.")
    if sources.adapter and not importlib.util.find_spec("peft"):
        raise ConfigError(f"The adapter {sources.adapter.location} needs the package peft: pip install peft")
    if dtype != "int8":
        return
    if sources.is_quantized:
        raise ConfigError(f"{sources.weights.location} is quantized already. Leave dtype at auto.")
    if kind == "cuda" and not importlib.util.find_spec("bitsandbytes"):
        raise ConfigError("8-bit weights on a GPU need the package bitsandbytes: pip install bitsandbytes")
    if kind == "mps" or (kind == "cpu" and not torch.backends.mkldnn.is_available()):
        raise ConfigError(f"This build of torch has no 8-bit matrix multiplication on {kind}. Choose another dtype.")


def _greedy(shipped: Any, tokenizer: Any) -> GenerationConfig:
    """Keep a checkpoint's special tokens, and drop its sampling and penalties."""
    ends = shipped.eos_token_id if isinstance(shipped.eos_token_id, list) else [shipped.eos_token_id]
    ends = [token for token in dict.fromkeys([*ends, tokenizer.eos_token_id]) if token is not None]
    return GenerationConfig(
        do_sample=False,
        eos_token_id=ends or None,
        pad_token_id=next(token for token in (tokenizer.pad_token_id, *ends, 0) if token is not None),
        bos_token_id=shipped.bos_token_id,
        decoder_start_token_id=shipped.decoder_start_token_id,
        forced_bos_token_id=shipped.forced_bos_token_id,
    )
