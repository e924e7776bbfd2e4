"""Which devices and dtype a model gets. The dtype is part of the cache key, so this works without torch."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from legal_assets.core.errors import ConfigError
from legal_assets.models.devices import Device
from legal_assets.models.hf.settings import Dtype, HuggingFaceSettings

# Beside its weights, a model needs room for keys, values and activations.
_WORKING_SHARE = 0.2
_WORKING_BYTES = 2 << 30
_GIB = 1 << 30


def usable_devices(present: Sequence[Device], wanted: str) -> tuple[Device, ...]:
    """The accelerators that the setting `device` allows. None means the CPU."""
    if wanted == "cpu":
        return ()
    cpu_build = version("torch").endswith("+cpu")
    allowed = tuple(device for device in present if wanted in ("auto", device.kind, device.torch_name))
    if wanted != "auto" and (cpu_build or not allowed):
        names = ", ".join(device.torch_name for device in present) or "none"
        cause = "the installed torch is a CPU build" if allowed else f"the visible accelerators are: {names}"
        raise ConfigError(f"The device {wanted} cannot be used: {cause}. Choose another, such as cpu.")
    return () if cpu_build else allowed


def fitting_dtype(settings: HuggingFaceSettings, devices: Sequence[Device]) -> Dtype:
    if settings.load_in_8bit:
        return "int8"
    return native_dtype(devices) if settings.dtype == "auto" else settings.dtype


def native_dtype(devices: Sequence[Device]) -> Dtype:
    if not devices:
        return "float32"
    # Every macOS that torch supports has bfloat16, whose range is that of float32.
    return "bfloat16" if all(device.bfloat16 or device.kind == "mps" for device in devices) else "float16"


def memory_wanted(weights: int) -> int:
    return int(weights * (1 + _WORKING_SHARE)) + _WORKING_BYTES


def weight_bytes(parameters: int, dtype: Dtype) -> int:
    return parameters * {"float32": 4, "int8": 1}.get(dtype, 2)


def spread_over(lease: Sequence[Device], weights: int) -> dict[str, Any]:
    """The arguments of `from_pretrained` that keep a model on its lease."""
    sizes_known = all(device.memory_bytes for device in lease)
    total = sum(device.memory_bytes for device in lease)
    if sizes_known and weights > total:
        raise ConfigError(
            f"The weights take {weights / _GIB:.0f} GiB, but the GPUs at hand hold {total / _GIB:.0f} GiB. "
            "Use more GPUs, the dtype int8, or the device cpu."
        )
    if len(lease) == 1 or not sizes_known:
        return {"device_map": {"": lease[0].torch_name}}
    return {"device_map": "balanced", "max_memory": {device.index: device.memory_bytes for device in lease}}
