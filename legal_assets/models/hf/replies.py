"""Where a generated reply ends, and its text."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

THOUGHT_OPENS = "<think>"
_THOUGHT = re.compile(r"<think>.*?(?:</think>\s*|\Z)", re.DOTALL)


def stop_position(text: str, stops: Sequence[str]) -> int | None:
    """Where the first stop string outside a reasoning block begins. Blank lines after a block belong to it."""
    visible = _THOUGHT.sub(lambda thought: "\0" * len(thought[0]), text)
    return min((at for stop in stops if stop and (at := visible.find(stop)) >= 0), default=None)


@dataclass(frozen=True, slots=True)
class ReplyReader:
    tokenizer: Any
    end_tokens: Collection[int]
    stops: Sequence[str]
    # Some chat templates open the reasoning block themselves. The reply gets that tag, so that it reads as a thought.
    opening: str = ""

    def ends(self, written: list[int]) -> bool:
        if written[-1] in self.end_tokens:
            return True
        if not self.stops:
            return False
        # A token holds at least a byte, so a new stop string lies within these, and long replies are seldom decoded.
        recent = self._decode(written[-max(len(stop.encode()) for stop in self.stops) - 1 :])
        if not any(stop in recent for stop in self.stops):
            return False
        return stop_position(self.opening + self._decode(written), self.stops) is not None

    def read(self, written: list[int]) -> tuple[str, str]:
        """The reply, and why it ended: `stop`, or `length` when the budget ran out."""
        ended = written[-1] in self.end_tokens
        text = self.opening + self._decode(written[:-1] if ended else written)
        position = stop_position(text, self.stops)
        return text[:position], "stop" if ended or position is not None else "length"

    def _decode(self, tokens: list[int]) -> str:
        return str(self.tokenizer.decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False))
