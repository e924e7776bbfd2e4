"""The back end. Prompts become tokens exactly as for `hf:`, so the two can be compared."""

import importlib.util
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import Any, Literal

from pydantic import Field, JsonValue

from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.core.records import Request, Response
from legal_assets.models.base import Identity, ModelSpec, parse_settings
from legal_assets.models.devices import Device
from legal_assets.models.hf.encoding import Encoder
from legal_assets.models.hf.exchange import Exchange, responses
from legal_assets.models.hf.jobs import Job, Outcome
from legal_assets.models.hf.local import LocalBackend
from legal_assets.models.hf.placement import native_dtype
from legal_assets.models.hf.settings import OPTIONAL_IN_IDENTITY, HuggingFaceSettings, Style
from legal_assets.models.vllm.runner import VllmRunner, started_runner

# Raise this when a change to the back end alters answers. A source hash would discard paid-for work at every release.
_ANSWER_VERSION = 1
_SHARED_WITH_HF = {"revision", "tokenizer", "trust_remote_code", "max_length", *Style.model_fields}


class VllmSettings(Style):
    revision: str | None = None
    tokenizer: str | None = None
    trust_remote_code: bool = False
    dtype: Literal["auto", "float32", "bfloat16", "float16"] = "auto"
    max_length: int | None = Field(default=None, ge=16)
    gpus: int | None = Field(default=None, ge=1)
    gpu_memory_utilization: float | None = Field(default=None, gt=0, le=1)
    # Further arguments of `vllm.LLM`, such as `quantization`.
    engine_args: dict[str, JsonValue] = Field(default_factory=dict)


def parallel_sizes(most: int, heads: int | None, key_value_heads: int | None) -> list[int]:
    """vLLM divides the attention heads evenly among devices, and divides or copies the key-value heads evenly."""
    return [
        size
        for size in range(1, max(most, 1) + 1)
        if (heads or size) % size == 0 and max(size, key_value_heads or size) % min(size, key_value_heads or size) == 0
    ]


