"""Attention over the prefix tree: each token sees its own branch up to itself, and that branch's ancestors.

A pass is one row of tokens from many branches, with no padding. Two kernels compute the same thing. Both lay the
query heads that share a key head side by side as extra queries, so that keys are read once and never repeated.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import AttentionInterface

from legal_assets.models.hf.layout import Kernel, Layout, Reach, Weighing
from legal_assets.models.hf.schedule import Piece
from legal_assets.models.hf.slots import Slots

_NAME = "prefix_tree"


def take_over(model: Any) -> None:
    model.set_attn_implementation(_NAME)
    for module in model.modules():
        # Llama 4 scales queries by their place in the pass, which is not their position here. `_attend` does it.
        if getattr(module, "attn_temperature_tuning", False) and not module.use_rope:
            module.attn_temperature_tuning, module.scales_by_position = False, True


class TreePass:
    """Handed to the model as a keyword, which Transformers passes on to the attention function of every layer."""

    def __init__(self, pieces: Sequence[Piece], slots: Slots, kernel: type[Kernel]) -> None:
        self._pieces, self._slots, self._kernel = pieces, slots, kernel
        self.positions = torch.tensor([position for piece in pieces for position in range(piece.start, piece.end)])
        shifts = [slots.first(piece.branch) - piece.branch.start for piece in pieces for _ in piece.tokens]
        self._new_slots = self.positions + torch.tensor(shifts)
        self._prepared: dict[object, tuple[Tensor, Kernel]] = {}

    def attend(self, layer: int, query: Tensor, key: Tensor, value: Tensor, weighing: Weighing, reach: Reach) -> Tensor:
        group = query.shape[1] // key.shape[1]
        kind = group, reach, query.dtype, query.device
        if kind not in self._prepared:
            layout = Layout(self._pieces, self._slots, self.positions, *kind)
            self._prepared[kind] = self._new_slots.to(query.device), self._kernel(layout)
        new_slots, kernel = self._prepared[kind]
        keys, values = self._slots.store(layer, new_slots, key, value)
        output = kernel(query[0].unflatten(0, (-1, group)).transpose(1, 2), keys, values, weighing)
        return output.reshape(1, query.shape[2], query.shape[1], -1)


def _attend(
    module: Any, query: Tensor, key: Tensor, value: Tensor, _mask: None, *, tree_pass: TreePass, **options: Any
) -> tuple[Tensor, None]:
    if getattr(module, "scales_by_position", False):
        steps = (tree_pass.positions.to(query.device) + 1) // module.floor_scale
        query = (query * (steps.float().log1p() * module.attn_scale + 1)[:, None]).to(query.dtype)
    sinks, kinds = options.get("s_aux"), getattr(module.config, "layer_types", None)
    weighing = Weighing(
        options.get("scaling") or query.shape[-1] ** -0.5,
        options.get("softcap"),
        None if sinks is None else sinks.view(key.shape[1], 1, -1),
    )
    chunked = kinds and kinds[module.layer_idx] == "chunked_attention"
    reach = Reach(options.get("sliding_window"), module.config.attention_chunk_size if chunked else None)
    return tree_pass.attend(module.layer_idx, query, key, value, weighing, reach), None


AttentionInterface.register(_NAME, _attend)
