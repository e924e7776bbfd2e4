"""The store of keys and values: one slot for each token, and one run of slots for each branch in use."""

import torch

from legal_assets.models.prefix_tree import Branch


class Slots:
    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._runs: dict[Branch, range] = {}
        self._layers: dict[int, tuple[torch.Tensor, torch.Tensor]] = {}

    def __contains__(self, branch: Branch) -> bool:
        return branch in self._runs

    @property
    def bytes_held(self) -> int:
        return sum(stored.nbytes for pair in self._layers.values() for stored in pair)

    def first(self, branch: Branch) -> int:
        return self._runs[branch].start

    def claim(self, branch: Branch, length: int) -> bool:
        """Take the lowest gap that fits, so that memory which is never needed is never touched."""
        free = 0
        for run in sorted(self._runs.values(), key=lambda run: run.start):
            if run.start - free >= length:
                break
            free = max(free, run.stop)
        if free + length > self._capacity:
            return False
        self._runs[branch] = range(free, free + length)
        return True

    def release(self, branch: Branch) -> None:
        del self._runs[branch]

    @torch.inference_mode()
    def close_gaps(self) -> None:
        free = 0
        for branch, run in sorted(self._runs.items(), key=lambda each: each[1].start):
            for pair in self._layers.values():
                for stored in pair:
                    stored[:, :, free : free + len(run)] = stored[:, :, run.start : run.stop].clone()
            self._runs[branch] = range(free, free + len(run))
            free += len(run)

    def store(
        self, layer: int, slots: torch.Tensor, keys: torch.Tensor, values: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Write new keys and values, each (1, heads, tokens, size), and return all of the layer's."""
        if layer not in self._layers:
            self._layers[layer] = self._room_for(keys), self._room_for(values)
        all_keys, all_values = self._layers[layer]
        all_keys[:, :, slots] = keys
        all_values[:, :, slots] = values
        return all_keys, all_values

    def _room_for(self, states: torch.Tensor) -> torch.Tensor:
        return states.new_empty(1, states.shape[1], self._capacity, states.shape[3])
