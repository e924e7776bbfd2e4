"""The choices of one evaluation. They are stored with its result, so that it can be repeated on new data."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from legal_assets.core.records import Method


class RunOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    limit: int | None = Field(default=None, ge=1, description="Ask at most this many items of each task and split.")
    method: Method | None = Field(
        default=None, description="How choice questions are answered; unset, the task decides."
    )
    fewshot: int = Field(default=0, ge=0, description="Worked examples before each question.")
    max_tokens: int | None = Field(default=None, ge=1, description="The output budget; unset, the task decides.")
    rotations: bool = Field(
        default=False, description="Also ask each choice question in every rotation of its options."
    )
    use_cache: bool = Field(default=True, description="False asks again even where a response is stored.")
    task_settings: dict[str, Any] = Field(default_factory=dict, description="Settings that one benchmark reads.")
    model_settings: dict[str, Any] = Field(default_factory=dict, description="Overrides of the model's settings.")
