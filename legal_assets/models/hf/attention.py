"""Attention over the prefix tree: each token sees its own branch up to itself, and that branch's ancestors.

A pass is one row of tokens from many branches, with no padding. Two kernels compute the same thing. Both lay the
query heads that share a key head side by side as extra queries, so that keys are read once and never repeated.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

from legal_assets.models.hf.schedule import Piece
from legal_assets.models.hf.slots import Slots
from legal_assets.models.prefix_tree import Branch

NAME = "prefix_tree"
# Long pieces attend in blocks of queries, which skips most of the keys that lie in their future.
_BLOCK = 128


class Keys(NamedTuple):
    """Consecutive slots that hold consecutive positions."""

    slot: int
    position: int
    length: int


@dataclass(frozen=True)
class Layout:
    """What every layer of one pass shares."""

    pieces: Sequence[Piece]
    slots: Slots
    positions: Tensor
    # Query heads for each key head.
    group: int
    window: int | None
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
        distance = queries[..., :, None] - keys[..., None, :]
        return (distance >= 0) & (distance < self.window) if self.window else distance >= 0

    def mask(self, visible: Tensor) -> Tensor:
        # Finite, so that a query which sees none of some keys gives them no weight instead of giving NaN.
        mask = torch.zeros_like(visible, dtype=self.dtype).masked_fill_(~visible, torch.finfo(self.dtype).min / 2)
        return mask.repeat_interleave(self.group, dim=-2)


class Kernel(Protocol):
    def __init__(self, layout: Layout) -> None: ...

    def __call__(self, query: Tensor, keys: Tensor, values: Tensor, scale: float | None) -> Tensor:
        """From (key heads, tokens, group, size) and the layer's store, to (tokens, key heads, group, size)."""


