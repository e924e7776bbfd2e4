"""Where a generated reply ends, and its reasoning and answer."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from legal_assets.scoring.reasoning import MARKER_TOKENS, ends_in_reasoning, split_reasoning

# These stand between gpt-oss's messages.
_MESSAGE_TOKENS = frozenset({"<|start|>", "<|end|>", "<|constrain|>"})
# No marker is longer, even at one token for each character.
MARKER_LENGTH = 32


class Decoder:
    """Tokens to text without special tokens, except those that mark reasoning."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        added = tokenizer.added_tokens_decoder
        self.markers = {token.content for token in added.values()} & MARKER_TOKENS
        kept = self.markers | (_MESSAGE_TOKENS if "<|channel|>" in self.markers else set())
        special = {number for number, token in added.items() if token.special} | set(tokenizer.all_special_ids)
        self._dropped = special - {number for number, token in added.items() if token.content in kept}
        self._keeps_any = self._dropped != special

    def __call__(self, tokens: list[int]) -> str:
        kept = [token for token in tokens if token not in self._dropped]
        options = {"skip_special_tokens": not self._keeps_any, "clean_up_tokenization_spaces": False}
        return str(self._tokenizer.decode(kept, **options))


@dataclass(frozen=True, slots=True)
class Reply:
    reasoning: str
    answer: str
    # False where the budget ran out.
    ended: bool
    in_reasoning: bool


@dataclass(frozen=True, slots=True)
class ReplyReader:
    decode: Decoder
    end_tokens: Collection[int]
    stops: Sequence[str]
    # Whether the prompt ends inside a block of reasoning.
    opened: bool

    def ends(self, written: list[int]) -> bool:
        if written[-1] in self.end_tokens:
            return True
        if not self.stops:
            return False
        # A token holds at least a byte, so a new stop string lies within these, and long replies are seldom decoded.
        recent = self.decode(written[-max(len(stop.encode()) for stop in self.stops) - 1 :])
        return any(stop in recent for stop in self.stops) and self.read(written).ended

    def closed_reasoning(self, written: list[int], ago: int = 0) -> bool:
        """Whether the reasoning ended just before the last `ago` tokens."""
        end = max(0, len(written) - ago)
        closed = not ends_in_reasoning(self.decode(written[max(0, end - MARKER_LENGTH) : end]), opened=True)
        return closed and not self.read(written).in_reasoning

    def read(self, written: list[int]) -> Reply:
        ended = written[-1] in self.end_tokens
        text = self.decode(written[:-1] if ended else written)
        reasoning, answer = split_reasoning(text, opened=self.opened)
        stop = min((at for each in self.stops if each and (at := answer.find(each)) >= 0), default=None)
        return Reply(reasoning, answer[:stop], ended or stop is not None, ends_in_reasoning(text, opened=self.opened))
