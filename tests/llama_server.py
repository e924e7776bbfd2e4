"""llama.cpp's server on loopback, with the small model converted to its format."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from legal_assets.core.atomic import replacing
from tests.support import SMALL_MODEL, free_port, wait_for

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "legal-assets-tests")


def llama_server_program():
    """On PATH, or where .ci/run installs it."""
    return shutil.which("llama-server") or shutil.which("llama-server", path=CACHE / "llama.cpp" / "bin")


@contextmanager
def llama_server(*arguments):
    """Yields its base_url."""
    port = free_port()
    command = [llama_server_program(), "--model", small_gguf(), "--host", "127.0.0.1", "--port", port, "--threads", 1]
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(list(map(str, [*command, *arguments])), stdout=log, stderr=log) as process,
    ):

        def is_ready():
            if process.poll() is not None:
                log.seek(0)
                raise RuntimeError(f"llama-server ended:\n{log.read().decode(errors='replace')}")
            with suppress(httpx.TransportError):
                return httpx.get(f"http://127.0.0.1:{port}/health").is_success

        try:
            wait_for(is_ready, "llama-server")
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def small_gguf():
    path = CACHE / f"{SMALL_MODEL.rpartition('/')[2]}-q8_0.gguf"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            _convert(scratch)
    return path


def _convert(path):
    import gguf
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    config, tokenizer, chat = (
        json.loads(Path(hf_hub_download(SMALL_MODEL, name)).read_bytes())
        for name in ("config.json", "tokenizer.json", "tokenizer_config.json")
    )
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    vocabulary, special = tokenizer["model"]["vocab"], {each["content"] for each in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens])
    writer.add_token_merges(
        [each if isinstance(each, str) else " ".join(each) for each in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size, eight_bits = config["hidden_size"] // config["num_attention_heads"], gguf.GGMLQuantizationType.Q8_0
    for name, tensor in load_file(hf_hub_download(SMALL_MODEL, "model.safetensors")).items():
        weights = tensor.float().numpy()
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # Transformers rotates each value of a head's first half with one of its second. llama.cpp pairs neighbours.
            weights = weights.reshape(-1, 2, head_size // 2, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        its_name = names.get_name(name, try_suffixes=(".weight",))
        if weights.ndim == 1:
            writer.add_tensor(its_name, weights)
        else:
            writer.add_tensor(its_name, gguf.quantize(weights, eight_bits), raw_dtype=eight_bits)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
