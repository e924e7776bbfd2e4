"""How much memory is free, and what running out of it looks like."""

import gc
from collections.abc import Collection
from pathlib import Path

import psutil
import torch

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
_LARGEST_REUSED_BLOCK = 31 << 20


def free_bytes(devices: Collection[torch.device]) -> int:
    """Layers are spread evenly, so the fullest device decides."""
    return min(map(_free_on, devices)) * len(devices)


def _free_on(device: torch.device) -> int:
    if device.type == "cuda":
        unused = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        return torch.cuda.mem_get_info(device)[0] + unused
    free = int(psutil.virtual_memory().available)
    # A container is killed at its own limit, however much the machine has.
    if _CONTAINER_LIMIT.is_file() and (limit := _CONTAINER_LIMIT.read_text(encoding="ascii").strip()).isdecimal():
        return max(0, min(free, int(limit) - int(psutil.Process().memory_info().rss)))
    return free


def keep_heap_warm() -> None:
    """Once glibc has seen a block this large freed, it reuses activations' memory instead of faulting it in anew."""
    torch.empty(_LARGEST_REUSED_BLOCK, dtype=torch.uint8)


def is_out_of_memory(error: BaseException) -> bool:
    """Only CUDA has an error class for it. The CPU and MPS allocators say so in a RuntimeError."""
    signs = ("out of memory", "can't allocate memory", "not enough memory")
    return isinstance(error, MemoryError | torch.OutOfMemoryError) or any(sign in str(error) for sign in signs)


def give_back_memory() -> None:
    gc.collect()
    if torch.cuda.is_initialized():
        torch.cuda.empty_cache()
    elif torch.backends.mps.is_available():
        torch.mps.empty_cache()
