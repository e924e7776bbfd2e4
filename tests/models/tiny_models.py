"""Models with tiny random weights, and folders that hold them."""

import torch
from tokenizers import Tokenizer, decoders, models, processors
from transformers import AutoConfig, AutoModelForCausalLM, GenerationConfig, PreTrainedTokenizerFast

from legal_assets.core.home import Home
from legal_assets.models.base import ModelSpec
from legal_assets.models.hf.backend import HuggingFace

VOCABULARY = 50
TINY = {
    "vocab_size": VOCABULARY,
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "max_position_embeddings": 512,
    "pad_token_id": 0,
    "bos_token_id": 1,
    "eos_token_id": 2,
    # Large weights make attention sharp, so that a wrong mask or position shows.
    "initializer_range": 0.3,
}
GROUPED = {"num_key_value_heads": 2, "head_dim": 8}
WINDOWED = {"sliding_window": 7, "layer_types": ["sliding_attention", "full_attention"]}
EXPERTS = {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 16}
HYBRID = GROUPED | {
    "layer_types": ["linear_attention", "full_attention"],
    "linear_key_head_dim": 8,
    "linear_value_head_dim": 8,
    "linear_num_key_heads": 2,
    "linear_num_value_heads": 4,
}
GEMMA_4 = GROUPED | {
    "num_hidden_layers": 4,
    "sliding_window": 7,
    "layer_types": WINDOWED["layer_types"] * 2,
    "num_kv_shared_layers": 2,
    "global_head_dim": 16,
    "hidden_size_per_layer_input": 4,
    "vocab_size_per_layer_input": 128,
}
LLAMA_4 = GROUPED | {
    "attention_chunk_size": 7,
    "floor_scale": 4,
    "no_rope_layers": [1, 0],
    "num_local_experts": 2,
    "intermediate_size_mlp": 16,
}
THREE_AXES = {"rope_parameters": {"rope_type": "default", "rope_theta": 1e4, "mrope_section": [2, 1, 1]}}
_LARGE_GEMMA_4 = {
    "enable_moe_block": True,
    "num_experts": 4,
    "top_k_experts": 2,
    "moe_intermediate_size": 16,
    "attention_k_eq_v": True,
    "num_global_key_value_heads": 1,
    "use_bidirectional_attention": "vision",
}
_VISION = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
_QWEN_VISION = {"depth": 1, "hidden_size": 16, "intermediate_size": 16, "num_heads": 2, "out_hidden_size": 32}
MULTIMODAL = {
    "gemma3": {"text_config": GROUPED | WINDOWED, "vision_config": _VISION},
    "gemma4": {"text_config": GEMMA_4 | _LARGE_GEMMA_4, "vision_config": _VISION},
    "llama4": {
        "text_config": LLAMA_4,
        "vision_config": _VISION | {"projector_input_dim": 16, "projector_output_dim": 16},
    },
    "mistral3": {"text_config": GROUPED | {"model_type": "mistral"}, "vision_config": _VISION},
    "qwen2_vl": {"text_config": GROUPED | THREE_AXES, "vision_config": _QWEN_VISION | {"embed_dim": 16}},
    "qwen2_5_vl": {"text_config": GROUPED | THREE_AXES, "vision_config": _QWEN_VISION},
    "qwen3_vl": {"text_config": GROUPED | THREE_AXES, "vision_config": _QWEN_VISION | {"deepstack_visual_indexes": []}},
    "qwen3_5": {"text_config": HYBRID, "vision_config": _QWEN_VISION},
}


def tiny(model_type, options, loader=AutoModelForCausalLM):
    """With the model's reference attention. A multimodal model's options hold its `text_config`."""
    torch.manual_seed(0)
    if "text_config" in options:
        config = AutoConfig.for_model(model_type, **options | {"text_config": TINY | options["text_config"]})
    else:
        config = AutoConfig.for_model(model_type, **TINY | options)
    model = loader.from_config(config, attn_implementation="eager").eval()
    model.generation_config = GenerationConfig(pad_token_id=0, decoder_start_token_id=0)
    return model


def letter_tokenizer(template=None, special=(), start_token=False):
    """One token for each ASCII character, and one for each of `special`."""
    names = ["<pad>", "<s>", "</s>", "\n", *map(chr, range(32, 127))]
    pipeline = Tokenizer(models.BPE({name: number for number, name in enumerate(names)}, [], unk_token="?"))
    pipeline.decoder = decoders.Fuse()
    if start_token:
        pipeline.post_processor = processors.TemplateProcessing(single="<s> $A", special_tokens=[("<s>", 1)])
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=pipeline, pad_token="<pad>", bos_token="<s>", eos_token="</s>")
    tokenizer.add_tokens(list(special), special_tokens=True)
    tokenizer.chat_template = template
    return tokenizer


def saved(folder, tokenizer, model=None):
    tokenizer.save_pretrained(folder)
    (model or tiny("llama", GROUPED | {"vocab_size": len(tokenizer)})).save_pretrained(folder)
    return folder


def open_folder(folder, **settings):
    spec = ModelSpec("tiny", "hf", str(folder), {"device": "cpu"} | settings)
    return HuggingFace(spec, Home.locate(folder.parent / "home"))


def ask(backend, request):
    ((_, response),) = backend.answer([request])
    return response
