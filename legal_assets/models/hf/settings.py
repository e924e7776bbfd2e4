"""What a user can set for an `hf:` model."""

from typing import Any, Literal

from pydantic import Field, field_validator

from legal_assets.models.base import Settings

Dtype = Literal["float32", "bfloat16", "float16", "int8"]

# These decide how fast an answer comes, or are replaced in the identity by what they resolve to.
NOT_IN_IDENTITY = frozenset(
    {"revision", "tokenizer", "peft", "device", "batch_size", "batch_tokens", "prefix_tree", "gpus", "load_in_8bit"}
)
# These join the identity only where they can change an answer.
OPTIONAL_IN_IDENTITY = frozenset({"thinking", "reasoning_tokens", "add_special_tokens"})
_USUAL_REASONING_TOKENS = 8192
_DTYPE_ALIASES = {"float": "float32", "fp32": "float32", "half": "float16", "fp16": "float16", "bf16": "bfloat16"}


class Style(Settings):
    """How a prompt is put to a local model."""

    chat_template: bool = True
    # None leaves generation to the template's default, and scores labels without reasoning.
    thinking: bool | None = None
    reasoning_tokens: int | None = Field(default=None, ge=0)
    # False gives a causal model's bare prompts no start token.
    add_special_tokens: bool = True

    @property
    def room_to_reason(self) -> int:
        return _USUAL_REASONING_TOKENS if self.reasoning_tokens is None else self.reasoning_tokens


class HuggingFaceSettings(Style):
    revision: str | None = None
    tokenizer: str | None = None
    use_fast: bool = True
    trust_remote_code: bool = False
    peft: str | None = None
    dtype: Dtype | Literal["auto"] = "auto"
    load_in_8bit: bool = False
    max_length: int | None = Field(None, ge=16)
    device: str = Field("auto", pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")
    gpus: int | None = Field(None, ge=1)
    prefix_tree: bool = True
    batch_size: int | None = Field(None, ge=1)
    batch_tokens: int | None = Field(None, ge=1)

    @field_validator("dtype", mode="before")
    @classmethod
    def _usual_dtype_name(cls, value: Any) -> Any:
        name = str(value or "auto").removeprefix("torch.")
        return _DTYPE_ALIASES.get(name, name)

    @field_validator("device", mode="before")
    @classmethod
    def _bare_number_is_a_gpu(cls, value: Any) -> Any:
        return f"cuda:{value}" if str(value).isdigit() else value or "auto"

    @field_validator("batch_size", mode="before")
    @classmethod
    def _auto_is_unset(cls, value: Any) -> Any:
        return None if str(value).startswith("auto") else value
