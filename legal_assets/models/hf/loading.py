"""Loading a tokenizer, a configuration and weights, with errors that name the cause."""

import importlib.util
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer, GenerationConfig
from transformers.utils import logging as transformers_logging

from legal_assets.core.errors import ConfigError
from legal_assets.models.hf.encoding import Encoder
from legal_assets.models.hf.identity import Checkpoint, Sources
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
    stated = [getattr(config.get_text_config(), key, None) for key in _WINDOW_KEYS] + [tokenizer.model_max_length]
    own = next((size for size in stated if size and 0 < size < _LARGEST_REAL_WINDOW), _FALLBACK_WINDOW)
    return Encoder(tokenizer, settings.max_length or own, settings.chat_template, bool(config.is_encoder_decoder))


def load_model(sources: Sources, settings: HuggingFaceSettings, dtype: Dtype, tokenizer: Any) -> Any:
    if sources.adapter and not importlib.util.find_spec("peft"):
        raise ConfigError("The setting peft needs the package peft: pip install peft")
    if dtype == "int8":
        raise ConfigError("8-bit weights are not available on this device.")
    config = load_config(sources, settings)
    loader = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
    on_gpu = settings.device != "cpu" and torch.cuda.is_available()
    with _explained("weights", sources.weights, settings) as arguments:
        model = loader.from_pretrained(
            sources.weights.location, dtype=getattr(torch, dtype), device_map="auto" if on_gpu else None, **arguments
        )
    if sources.adapter:
        with _explained("adapter", sources.adapter, settings) as arguments:
            adapted = importlib.import_module("peft").PeftModel.from_pretrained(
                model, sources.adapter.location, revision=arguments["revision"]
            )
            model = adapted.merge_and_unload()
    model.generation_config = _greedy(model.generation_config, tokenizer)
    return model.eval().requires_grad_(False)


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
