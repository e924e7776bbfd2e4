"""Which way of running a model gives exactly that model's results."""

from typing import Any

# In these, tokens meet only in Transformers' common attention function, and positions come only from `position_ids`.
# A test compares each with the model's own attention.
TREE_ARCHITECTURES = frozenset(
    {
        "cohere",
        "deepseek_v3",
        "gemma",
        "gemma2",
        "gemma3",
        "gemma3_text",
        "gemma4",
        "gemma4_text",
        "glm",
        "glm4",
        "gpt2",
        "gpt_neox",
        "gpt_oss",
        "granite",
        "llama",
        "llama4_text",
        "ministral3",
        "mistral",
        "mistral3",
        "mixtral",
        "olmo",
        "olmo2",
        "olmo3",
        "phi",
        "phi3",
        "qwen2",
        "qwen2_5_vl",
        "qwen2_vl",
        "qwen3",
        "qwen3_moe",
        "qwen3_vl",
        "smollm3",
        "starcoder2",
    }
)
# These have recurrent layers, and go on from their cache exactly as if they had read the whole text at once.
CACHE_ARCHITECTURES = frozenset({"qwen3_5_moe_text", "qwen3_5_text", "qwen3_next"})


def fits_tree(model: Any) -> bool:
    text = model.config.get_text_config()
    # Gemma 4's "vision" concerns only the tokens of images.
    both_ways = getattr(text, "use_bidirectional_attention", None) not in (None, False, "vision")
    causal = getattr(text, "is_causal", True) and not both_ways
    # Mistral 3 can wrap any language model.
    inner_fits = model.config.model_type != "mistral3" or text.model_type in TREE_ARCHITECTURES
    return model.config.model_type in TREE_ARCHITECTURES and inner_fits and causal and bears_padding(model)


def reuses_cache(model: Any) -> bool:
    return model.config.model_type in CACHE_ARCHITECTURES and _is_regular(model)


def bears_padding(model: Any) -> bool:
    """Whether a row's result is sure not to depend on the other rows of its batch."""
    return _is_regular(model) and not getattr(model, "_is_stateful", False)


def _is_regular(model: Any) -> bool:
    is_remote_code = not type(model).__module__.startswith("transformers.")
    return not (is_remote_code or _rescales_positions(model.config.get_text_config()))


def _rescales_positions(config: Any) -> bool:
    """These rotary embeddings change with the longest sequence in the batch."""
    parameters = getattr(config, "rope_parameters", None) or {}
    by_layer = [parameters, *(each for each in parameters.values() if isinstance(each, dict))]
    return any(each.get("rope_type") in ("dynamic", "longrope") for each in by_layer)
