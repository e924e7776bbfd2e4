"""Which way of running a model gives exactly that model's results."""

from typing import Any

# In these, tokens meet only in Transformers' common attention function, and positions come only from `position_ids`.
# A test compares each with the model's own attention. Anything else takes the plain path.
TREE_ARCHITECTURES = frozenset(
    {
        "cohere",
        "gemma",
        "gemma3_text",
        "glm",
        "glm4",
        "gpt2",
        "gpt_neox",
        "granite",
        "llama",
        "mistral",
        "mixtral",
        "olmo",
        "olmo2",
        "olmo3",
        "phi",
        "phi3",
        "qwen2",
        "qwen3",
        "qwen3_moe",
        "smollm3",
        "starcoder2",
    }
)


def fits_tree(model: Any) -> bool:
    config = model.config
    bidirectional = getattr(config, "use_bidirectional_attention", False) or not getattr(config, "is_causal", True)
    return config.model_type in TREE_ARCHITECTURES and bears_padding(model) and not bidirectional


def bears_padding(model: Any) -> bool:
    """Whether a row's result is sure not to depend on the other rows of its batch."""
    remote_code = not type(model).__module__.startswith("transformers.")
    recurrent = getattr(model, "_is_stateful", False)
    return not (remote_code or recurrent or _rescales_positions(model.config.get_text_config()))


def _rescales_positions(config: Any) -> bool:
    """These rotary embeddings change with the longest sequence in the batch."""
    parameters = getattr(config, "rope_parameters", None) or {}
    by_layer = [parameters, *(each for each in parameters.values() if isinstance(each, dict))]
    return any(each.get("rope_type") in ("dynamic", "longrope") for each in by_layer)
