"""Work for a model, in token ids."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

# Stands for a token whose logits were not finite, and ends its reply.
OVERFLOW = -1


@dataclass(frozen=True, slots=True)
class Scoring:
    """How likely is each continuation, after the prompt and then `lead`?"""

    prompt: list[int]
    continuations: list[list[int]]
    # The start of an encoder-decoder's reply, given and not scored. A causal model has it at the end of its prompt.
    lead: list[int] = field(default_factory=list)

    @property
    def length(self) -> int:
        return len(self.prompt) + len(self.lead) + max(map(len, self.continuations)) - 1

    @property
    def stems(self) -> list[tuple[int, ...]]:
        """The continuations without their last tokens, which are only predicted. Letters share one empty stem."""
        return list(dict.fromkeys(tuple(continuation[:-1]) for continuation in self.continuations))

    @property
    def prompt_tokens(self) -> int:
        return len(self.prompt) + sum(map(len, self.stems))


@dataclass(frozen=True, slots=True)
class Draw:
    """The randomness of one sample."""

    temperature: float
    seed: int

    def noise(self, place: int, size: int) -> NDArray[np.float64]:
        """Gumbel noise for one place in the reply. It has no state, so batches and drafts cannot change it."""
        return np.random.default_rng([self.seed, place]).gumbel(size=size)


@dataclass(frozen=True, slots=True)
class Writing:
    """One token after another, until `ends` says so of the tokens written or the budget is spent."""

    prompt: list[int]
    max_tokens: int
    ends: Callable[[list[int]], bool]
    # None takes the likeliest token each time.
    draw: Draw | None = None

    @property
    def length(self) -> int:
        return len(self.prompt) + self.max_tokens - 1

    @property
    def prompt_tokens(self) -> int:
        return len(self.prompt)

    def is_complete(self, written: list[int]) -> bool:
        return len(written) >= self.max_tokens or written[-1] == OVERFLOW or self.ends(written)


Job = Scoring | Writing


@dataclass(slots=True)
class Outcome:
    computed_tokens: int = 0
    # Of a Scoring: the sum for each continuation.
    logprobs: list[float] = field(default_factory=list)
    # Of a Writing.
    written: list[int] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Limits:
    """How much a runner takes on at once."""

    rows: int
    tokens: int
    # The share of free memory that keys and values may fill.
    memory: float = 0.5
    # The most tokens of a reply that are guessed ahead.
    draft: int = 16

    def halved(self) -> "Limits":
        return Limits(max(1, self.rows // 2), max(1, self.tokens // 2), self.memory / 2, self.draft // 2)


class Runner(Protocol):
    # Its name in the detail of each response.
    path: str

    def run(self, jobs: Sequence[Job], limits: Limits) -> Iterator[tuple[int, Outcome]]:
        """Yield each job's index and outcome, in any order."""
