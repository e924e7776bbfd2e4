"""Requests to token ids: chat template, truncation and the tokens of answer letters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from legal_assets.core.errors import ConfigError
from legal_assets.core.records import Method, Prompt, Request

_PLAIN_CUE = "\nAnswer:"


@dataclass(frozen=True, slots=True)
class Encoded:
    tokens: list[int]
    truncated: bool


class Encoder:
    def __init__(self, tokenizer: Any, window: int, use_chat_template: bool) -> None:
        self.tokenizer = tokenizer
        self.window = window
        self._has_template = use_chat_template and bool(tokenizer.chat_template)

    def is_chat(self, request: Request) -> bool:
        return request.chat and self._has_template

    def render(self, request: Request) -> str:
        if not self.is_chat(request):
            return request.prompt.text + ("" if request.method is Method.GENERATE else _PLAIN_CUE)
        message = {"role": "user", "content": request.prompt.text}
        # A reasoning model must not open with a thought where the next token is read as its answer.
        switches = {} if request.method is Method.GENERATE else {"enable_thinking": False}
        return str(
            self.tokenizer.apply_chat_template([message], tokenize=False, add_generation_prompt=True, **switches)
        )

    def encode(self, request: Request, reserved: int = 0) -> Encoded:
        """The prompt's tokens, cut to leave `reserved` of the window free."""
        room = self.window - reserved
        tokens = self._tokens(request)
        truncated = len(tokens) > room
        while len(tokens) > room:
            request = replace(request, prompt=self._shortened(request.prompt, len(tokens) - room))
            tokens = self._tokens(request)
        return Encoded(tokens, truncated)

    def _tokens(self, request: Request) -> list[int]:
        # A chat template writes its own start token, so the tokenizer must not add another.
        return self._ids(self.render(request), special=not self.is_chat(request))

    def _ids(self, text: str, special: bool = False) -> list[int]:
        return list(self.tokenizer(text, add_special_tokens=special, verbose=False)["input_ids"])

    def _shortened(self, prompt: Prompt, excess: int) -> Prompt:
        """Drop the oldest context. Only when none is left does the start of the question go, and then the head."""
        for part in ("context", "tail", "head"):
            if text := getattr(prompt, part):
                kept = self.tokenizer.decode(self._ids(text)[excess:], clean_up_tokenization_spaces=False)
                # The characters come from the original, since decoding does not always give them back.
                return replace(prompt, **{part: text[max(1, len(text) - len(kept)) :]})
        raise ConfigError(f"A window of {self.window} tokens leaves no room for a prompt.")

    def letter_tokens(self, labels: Sequence[str], chat: bool) -> list[int]:
        """The token with which each letter would follow: `A` opens a chat reply, ` A` follows `Answer:`."""
        if chat:
            tokens = [self._ids(label)[-1] for label in labels]
        else:
            tokens = [self._ids(f"{_PLAIN_CUE} {label}")[-1] for label in labels]
        if len(set(tokens)) < len(labels):
            raise ConfigError(f"This tokenizer cannot tell the letters {', '.join(labels)} apart.")
        return tokens