class InPlace:
    """For a CPU, where memory is the bottleneck: each branch is read where it lies, once for all its descendants."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._parts: list[tuple[slice, slice, Tensor | None]] = []
        positions = layout.positions.tolist()
        for queries, keys in self._joined(
            sorted(self._spans(), key=lambda span: (span[0].start, span[0].stop, span[1]))
        ):
            earliest, latest = (
                min(positions[queries.start : queries.stop]),
                max(positions[queries.start : queries.stop]),
            )
            first = max(keys.position, earliest - layout.window + 1) if layout.window else keys.position
            end = keys.position + keys.length
            if first >= end:
                continue
            mask = None
            if end - 1 > earliest or (layout.window and latest - first >= layout.window):
                mask = layout.mask(
                    layout.visible(layout.positions[queries.start : queries.stop], torch.arange(first, end))
                )
            rows = slice(queries.start * layout.group, queries.stop * layout.group)
            self._parts.append((rows, slice(keys.slot + first - keys.position, keys.slot + keys.length), mask))
        self._rows = torch.cat([torch.arange(rows.start, rows.stop) for rows, _, _ in self._parts])

    def _spans(self) -> Iterator[tuple[range, Keys]]:
        descendants: dict[Branch, range] = {}
        for piece, places in self._layout.placed():
            own, *ancestors, _root = piece.branch.lineage()
            for ancestor in ancestors:
                descendants[ancestor] = range(descendants.get(ancestor, places).start, places.stop)
            if len(places) <= _BLOCK:
                yield places, self._layout.keys(own, piece.end)
                continue
            before = self._layout.keys(own, piece.start)
            yield places, before
            for at in range(0, len(places), _BLOCK):
                block = places[at : at + _BLOCK]
                yield block, Keys(before.slot + before.length, piece.start, at + len(block))
        for ancestor, places in descendants.items():
            yield places, self._layout.keys(ancestor, ancestor.end)

    @staticmethod
    def _joined(spans: list[tuple[range, Keys]]) -> list[tuple[range, Keys]]:
        """Neighbouring keys that the same queries see take one call."""
        joined: list[tuple[range, Keys]] = []
        for queries, keys in spans:
            if joined and joined[-1][0] == queries:
                last = joined[-1][1]
                if (last.slot + last.length, last.position + last.length) == (keys.slot, keys.position):
                    joined[-1] = queries, last._replace(length=last.length + keys.length)
                    continue
            joined.append((queries, keys))
        return joined

    def __call__(self, query: Tensor, keys: Tensor, values: Tensor, scale: float | None) -> Tensor:
        heads, tokens, group, size = query.shape
        query = query.reshape(1, heads, tokens * group, size)
        # The public function hides the log of each softmax's denominator, which is needed to join the parts.
        flash = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu.default
        parts = [
            flash(query[:, :, rows], keys[:, :, slots], values[:, :, slots], attn_mask=mask, scale=scale)
            for rows, slots, mask in self._parts
        ]
        logs = torch.cat([log for _, log in parts], dim=2)[0]
        index = self._rows.expand(heads, -1)
        largest = logs.new_full((heads, tokens * group), -torch.inf).scatter_reduce_(1, index, logs, "amax")
        weights = (logs - largest.gather(1, index)).exp_()
        weights /= torch.zeros_like(largest).scatter_add_(1, index, weights).gather(1, index)
        shares = weights[None, :, :, None].split([log.shape[2] for _, log in parts], dim=2)
        output = logs.new_zeros(1, heads, tokens * group, values.shape[-1])
        for (rows, _, _), (part, _), share in zip(self._parts, parts, shares, strict=True):
            output[:, :, rows].addcmul_(part, share)
        return output.view(heads, tokens, group, -1).transpose(0, 1).to(query.dtype)


class Gathered:
    """For a GPU, where launches are the bottleneck: keys are gathered, and a layer makes at most two masked calls."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        placed = list(layout.placed())
        # Each growing reply has much to see and little in common with the next, so it is a row of its own.
        replies = [[each] for each in placed if each[0].start >= each[0].branch.end]
        tokens = [(piece, place) for piece, places in placed[len(replies) :] for place in places]
        blocks = [self._by_piece(tokens[at : at + 2 * _BLOCK]) for at in range(0, len(tokens), 2 * _BLOCK)]
        self._batches = [self._batch(rows) for rows in (replies, blocks) if rows]

    @staticmethod
    def _by_piece(tokens: list[tuple[Piece, int]]) -> list[tuple[Piece, range]]:
        runs = (list(run) for _, run in groupby(tokens, key=lambda token: token[0].branch))
        return [(run[0][0], range(run[0][1], run[-1][1] + 1)) for run in runs]

    def _batch(self, rows: list[list[tuple[Piece, range]]]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        layout = self._layout
        seen = [self._seen_by(row) for row in rows]
        height = max(row[-1][1].stop - row[0][1].start for row in rows)
        width = max(sum(keys.length for keys in each.values()) for each in seen)
        firsts = torch.tensor([row[0][1].start for row in rows])
        lasts = torch.tensor([row[-1][1].stop - 1 for row in rows])
        places = firsts[:, None] + torch.arange(height)
        real = (places <= lasts[:, None]).flatten().nonzero()[:, 0]
        places = places.minimum(lasts[:, None])
        # Padding points at a slot that was written, since an unwritten one may hold NaN, which no mask removes.
        slots = torch.full((len(rows), width), layout.slots.first(layout.pieces[0].branch))
        positions = torch.zeros(len(rows), width, dtype=torch.long)
        on_path = torch.zeros(len(rows), height, width, dtype=torch.bool)
        for number, (row, branches) in enumerate(zip(rows, seen, strict=True)):
            columns, column = {}, 0
            for branch, keys in branches.items():
                columns[branch] = slice(column, column := column + keys.length)
                slots[number, columns[branch]] = torch.arange(keys.slot, keys.slot + keys.length)
                positions[number, columns[branch]] = torch.arange(keys.position, keys.position + keys.length)
            for piece, queries in row:
                own = slice(queries.start - row[0][1].start, queries.stop - row[0][1].start)
                for branch in piece.branch.lineage():
                    if branch.parent:
                        on_path[number, own, columns[branch]] = True
        device = layout.device
        visible = on_path.to(device) & layout.visible(layout.positions[places].to(device), positions.to(device))
        return places.to(device), slots.to(device), layout.mask(visible)[:, None], real.to(device)

    def _seen_by(self, row: list[tuple[Piece, range]]) -> dict[Branch, Keys]:
        seen: dict[Branch, Keys] = {}
        for piece, places in row:
            own, *ancestors, _root = piece.branch.lineage()
            seen |= {ancestor: self._layout.keys(ancestor, ancestor.end) for ancestor in ancestors}
            seen[own] = self._layout.keys(own, int(self._layout.positions[places[-1]]) + 1)
        return seen

    def __call__(self, query: Tensor, keys: Tensor, values: Tensor, scale: float | None) -> Tensor:
        outputs = []
        for places, slots, mask, real in self._batches:
            output = scaled_dot_product_attention(
                query[:, places].flatten(2, 3).transpose(0, 1),
                keys[0][:, slots].transpose(0, 1),
                values[0][:, slots].transpose(0, 1),
                attn_mask=mask,
                scale=scale,
            )
            outputs.append(output.unflatten(2, (places.shape[1], -1)).transpose(1, 2).flatten(0, 1)[real])
        return torch.cat(outputs)


class TreePass:
    """Handed to the model as a keyword, which Transformers passes on to the attention function of every layer."""

    def __init__(self, pieces: Sequence[Piece], slots: Slots, kernel: type[Kernel]) -> None:
        self._pieces, self._slots, self._kernel = pieces, slots, kernel
        self.positions = torch.tensor([position for piece in pieces for position in range(piece.start, piece.end)])
        shifts = [slots.first(piece.branch) - piece.branch.start for piece in pieces for _ in piece.tokens]
        self._new_slots = self.positions + torch.tensor(shifts)
        self._prepared: dict[object, tuple[Tensor, Kernel]] = {}

    def attend(
        self, layer: int, query: Tensor, key: Tensor, value: Tensor, scale: float | None, window: int | None
    ) -> Tensor:
        group = query.shape[1] // key.shape[1]
        kind = group, window, query.dtype, query.device
        if kind not in self._prepared:
            layout = Layout(self._pieces, self._slots, self.positions, *kind)
            self._prepared[kind] = self._new_slots.to(query.device), self._kernel(layout)
        new_slots, kernel = self._prepared[kind]
        keys, values = self._slots.store(layer, new_slots, key, value)
        output = kernel(query[0].unflatten(0, (-1, group)).transpose(1, 2), keys, values, scale)
        return output.reshape(1, query.shape[2], query.shape[1], -1)


def _attend(
    module: Any, query: Tensor, key: Tensor, value: Tensor, _mask: None, *, tree_pass: TreePass, **options: Any
) -> tuple[Tensor, None]:
    scale, window = options.get("scaling"), options.get("sliding_window")
    return tree_pass.attend(module.layer_idx, query, key, value, scale, window), None


AttentionInterface.register(NAME, _attend)
