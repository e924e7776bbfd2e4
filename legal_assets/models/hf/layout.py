"""What both kernels of tree attention use: where keys lie, which of them a token sees, and attention in parts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple, Protocol, TypeVar

import torch
from torch import Tensor

from legal_assets.models.hf.schedule import Piece
from legal_assets.models.hf.slots import Slots
from legal_assets.models.prefix_tree import Branch

Positions = TypeVar("Positions", int, Tensor)


class Keys(NamedTuple):
    """Consecutive slots that hold consecutive positions."""

    slot: int
    position: int
    length: int


class Reach(NamedTuple):
    """How far back a layer looks: over a sliding window, to the start of a fixed chunk, or else all the way."""

    window: int | None = None
    chunk: int | None = None

    def first(self, position: Positions) -> Positions:
        """The earliest position that a token sees. It can be negative."""
        if self.chunk:
            return position - position % self.chunk
        return position - self.window + 1 if self.window else position * 0


class Weighing(NamedTuple):
    """How a layer turns products of queries and keys into weights."""

    scale: float
    # Gemma 2 squashes the products into this range.
    cap: float | None
    # gpt-oss has one more logit for each head, which takes weight and gives no value: (key heads, 1, group).
    sinks: Tensor | None


@dataclass(frozen=True)
class Layout:
    """What every layer of one pass shares."""

    pieces: Sequence[Piece]
    slots: Slots
    positions: Tensor
    # Query heads for each key head.
    group: int
    reach: Reach
    dtype: torch.dtype
    device: torch.device

    def placed(self) -> Iterator[tuple[Piece, range]]:
        """Each piece, with its places in the pass."""
        starts = accumulate((len(piece.tokens) for piece in self.pieces), initial=0)
        return ((piece, range(at, at + len(piece.tokens))) for piece, at in zip(self.pieces, starts, strict=False))

    def keys(self, branch: Branch, end: int) -> Keys:
        return Keys(self.slots.first(branch), branch.start, end - branch.start)

    def visible(self, queries: Tensor, keys: Tensor) -> Tensor:
        """From positions (..., queries) and (..., keys) on one path."""
        queries, keys = queries[..., :, None], keys[..., None, :]
        return (keys <= queries) & (keys >= self.reach.first(queries))

    def mask(self, visible: Tensor) -> Tensor:
        # Finite, so that a query which sees none of some keys gives them no weight instead of giving NaN.
        mask = torch.zeros_like(visible, dtype=self.dtype).masked_fill_(~visible, torch.finfo(self.dtype).min / 2)
        return mask.repeat_interleave(self.group, dim=-2)


class Kernel(Protocol):
    def __init__(self, layout: Layout) -> None: ...

    def __call__(self, query: Tensor, keys: Tensor, values: Tensor, weighing: Weighing) -> Tensor:
        """From (key heads, tokens, group, size) and the layer's store, to (tokens, key heads, group, size)."""


def partial_attention(
    query: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None, weighing: Weighing
) -> tuple[Tensor, Tensor]:
    """Attention over some of the keys, and the log of its softmax's denominator, by which parts are joined."""
    logits = ((query * weighing.scale) @ keys.transpose(-1, -2)).float()
    if weighing.cap:
        logits = (logits / weighing.cap).tanh_() * weighing.cap
    if mask is not None:
        logits += mask
    return logits.softmax(dim=-1).to(values.dtype) @ values, logits.logsumexp(dim=-1)


def part_weights(logs: Tensor, rows: Tensor, query: Tensor, weighing: Weighing) -> Tensor:
    """Each part's share of its query's attention. Entry n of `logs` belongs to the query `rows[n]` of each head."""
    heads, tokens, group, _ = query.shape
    sinks = logs.new_full((heads, 1, group), -torch.inf) if weighing.sinks is None else weighing.sinks.float()
    sinks = sinks.repeat(1, tokens, 1).view(heads, -1)
    index = rows.expand(heads, -1)
    largest = sinks.scatter_reduce(1, index, logs, "amax")
    weights = (logs - largest.gather(1, index)).exp_()
    return weights.div_((sinks - largest).exp_().scatter_add_(1, index, weights).gather(1, index))
