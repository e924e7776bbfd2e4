"""A request as the text that a model's chat template makes of it."""

import datetime
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from jinja2 import TemplateError

from legal_assets.core.errors import ConfigError
from legal_assets.core.records import Message, Request
from legal_assets.models.conversation import chat_turns
from legal_assets.scoring.reasoning import FINAL_CHANNEL, REASONING_MARKERS

# What a template gets for today, so that a prompt is the same on every day.
TEMPLATE_DATE = datetime.date(2026, 1, 1)
_DATE_PARTS = {f"%{code}": TEMPLATE_DATE.strftime(f"%{code}") for code in "aAbBdHIjmMpSwyYZz"} | {
    "%-d": str(TEMPLATE_DATE.day),
    "%-m": str(TEMPLATE_DATE.month),
    "%F": TEMPLATE_DATE.isoformat(),
}
# Transformers hands a template only plain data, so its clock is replaced by a macro.
_FIXED_CLOCK = (
    "{% macro strftime_now(format) %}{% set date = namespace(text=format) %}"
    "{% for code, part in date_parts.items() %}{% set date.text = date.text.replace(code, part) %}{% endfor %}"
    "{{ date.text }}{% endmacro %}"
)
# After this, gpt-oss must name a channel before it can write anything.
_BEFORE_CHANNEL = "<|start|>assistant"
_PROBE = (Message("system", "SYSTEM TEXT"), Message("user", "USER TEXT"))


def open_marker(prompt: str) -> str | None:
    """The marker with which the end of a prompt opens a block of reasoning."""
    return next((marker for marker in REASONING_MARKERS if prompt.rstrip().endswith(marker)), None)


def before_answer(text: str) -> str:
    """A prompt, extended past any reasoning that it would lead into."""
    if text.rstrip().endswith(_BEFORE_CHANNEL):
        return text + FINAL_CHANNEL
    if marker := open_marker(text):
        return text + with_gap(("\n" if marker == "<think>" else "") + REASONING_MARKERS[marker])
    return text


def with_gap(reasoning: str) -> str:
    """Models that put the closing tag on a line of its own leave a blank line before their answer."""
    return reasoning + "\n\n" if reasoning.endswith("\n</think>") else reasoning


class ChatTemplate:
    def __init__(self, tokenizer: Any, thinking: bool | None) -> None:
        self._tokenizer = tokenizer
        self._thinking = thinking

    def render(self, request: Request, *, scored: bool) -> str:
        """`scored` says that the next token is read as the answer, so the model thinks only if it was told to."""
        # Templates call their switch by one of these names.
        switches: dict[str, Any] = {"enable_thinking": False} if scored else {}
        if self._thinking is not None:
            switches = {"enable_thinking": self._thinking, "thinking": self._thinking}
        turns = chat_turns(request, system_role=bool(request.system) and self._has_system_role)
        try:
            text = self._filled(turns, self._wants_parts, **switches)
        except TemplateError as error:
            raise ConfigError(f"The chat template refuses the turns of item {request.item_id}: {error}") from None
        return before_answer(text) if switches.get("enable_thinking") is False else text

    def _filled(self, turns: Sequence[Message], as_parts: bool, **switches: Any) -> str:
        messages = [
            {"role": turn.role, "content": [{"type": "text", "text": turn.content}] if as_parts else turn.content}
            for turn in turns
        ]
        if "strftime_now" in (template := self._tokenizer.get_chat_template()):
            switches |= {"chat_template": _FIXED_CLOCK + template, "date_parts": _DATE_PARTS}
        return str(
            self._tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True, **switches)
        )

    def _shows(self, turns: Sequence[Message], as_parts: bool) -> bool:
        try:
            return all(turn.content in self._filled(turns, as_parts) for turn in turns)
        except (TemplateError, TypeError):
            return False

    @cached_property
    def _wants_parts(self) -> bool:
        """Some multimodal templates read only a list of parts, and write nothing for a plain text."""
        for as_parts in (False, True):
            if self._shows(_PROBE[1:], as_parts):
                return as_parts
        raise ConfigError("The model's chat template fails on a user's text or omits it. Set chat_template to false.")

    @cached_property
    def _has_system_role(self) -> bool:
        """Some templates refuse a system turn, and some leave it or the turn after it out."""
        return self._shows(_PROBE, self._wants_parts)
