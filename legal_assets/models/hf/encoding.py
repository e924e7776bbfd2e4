"""Requests to token ids: chat template, truncation, and the tokens of letters and options."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from legal_assets.core.errors import ConfigError
from legal_assets.core.records import Method, Request
from legal_assets.models.conversation import plain_text, without_oldest_context
from legal_assets.models.hf.chat import ChatTemplate, before_answer, with_gap
from legal_assets.models.hf.jobs import Scoring
from legal_assets.models.hf.replies import Decoder
from legal_assets.models.hf.settings import Style
from legal_assets.models.prefix_tree import common_length
from legal_assets.scoring.reasoning import REASONING_MARKERS

_PLAIN_CUE = "\nAnswer:"
# Joined to the text before it, an option can take a token or two more than it does alone.
_JOINING_TOKENS = 2


@dataclass(frozen=True, slots=True)
class Encoded:
    text: str
    tokens: list[int]
    truncated: bool


def answer_prefix(request: Request) -> str:
    return str(request.extra.get("answer_prefix") or "") if request.method is Method.OPTION_TEXT else ""


def _joined(before: str, after: str) -> str:
    """With a space where two words would run together."""
    touching = re.match(r"[A-Za-z0-9,.;:?!]", before[-1:]) and after[:1].strip()
    return before + (" " if touching else "") + after


class Encoder:
    def __init__(self, tokenizer: Any, window: int, style: Style, seq2seq: bool = False) -> None:
        self.tokenizer = tokenizer
        self.window = window
        self.style = style
        self.seq2seq = seq2seq
        self.decode = Decoder(tokenizer)
        self._length = lru_cache(maxsize=1024)(lambda text: len(self._ids(text)))
        self._template = ChatTemplate(tokenizer, style.thinking)
        self._has_template = style.chat_template and bool(tokenizer.chat_template)

    def is_chat(self, request: Request) -> bool:
        return request.chat and self._has_template

    def render(self, request: Request) -> str:
        scored = request.method is not Method.GENERATE
        if self.is_chat(request):
            return self._template.render(request, scored=scored)
        return plain_text(request) + (_PLAIN_CUE if scored else "\n\nAssistant:" if request.messages else "")

    def followed_by(self, prompt: Encoded, reasoning: str) -> Encoded:
        """A chat prompt with the model's reasoning, up to where the answer begins."""
        text = before_answer(prompt.text + with_gap(reasoning))
        return Encoded(text, self._ids(text), prompt.truncated)

    def past_reasoning(self, request: Request, prompt: Encoded) -> Encoded | None:
        """A chat prompt with an empty block of reasoning, if the model has tokens for one and the window has room."""
        known = (pair for pair in REASONING_MARKERS.items() if set(pair) <= self.decode.markers)
        opens, closes = next(known, ("", ""))
        if not opens or not self.is_chat(request) or prompt.text.rstrip().endswith(closes):
            return None
        longer = self.followed_by(prompt, opens + ("\n" if opens == "<think>" else ""))
        return longer if len(longer.tokens) + self.answer_room(request) <= self.window else None

    def check_budget(self, request: Request) -> None:
        if request.method is Method.GENERATE and request.max_tokens >= self.window:
            raise ConfigError(
                f"An output budget of {request.max_tokens} tokens leaves no room for a prompt in a window of "
                f"{self.window}. Lower the budget, or raise the model's max_length."
            )

    def fits(self, request: Request) -> bool:
        """Whether `encode` would cut nothing. Many requests share a context, so it is counted apart, and once."""
        around = replace(request, prompt=replace(request.prompt, context=""))
        tokens = len(self._prompt_ids(self.render(around), around)) + self._length(request.prompt.context)
        return tokens + 2 * _JOINING_TOKENS <= self._prompt_room(request)

    def _prompt_room(self, request: Request) -> int:
        self.check_budget(request)
        room = self.window - self.answer_room(request)
        if self.style.thinking or (self.style.reasoning_tokens and request.method is Method.GENERATE):
            room -= min(self.style.room_to_reason, room // 2)
        return room

    def encode(self, request: Request) -> Encoded:
        """The prompt's tokens, cut to leave room in the window for the answer."""
        room, truncated = self._prompt_room(request), False
        while True:
            text = self.render(request)
            tokens = self._prompt_ids(text, request)
            if len(tokens) <= room:
                return Encoded(text, tokens or self._start_only(), truncated)
            request, truncated = self._shortened(request, len(tokens) - room), True

    def scoring(self, request: Request, prompt: Encoded) -> Scoring:
        if request.method is Method.LETTER:
            if not request.labels:
                raise ConfigError(f"Item {request.item_id} has no labels to score. Use the method 'generate'.")
            return Scoring(prompt.tokens, self.label_tokens(request.labels, self.is_chat(request)))
        if not request.options or len(request.options) != len(request.labels):
            raise ConfigError(f"Item {request.item_id} has no option texts to score. Use another method.")
        replies = [_joined(answer_prefix(request), option) for option in request.options]
        if self.seq2seq:
            given, whole = self._ids(answer_prefix(request).rstrip()), [self._ids(reply) for reply in replies]
        else:
            given = self._prompt_ids(_joined(prompt.text, answer_prefix(request).rstrip()), request)
            whole = [self._prompt_ids(_joined(prompt.text, reply), request) for reply in replies]
        whole = [tokens or [self.tokenizer.eos_token_id] for tokens in whole]
        # A token can span the joint, so scoring starts where the first option's tokens part from the given ones.
        start = min(min(common_length(given, tokens), len(tokens) - 1) for tokens in whole)
        continuations = [tokens[start:] for tokens in whole]
        if self.seq2seq:
            return Scoring(prompt.tokens, continuations, lead=given[:start])
        return Scoring(given[:start] or self._start_only(), continuations)

    def label_tokens(self, labels: Sequence[str], chat: bool) -> list[list[int]]:
        """The tokens with which each label would follow: `A` opens a chat reply, ` A` follows `Answer:`."""
        before = "" if self.seq2seq else "\n" if chat else _PLAIN_CUE
        given = self._ids(before)
        whole = [self._ids(_joined(before, label)) for label in labels]
        tokens = [each[common_length(given, each) :] for each in whole]
        if len(set(map(tuple, tokens))) < len(labels) or not all(tokens):
            raise ConfigError(f"This tokenizer cannot tell the labels {', '.join(labels)} apart.")
        return tokens

    def answer_room(self, request: Request) -> int:
        if self.seq2seq:
            return 0
        if request.method is Method.GENERATE:
            return request.max_tokens
        if request.method is Method.LETTER:
            return max(map(len, self.label_tokens(request.labels, self.is_chat(request))), default=1) - 1
        replies = (_joined(answer_prefix(request), option) for option in request.options)
        return max((len(self._ids(reply)) for reply in replies), default=0) + _JOINING_TOKENS

    def _prompt_ids(self, text: str, request: Request) -> list[int]:
        # A chat template writes its own start token, so the tokenizer must not add another.
        tokens = self._ids(text, special=not self.is_chat(request) and (self.style.add_special_tokens or self.seq2seq))
        doubled = len(tokens) > 1 and tokens[0] == tokens[1] == self.tokenizer.bos_token_id
        return tokens[1:] if doubled else tokens

    def _start_only(self) -> list[int]:
        """A model needs a token to go on from, even when the prompt is empty."""
        start = self.tokenizer.bos_token_id
        return [self.tokenizer.eos_token_id if start is None else start]

    def _ids(self, text: str, special: bool = False) -> list[int]:
        return list(self.tokenizer(text, add_special_tokens=special, verbose=False)["input_ids"])

    def _shortened(self, request: Request, excess: int) -> Request:
        """Drop the oldest context. Only when none is left does the start of the question go, and then the head."""
        if shorter := without_oldest_context(request, lambda text: self._characters_in(text, excess)):
            return shorter
        for part in ("tail", "head"):
            if text := getattr(request.prompt, part):
                rest = text[max(1, self._characters_in(text, excess)) :]
                return replace(request, prompt=replace(request.prompt, **{part: rest}))
        raise ConfigError(f"A window of {self.window} tokens leaves no room for a prompt beside the answer.")

    def _characters_in(self, text: str, tokens: int) -> int:
        """How many characters the first so many tokens of a text cover."""
        if getattr(self.tokenizer, "is_fast", False):
            encoded = self.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
            offsets = encoded["offset_mapping"]
            return int(offsets[tokens - 1][1]) if tokens < len(offsets) else len(text)
        # Decoding does not always give the characters back, so the shortest such start is searched for.
        low, high = 0, len(text)
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if len(self._ids(text[:middle])) < tokens else (low, middle)
        return low
