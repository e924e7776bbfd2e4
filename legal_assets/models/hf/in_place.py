"""Tree attention on a CPU."""

from collections.abc import Iterator

import torch
from torch import Tensor

from legal_assets.models.hf.layout import Keys, Layout, Weighing, part_weights, partial_attention
from legal_assets.models.prefix_tree import Branch

# Long pieces attend in blocks of queries, which skips most of the keys that lie in their future.
_BLOCK = 128


class InPlace:
    """For a CPU, where memory is the bottleneck: each branch is read where it lies, once for all its descendants."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._parts: list[tuple[slice, slice, Tensor | None]] = []
        positions = layout.positions.tolist()
        for queries, keys in self._merged(
            sorted(self._spans(), key=lambda span: (span[0].start, span[0].stop, span[1]))
        ):
            earliest, latest = (
                min(positions[queries.start : queries.stop]),
                max(positions[queries.start : queries.stop]),
            )
            first = max(keys.position, layout.reach.first(earliest))
            end = keys.position + keys.length
            if first >= end:
                continue
            mask = None
            if end - 1 > earliest or layout.reach.first(latest) > first:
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
    def _merged(spans: list[tuple[range, Keys]]) -> list[tuple[range, Keys]]:
        """Neighbouring keys that the same queries see take one call."""
        merged: list[tuple[range, Keys]] = []
        for queries, keys in spans:
            if merged and merged[-1][0] == queries:
                last = merged[-1][1]
                if (last.slot + last.length, last.position + last.length) == (keys.slot, keys.position):
                    merged[-1] = queries, last._replace(length=last.length + keys.length)
                    continue
            merged.append((queries, keys))
        return merged

    def __call__(self, query: Tensor, keys: Tensor, values: Tensor, weighing: Weighing) -> Tensor:
        attend = partial_attention if weighing.cap or keys.shape[-1] != values.shape[-1] else _flash_attention
        flat = query.flatten(1, 2)[None]
        parts = [
            attend(flat[:, :, rows], keys[:, :, slots], values[:, :, slots], mask, weighing)
            for rows, slots, mask in self._parts
        ]
        outputs, logs = zip(*parts, strict=True)
        weights = part_weights(torch.cat(logs, dim=2)[0], self._rows, query, weighing)[None, :, :, None]
        joined: Tensor = weights.new_zeros(*flat.shape[:3], values.shape[-1])
        shares = weights.split([output.shape[2] for output in outputs], dim=2)
        for (rows, _, _), output, share in zip(self._parts, outputs, shares, strict=True):
            joined[:, :, rows].addcmul_(output, share)
        return joined.view(*query.shape[:3], -1).transpose(0, 1).to(query.dtype)


def _flash_attention(
    query: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None, weighing: Weighing
) -> tuple[Tensor, Tensor]:
    # The public function hides the log of each softmax's denominator.
    return torch._scaled_dot_product_flash_attention_for_cpu(query, keys, values, attn_mask=mask, scale=weighing.scale)
