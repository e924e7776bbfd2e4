"""Choosing next tokens from logits."""

import math
from collections.abc import Sequence

import numpy as np
import torch

from legal_assets.models.hf.jobs import OVERFLOW, Draw

_BLOCK = 256


def next_tokens(logits: torch.Tensor, steps: Sequence[tuple[Draw | None, int]]) -> list[int]:
    """A token for each row, given its reply's draw (None for the likeliest token) and its place in that reply."""
    best, tokens = logits.max(dim=-1)
    if drawn := {row: (draw, place) for row, (draw, place) in enumerate(steps) if draw}:
        tokens[list(drawn)] = _sampled(logits[list(drawn)], list(drawn.values()))
    return tokens.where(best.isfinite(), OVERFLOW).tolist()


def _sampled(logits: torch.Tensor, steps: Sequence[tuple[Draw, int]]) -> torch.Tensor:
    """The largest logit after Gumbel noise is an exact sample, and rounding almost never changes which that is.

    A block of the vocabulary is drawn first and then a token in it, which takes so few random numbers that they can
    come from the CPU and be the same on every device.
    """
    blocks = math.ceil(logits.shape[1] / _BLOCK)
    noise = torch.tensor(
        np.stack([draw.noise(place, blocks + _BLOCK) for draw, place in steps]), dtype=torch.float32
    ).to(logits.device)
    temperatures = torch.tensor([[draw.temperature] for draw, _ in steps], device=logits.device)
    scaled = (logits.float() - logits.amax(dim=-1, keepdim=True)) / temperatures.clamp(min=1e-20)
    by_block = torch.nn.functional.pad(scaled, (0, blocks * _BLOCK - logits.shape[1]), value=-torch.inf)
    by_block = by_block.view(len(steps), blocks, _BLOCK)
    block = (by_block.logsumexp(dim=-1) + noise[:, :blocks]).argmax(dim=-1)
    within = (by_block[range(len(steps)), block] + noise[:, blocks:]).argmax(dim=-1)
    return block * _BLOCK + within
