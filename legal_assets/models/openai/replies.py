"""A chat completion to a response."""

import math
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from legal_assets.core.records import Method, Request, Response, Status
from legal_assets.models.hf.replies import stop_position
from legal_assets.models.openai.settings import Price
from legal_assets.models.token_estimate import estimate_tokens
from legal_assets.scoring.answers import extract_label

# With less than this on all letters together, the model is about to write something else, such as `**` or `Answer`.
_LEAST_PROBABILITY_OF_LETTERS = 0.05


# Servers leave out much of what the client's own types require, so these ask only for what is used.
class _Alternative(BaseModel):
    token: str | None = None
    logprob: float | None = None


class _Position(_Alternative):
    top_logprobs: list[_Alternative] | None = None


class _Logprobs(BaseModel):
    content: list[_Position] | None = None


class _Part(BaseModel):
    text: str | None = None


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None

    @property
    def text(self) -> str:
        parts = self.content if isinstance(self.content, list) else [_Part(text=self.content)]
        return storable("".join(part.text or "" for part in parts))


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None
    logprobs: _Logprobs | None = None


class _PromptDetails(BaseModel):
    cached_tokens: int | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: _PromptDetails | None = None


class Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    model: str | None = None
    usage: _Usage | None = None


def storable(text: str) -> str:
    """JSON can hold half of a surrogate pair, which UTF-8 cannot."""
    return text.encode("utf-8", errors="replace").decode()


def read_completion(completion: Completion, request: Request, price: Price | None) -> Response:
    choice, usage = completion.choices[0], completion.usage or _Usage()
    # Stop strings are not sent, because a server would obey one inside a reasoning block.
    output = choice.message.text[: stop_position(choice.message.text, request.stop)]
    detail: dict[str, Any] = {"served_by": completion.model, "finish_reason": choice.finish_reason}
    silence = _cause_of_silence(choice)
    if silence:
        output = ""
    elif request.method is Method.LETTER and (logprobs := _deciding_logprobs(choice, request.labels)):
        detail |= {"logprobs": logprobs, "reply": output}
        output = max(logprobs, key=logprobs.__getitem__)

    if usage.prompt_tokens is None or usage.completion_tokens is None:
        detail["tokens_estimated"] = True
    prompt_tokens = estimate_tokens(request.prompt.text) if usage.prompt_tokens is None else usage.prompt_tokens
    output_tokens = estimate_tokens(choice.message.text) if usage.completion_tokens is None else usage.completion_tokens
    cached_tokens = min((usage.prompt_tokens_details or _PromptDetails()).cached_tokens or 0, prompt_tokens)
    return Response(
        output,
        Status.UNANSWERED if silence else Status.OK,
        prompt_tokens=prompt_tokens,
        output_tokens=output_tokens,
        computed_tokens=prompt_tokens - cached_tokens,
        cost_usd=price.of(prompt_tokens, output_tokens, cached_tokens) if price else 0.0,
        error=silence,
        detail={name: value for name, value in detail.items() if value is not None},
    )


def _cause_of_silence(choice: _Choice) -> str | None:
    if choice.message.refusal:
        return f"refused: {storable(choice.message.refusal)}"
    if choice.finish_reason == "content_filter":
        return "refused by the server's content filter"
    if choice.message.text.strip():
        return None
    if choice.finish_reason == "length":
        return "the output budget ran out before any text; a reasoning model needs reasoning_tokens or --max-tokens"
    return "the reply was empty"


def _deciding_logprobs(choice: _Choice, labels: Sequence[str]) -> dict[str, float]:
    """The log-probabilities of the letters as the first token, or nothing where the written reply says more."""
    message = choice.message
    reasoned = message.reasoning or message.reasoning_content or "think>" in message.text
    if reasoned or not choice.logprobs or not choice.logprobs.content:
        return {}
    first = choice.logprobs.content[0]
    best: dict[str, float] = {}
    for each in [first, *(first.top_logprobs or ())]:
        letter = (each.token or "").strip()
        if letter in labels and each.logprob is not None and math.isfinite(each.logprob):
            best[letter] = max(min(each.logprob, 0.0), best.get(letter, -math.inf))
    unlikely = sum(map(math.exp, best.values())) < _LEAST_PROBABILITY_OF_LETTERS
    if unlikely and extract_label(message.text, labels) is not None:
        return {}
    return {label: best[label] for label in labels if label in best}