class Vllm(LocalBackend):
    def __init__(self, spec: ModelSpec, home: Home) -> None:
        super().__init__(spec, home)
        self.settings = parse_settings(VllmSettings, spec)
        self.loading = HuggingFaceSettings(**self.settings.model_dump(include=_SHARED_WITH_HF))
        self._held = ExitStack()
        self._runner: VllmRunner | None = None
        self._engine_window = 0

    @property
    def _cards(self) -> list[Device]:
        return [device for device in self.gpus.devices if device.kind == "cuda"]

    @property
    def dtype(self) -> str:
        return native_dtype(self._cards) if self.settings.dtype == "auto" else self.settings.dtype

    def identity(self) -> Identity:
        if self.sources.adapter:
            raise ConfigError(f"{self.spec.target} is a peft adapter. Run it with 'hf:', or merge it into its base.")
        settings = self.settings.model_dump(
            exclude={"revision", "gpus", "gpu_memory_utilization", *OPTIONAL_IN_IDENTITY}
        )
        settings |= {"dtype": self.dtype, "tokenizer": self.sources.tokenizer.revision} | self.style_in_identity
        settings |= {"short_window": self._short_window} if self._short_window else {}
        return Identity("vllm", self.sources.weights.revision, settings | {"answer_version": _ANSWER_VERSION})

    @cached_property
    def _short_window(self) -> int | None:
        """The length up to which a LongRoPE model is meant to use its short factors."""
        config = self.sources.weights.json("config.json")
        config = config.get("text_config") or config
        rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
        if "short_factor" not in rope:
            return None
        length: int | None = (rope | config).get("original_max_position_embeddings")
        return length

    @cached_property
    def encoder(self) -> Encoder:
        from legal_assets.models.hf.loading import load_encoder

        encoder = load_encoder(self.sources, self.loading)
        if encoder.seq2seq:
            raise ConfigError(f"{self.spec.target} is an encoder-decoder model. Run it with 'hf:'.")
        # vLLM keeps a place in the window for the token that it writes after a prompt that is only scored.
        encoder.window -= 1
        return encoder

    def tokenize(self, requests: Sequence[Request]) -> list[list[int]]:
        return [Exchange(self.encoder, request, ()).job.prompt for request in requests]

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        if not importlib.util.find_spec("vllm"):
            raise ConfigError(
                f"The model {self.spec.name} needs vLLM. In the project's folder, run: pip install '.[vllm]'"
            )
        self.check(requests)
        if not requests:
            return
        runner = self._runner or self._runner_for(self._window_for(Exchange(self.encoder, requests[0], ()).job.length))
        exchanges = [Exchange(self.encoder, request, runner.end_tokens) for request in requests]
        yield from responses(self.spec.name, exchanges, self._run, "vllm")

    def _window_for(self, length: int) -> int:
        """Transformers chooses LongRoPE's factors by the length of each sequence, and vLLM by its engine's window."""
        whole, short = self.encoder.window + 1, self._short_window
        return min(short, whole) if short and length < short else whole

    def _run(self, jobs: Sequence[Job]) -> Iterator[tuple[int, Outcome | str]]:
        windows = [self._window_for(job.length) for job in jobs]
        for window in sorted(set(windows), key=lambda each: each != self._engine_window):
            chosen = [index for index, its in enumerate(windows) if its == window]
            for position, outcome in self._runner_for(window).run([jobs[index] for index in chosen]):
                yield chosen[position], outcome

    def _runner_for(self, window: int) -> VllmRunner:
        if self._runner is None or window != self._engine_window:
            self.close()
            self._runner, self._engine_window = self._start(window), window
        return self._runner

    def _device_count(self) -> int:
        from legal_assets.models.hf.loading import load_config

        config, wanted = load_config(self.sources, self.loading).get_text_config(), self.settings.gpus
        heads = (getattr(config, name, None) for name in ("num_attention_heads", "num_key_value_heads"))
        sizes = parallel_sizes(wanted or len(self._cards), *heads)
        if wanted and wanted not in sizes:
            raise ConfigError(f"The heads of {self.spec.name} cannot be split over {wanted} GPUs. Use {sizes[-1]}.")
        return sizes[-1]

    def _start(self, window: int) -> VllmRunner:
        count = self._device_count()
        with ExitStack() as held:
            leased = held.enter_context(self.gpus.lease(self.spec.name, count=count, among=self._cards))
            arguments = self._engine_arguments(leased, window)
            runner = held.enter_context(started_runner(self.spec.name, arguments, self.encoder.tokenizer.eos_token_id))
            self._held = held.pop_all()
        return runner

    def _engine_arguments(self, leased: Sequence[Device], window: int) -> dict[str, Any]:
        weights, tokenizer = self.sources.weights, self.sources.tokenizer
        fixed = {
            "model": weights.location,
            "revision": weights.revision if weights.on_hub else None,
            "tokenizer": tokenizer.location,
            "tokenizer_revision": tokenizer.revision if tokenizer.on_hub else None,
            "trust_remote_code": self.settings.trust_remote_code,
            "dtype": self.dtype,
            "max_model_len": window,
            "tensor_parallel_size": len(leased) or 1,
            "device_ids": [device.index for device in leased] or None,
        }
        if taken := sorted(fixed.keys() & self.settings.engine_args.keys()):
            raise ConfigError(
                f"The engine_args of {self.spec.name} cannot hold {', '.join(taken)}. "
                "Use the settings gpus, max_length, dtype, revision, tokenizer and trust_remote_code."
            )
        memory = self.settings.model_dump(include={"gpu_memory_utilization"}, exclude_none=True)
        return {"enable_prefix_caching": True, **memory, **self.settings.engine_args, **fixed}

    def close(self) -> None:
        self._runner = None
        self._held.close()
