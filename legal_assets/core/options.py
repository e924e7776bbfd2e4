"""The choices of one evaluation. They are stored with its result, so that it can be repeated on new data."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from legal_assets.core.errors import ConfigError, unknown_name
from legal_assets.core.records import Method

# A model's settings count through its identity.
_NOT_SHAPING = {"limit", "rotations", "use_cache", "model_settings", "judges"}


class RunOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    limit: int | None = Field(default=None, ge=1, description="Ask at most this many items of each task and split.")
    method: Method | None = Field(
        default=None, description="How choice questions are answered; unset, the task decides."
    )
    fewshot: int = Field(default=0, ge=0, description="Worked examples before each question.")
    no_examples: bool = Field(default=False, description="Leave out a task's own worked examples, as fewshot 0 does.")
    max_tokens: int | None = Field(default=None, ge=1, description="The output budget; unset, the task decides.")
    rotations: bool = Field(
        default=False, description="Also ask each choice question in every rotation of its options."
    )
    use_cache: bool = Field(default=True, description="False asks again even where a response is stored.")
    task_settings: dict[str, Any] = Field(default_factory=dict, description="Settings that one benchmark reads.")
    model_settings: dict[str, Any] = Field(default_factory=dict, description="Overrides of the model's settings.")
    system: str | None = Field(default=None, description="A system prompt.")
    prompt: str | None = Field(
        default=None, description="A wording of the prompt, with {{prompt}}, or {{question}}, {{options}} and so on."
    )
    samples: int = Field(default=1, ge=1, description="How many replies to draw for each item.")
    temperature: float | None = Field(
        default=None, ge=0, le=2, description="The sampling temperature; unset, the model's."
    )
    seed: int = Field(default=0, description="The seed of the samples and of drawn examples.")
    judges: list[str] | None = Field(
        default=None, description="The models that grade open answers. Unset, a stored result keeps its own."
    )

    def limits(self, items: int) -> bool:
        """Whether a task with so many items is asked only in part."""
        return self.limit is not None and self.limit < items

    def asks_less_than(self, other: "RunOptions") -> bool:
        return self.limit is not None and (other.limit is None or self.limit < other.limit)

    def shaping(self) -> dict[str, Any]:
        """The options that can change a prompt or the way it is answered, where they are not the defaults."""
        return self.model_dump(exclude=_NOT_SHAPING, exclude_defaults=True)

    def over(self, defaults: Mapping[str, Any]) -> "RunOptions":
        """These options, with those that are not set taken from a model's entry in models.yaml."""
        if not defaults:
            return self
        examples = {"fewshot": 0, "no_examples": False} if self.fewshot or self.no_examples else {}
        return parse_options({**defaults, **examples, **self.model_dump(exclude_defaults=True)})

    def shaped_like(self, other: "RunOptions") -> "RunOptions":
        return other.model_copy(update={name: getattr(self, name) for name in _NOT_SHAPING})


def typed_options(values: Mapping[str, Any]) -> RunOptions:
    """From a user, whose `fewshot: 0` asks for no examples. In stored options, 0 means that the task decides."""
    return parse_options({**values, "no_examples": True} if values.get("fewshot") == 0 else values)


def parse_options(values: Mapping[str, Any]) -> RunOptions:
    try:
        return RunOptions.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        if first["type"] == "extra_forbidden":
            raise unknown_name("option", str(first["loc"][0]), RunOptions.model_fields) from None
        raise ConfigError(f"Bad option {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
