"""The parts of a chat completion that are used. Servers leave out much of what OpenAI documents, so all is optional."""

from collections.abc import Collection
from typing import Any

from pydantic import BaseModel, Field, NonNegativeInt

# The values of `finish_reason` that providers use. A reply with any other is not taken for an answer.
_NORMAL_ENDINGS = frozenset(
    {"", "stop", "eos", "eos_token", "end_turn", "stop_sequence", "complete", "tool_calls", "function_call"}
)
FAULTY_ENDINGS = frozenset({"error", "insufficient_system_resource", "aborted", "abort", "network_error", "timeout"})
CUT_ENDINGS = frozenset({"length", "model_length", "max_tokens", "token_limit", "model_context_window_exceeded"})
REFUSED_ENDINGS = frozenset(
    {"content_filter", "content_filtered", "sensitive", "refusal", "guardrail_intervened"}
    | {"safety", "recitation", "prohibited_content", "blocklist", "spii"}
)


def ending_of(finish_reason: str | None) -> str:
    """Gemini adds a cause, as in "content_filter: RECITATION"."""
    return (finish_reason or "").partition(":")[0].strip().lower()


def is_answer(ending: str, also_normal: Collection[str]) -> bool:
    """Whether the model ended the reply, ran out of tokens or refused."""
    return ending in _NORMAL_ENDINGS | CUT_ENDINGS | REFUSED_ENDINGS or ending in map(ending_of, also_normal)


def storable(text: str) -> str:
    """JSON can hold half of a surrogate pair, which UTF-8 cannot."""
    return text.encode("utf-8", errors="replace").decode()


class Alternative(BaseModel):
    token: str | None = None
    logprob: float | None = None


class Position(Alternative):
    top_logprobs: list[Alternative] | None = None


class _Logprobs(BaseModel):
    content: list[Position] | None = None


class _Part(BaseModel):
    type: str | None = None
    text: str | None = None
    thinking: "str | list[_Part] | None" = None

    @property
    def is_reasoning(self) -> bool:
        return (self.type or "").startswith(("thinking", "reasoning"))

    @property
    def words(self) -> str:
        inner = "".join(part.words for part in self.thinking) if isinstance(self.thinking, list) else self.thinking
        return inner or self.text or ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None

    @property
    def _parts(self) -> list[_Part]:
        return self.content if isinstance(self.content, list) else [_Part(text=self.content)]

    @property
    def text(self) -> str:
        return storable("".join(part.text or "" for part in self._parts if not part.is_reasoning))

    @property
    def thoughts(self) -> str:
        """The reasoning that the server has set apart. Some fill both fields with the same text."""
        fields = (each for each in (self.reasoning_content, self.reasoning) if each and isinstance(each, str))
        return storable(next(fields, "") or "".join(part.words for part in self._parts if part.is_reasoning)).strip()


class Choice(BaseModel):
    message: _Message | None = None
    finish_reason: str | None = None
    logprobs: _Logprobs | None = None
    error: Any = None

    @property
    def said(self) -> _Message:
        return self.message or _Message()

    @property
    def ending(self) -> str:
        return ending_of(self.finish_reason)


class _PromptDetails(BaseModel):
    cached_tokens: NonNegativeInt | None = None
    cache_write_tokens: NonNegativeInt | None = None


class _OutputDetails(BaseModel):
    reasoning_tokens: NonNegativeInt | None = None


class Usage(BaseModel):
    prompt_tokens: NonNegativeInt | None = None
    completion_tokens: NonNegativeInt | None = None
    total_tokens: NonNegativeInt | None = None
    prompt_tokens_details: _PromptDetails | None = None
    completion_tokens_details: _OutputDetails | None = None
    # DeepSeek's name for cached tokens, and that of gateways to Anthropic for written ones.
    prompt_cache_hit_tokens: NonNegativeInt | None = None
    cache_creation_input_tokens: NonNegativeInt | None = None

    @property
    def output_tokens(self) -> int | None:
        """Gemini and xAI count reasoning in the total only, and bill it as output."""
        if self.total_tokens is None or self.prompt_tokens is None:
            return self.completion_tokens
        return max(self.completion_tokens or 0, self.total_tokens - self.prompt_tokens)

    @property
    def reasoning_tokens(self) -> int:
        stated = (self.completion_tokens_details or _OutputDetails()).reasoning_tokens
        return stated or (self.output_tokens or 0) - (self.completion_tokens or 0)

    @property
    def cached_tokens(self) -> int:
        return (self.prompt_tokens_details or _PromptDetails()).cached_tokens or self.prompt_cache_hit_tokens or 0

    @property
    def written_tokens(self) -> int:
        stated = (self.prompt_tokens_details or _PromptDetails()).cache_write_tokens
        return stated or self.cache_creation_input_tokens or 0


class Completion(BaseModel):
    choices: list[Choice] | None = None
    object: str | None = None
    model: str | None = None
    system_fingerprint: str | None = None
    usage: Usage | None = None
    error: Any = None
    prompt_feedback: Any = Field(default=None, alias="promptFeedback")
    timings: Any = None

    @property
    def is_from_llama_cpp(self) -> bool:
        return isinstance(self.timings, dict) and "cache_n" in self.timings

    @property
    def choice(self) -> Choice:
        """Gemini sends no choice for a prompt that it blocks, or when reasoning took all the output."""
        if self.choices:
            return self.choices[0]
        return Choice(finish_reason="length" if self.usage and self.usage.output_tokens else "content_filter")

    @property
    def fault(self) -> Any:
        """What a reply with the status 200 says went wrong, if anything did."""
        choice = self.choice
        if error := self.error or choice.error:
            return error
        if choice.ending in FAULTY_ENDINGS:
            return f"the server gave up on the reply (finish_reason {choice.finish_reason})"
        is_completion = self.usage or self.prompt_feedback or self.object == "chat.completion"
        if not (choice.message or choice.ending if self.choices else is_completion):
            return "the reply holds no completion"
        return None
