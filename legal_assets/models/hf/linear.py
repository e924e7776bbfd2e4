"""Faster linear layers on a CPU, at the same precision."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

# The number of rows for which the layout of the weights is chosen. Any other number works too.
_USUAL_ROWS = 64


class PackedLinear(nn.Module):
    """Holds its weights in the order that the CPU multiplies them in. `nn.Linear` reorders them in every call."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), _USUAL_ROWS)
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        if not inputs.numel():
            return inputs.new_empty(*inputs.shape[:-1], self.weight.shape[0])
        product: Tensor = torch.ops.mkldnn._linear_pointwise.default(inputs, self.weight, self.bias, "none", [], "")
        return product


def pack_weights(model: Any) -> None:
    has_kernels = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    if has_kernels and model.device.type == "cpu" and model.dtype == torch.float32:
        replace_linear_layers(model, PackedLinear)


def replace_linear_layers(model: Any, make: Callable[[nn.Linear], nn.Module], but: nn.Module | None = None) -> None:
    for name in [name for name, module in model.named_modules() if type(module) is nn.Linear and module is not but]:
        if _may_replace(model, name):
            model.set_submodule(name, make(model.get_submodule(name)))


def _may_replace(model: Any, name: str) -> bool:
    """An adapter's own layers stay. So does the layer under it, unless it is plain LoRA, which reads no weights."""
    path, _, last = name.rpartition(".")
    parent = model.get_submodule(path)
    if last == "base_layer":
        return hasattr(parent, "lora_A") and not parent.lora_variant
    return not isinstance(parent, nn.ModuleDict)
