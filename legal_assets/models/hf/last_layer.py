"""No later layer reads the last one's output, so its feed-forward part is needed only where logits are made."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from torch import Tensor, nn


def last_feed_forward(model: Any) -> nn.Module | None:
    """None unless it is the common dense kind, which takes each token by itself."""
    layers = getattr(model.get_decoder(), "layers", None)
    part = getattr(layers[-1], "mlp", None) if layers else None
    return part if hasattr(part, "down_proj") else None


@contextmanager
def only_at(places: Sequence[int], tokens: int, part: nn.Module | None) -> Iterator[None]:
    """Within this block, the part gives zeros for all other places of the pass."""
    if part is None or len(places) == tokens:
        yield
        return
    # Some kinds of linear layer refuse an empty input.
    kept = list(places) or [0]

    def select(_part: nn.Module, inputs: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
        return inputs[0][:, kept], *inputs[1:]

    def spread(_part: nn.Module, _inputs: tuple[Tensor, ...], output: Tensor) -> Tensor:
        whole = output.new_zeros(1, tokens, output.shape[-1])
        whole[:, kept] = output
        return whole

    with part.register_forward_pre_hook(select), part.register_forward_hook(spread):
        yield
