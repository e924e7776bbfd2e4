"""Tree attention on a GPU."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from legal_assets.models.hf.layout import Keys, Layout, Weighing, part_weights, partial_attention
from legal_assets.models.hf.schedule import Piece
from legal_assets.models.prefix_tree import Branch

# Prompt tokens attend in blocks of so many queries, which skips most of the keys that lie in their future.
_BLOCK = 256
_LEAST_WIDTH = 64

# Neighbouring tokens of a pass that attend together: pieces, each with its places.
_Row = list[tuple[Piece, range]]


class Batch(NamedTuple):
    """One call of attention: rows of queries, each with its own keys."""

    places: Tensor
    slots: Tensor
    mask: Tensor
    # The queries that are no padding, among all the rows' queries.
    real: Tensor
    of_prompts: bool


def _steady(size: int) -> int:
    """The next of 1, 2, 3, 4, 6, 8, 12, ... A GPU's library plans again for each new shape."""
    step = 1 << max(0, size.bit_length() - 2)
    return -(-size // step) * step


class Gathered:
    """For a GPU, where launches are the bottleneck: keys are gathered, and a layer makes at most three masked calls.

    One reads the keys that several replies share, once. One reads each reply's own keys, and one serves the prompts.
    """

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        placed = list(layout.placed())
        replies = [each for each in placed if each[0].start >= each[0].branch.end]
        readers = Counter(branch for piece, _ in replies for branch in piece.branch.lineage())
        self.batches: list[Batch] = []
        if replies:
            own = [
                {branch: keys for branch, keys in self._seen_by([each]).items() if readers[branch] == 1}
                for each in replies
            ]
            self._add([[each] for each in replies], own)
            if shared := {branch: keys for branch, keys in self._seen_by(replies).items() if readers[branch] > 1}:
                self._add([replies], [shared])
        tokens = [(piece, place) for piece, places in placed[len(replies) :] for place in places]
        if blocks := [self._by_piece(tokens[at : at + _BLOCK]) for at in range(0, len(tokens), _BLOCK)]:
            self._add(blocks, list(map(self._seen_by, blocks)), of_prompts=True)
        places = torch.cat([batch.places.flatten()[batch.real] for batch in self.batches])
        self._rows = (places[:, None] * layout.group + torch.arange(layout.group, device=layout.device)).flatten()

    @staticmethod
    def _by_piece(tokens: list[tuple[Piece, int]]) -> _Row:
        runs = (list(run) for _, run in groupby(tokens, key=lambda token: token[0].branch))
        return [(run[0][0], range(run[0][1], run[-1][1] + 1)) for run in runs]

    def _seen_by(self, row: _Row) -> dict[Branch, Keys]:
        seen: dict[Branch, Keys] = {}
        for piece, places in row:
            own, *ancestors, _root = piece.branch.lineage()
            seen |= {ancestor: self._layout.keys(ancestor, ancestor.end) for ancestor in ancestors}
            seen[own] = self._layout.keys(own, int(self._layout.positions[places[-1]]) + 1)
        return seen

    def _add(self, rows: list[_Row], seen: list[dict[Branch, Keys]], of_prompts: bool = False) -> None:
        layout, count = self._layout, _steady(len(rows))
        height = _steady(max(row[-1][1].stop - row[0][1].start for row in rows))
        width = _steady(max(_LEAST_WIDTH, *(sum(keys.length for keys in each.values()) for each in seen)))
        places = torch.zeros(count, height, dtype=torch.long)
        real = torch.zeros(count, height, dtype=torch.bool)
        # Padding points at a slot that was written, since an unwritten one may hold NaN, which no mask removes.
        slots = torch.full((count, width), layout.slots.first(layout.pieces[0].branch))
        positions = torch.zeros(count, width, dtype=torch.long)
        on_path = torch.zeros(count, height, width, dtype=torch.bool)
        for number, (row, branches) in enumerate(zip(rows, seen, strict=True)):
            first, end = row[0][1].start, row[-1][1].stop
            places[number, : end - first], real[number, : end - first] = torch.arange(first, end), True
            columns, column = {}, 0
            for branch, keys in branches.items():
                columns[branch] = slice(column, column := column + keys.length)
                slots[number, columns[branch]] = torch.arange(keys.slot, keys.slot + keys.length)
                positions[number, columns[branch]] = torch.arange(keys.position, keys.position + keys.length)
            for piece, queries in row:
                for branch in columns.keys() & piece.branch.lineage():
                    on_path[number, queries.start - first : queries.stop - first, columns[branch]] = True
        device = layout.device
        visible = on_path.to(device) & layout.visible(layout.positions[places].to(device), positions.to(device))
        mask, kept = layout.mask(visible)[:, None], real.flatten().nonzero()[:, 0]
        self.batches.append(Batch(places.to(device), slots.to(device), mask, kept.to(device), of_prompts))

    def __call__(self, query: Tensor, keys: Tensor, values: Tensor, weighing: Weighing) -> Tensor:
        outputs, logs = [], []
        for places, slots, mask, real, of_prompts in self.batches:
            operands = query[:, places].flatten(2, 3), keys[0][:, slots], values[0][:, slots]
            queries, seen_keys, seen_values = (each.transpose(0, 1) for each in operands)
            if of_prompts and not weighing.cap and weighing.sinks is None:
                # These queries have no other part, so the fused call serves, and any denominator will do.
                output = scaled_dot_product_attention(queries, seen_keys, seen_values, mask, scale=weighing.scale)
                log = output.new_zeros(output.shape[:-1], dtype=torch.float32)
            else:
                output, log = partial_attention(queries, seen_keys, seen_values, mask, weighing)
            outputs.append(_without_padding(output, places, real))
            logs.append(_without_padding(log, places, real))
        weights = part_weights(torch.cat(logs, dim=1), self._rows, query, weighing)
        heads, tokens, group, _ = query.shape
        joined = weights.new_zeros(heads, tokens * group, values.shape[-1])
        joined.index_add_(1, self._rows, torch.cat(outputs, dim=1) * weights[..., None])
        return joined.view(heads, tokens, group, -1).transpose(0, 1).to(query.dtype)


def _without_padding(result: Tensor, places: Tensor, real: Tensor) -> Tensor:
    """From (rows, heads, queries of a row, ...) to (heads, real queries, ...)."""
    by_token: Tensor = result.transpose(0, 1).unflatten(2, (places.shape[1], -1)).flatten(1, 2)
    return by_token[:, real].flatten(1, 2)
