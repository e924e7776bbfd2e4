"""8-bit matrix multiplication on a CPU, with no calibration data."""

import math
from typing import Any

import torch
from scipy.linalg import hadamard
from torch import Tensor, nn

from legal_assets.models.hf.linear import replace_linear_layers

# Without VNNI, a CPU adds pairs of products in 16 bits, which 7-bit weights cannot overflow.
_LARGEST_WEIGHT = 63
_ZERO_POINT = 128
_ROTATION_SIZE = 64


class Int8Linear(nn.Module):
    """Each token and each output has a scale of its own, so a result does not depend on the rest of the batch.

    A few huge activations would leave the others no bits. Inputs and weights are therefore turned by the same
    Hadamard rotation, which spreads the outliers and leaves the product as it is.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        size = math.gcd(linear.in_features, _ROTATION_SIZE)
        self._rotation = torch.tensor(hadamard(size), dtype=torch.float32) / math.sqrt(size)
        weight, scales = self._scaled(linear.weight.detach(), _LARGEST_WEIGHT)
        self.weight = torch.ops.onednn.qlinear_prepack(weight.round_().to(torch.int8), None)
        self._scales = scales.flatten()
        self._zeros = torch.zeros(linear.out_features, dtype=torch.long)
        self.bias = linear.bias

    def _scaled(self, rows: Tensor, largest: int) -> tuple[Tensor, Tensor]:
        turned = (rows.reshape(-1, len(self._rotation)) @ self._rotation).view(rows.shape)
        peaks = torch.maximum(turned.amax(-1, keepdim=True), -turned.amin(-1, keepdim=True))
        scales = peaks.clamp_(min=1e-20) / largest
        return turned.mul_(1 / scales), scales

    def forward(self, inputs: Tensor) -> Tensor:
        rows, scales = self._scaled(inputs.reshape(-1, inputs.shape[-1]), _ZERO_POINT - 1)
        # Conversion cuts off the fraction, so adding a half rounds.
        quantized = rows.add_(_ZERO_POINT + 0.5).to(torch.int32).to(torch.uint8)
        operands = quantized, 1.0, _ZERO_POINT, self.weight, self._scales, self._zeros
        product: Tensor = torch.ops.onednn.qlinear_pointwise(*operands, None, 1.0, 0, torch.float32, "none", [], "")
        product.mul_(scales)
        if self.bias is not None:
            product.add_(self.bias)
        return product.view(*inputs.shape[:-1], product.shape[-1])


def quantize(model: Any) -> None:
    """Replace the linear layers but the last, whose rounding would go straight into the answer."""
    replace_linear_layers(model, Int8Linear, but=model.get_output_embeddings())
