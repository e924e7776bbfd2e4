"""This machine's accelerators, found without importing torch, and leases on them."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from filelock import BaseFileLock, FileLock, Timeout

from legal_assets.core.errors import ConfigError

LOCKS_VARIABLE = "LEGAL_ASSETS_GPU_LOCKS"
_QUERY = ("--query-gpu=uuid,memory.total,compute_cap,name", "--format=csv,noheader,nounits")
_SECONDS_BETWEEN_TRIES = 0.5


@dataclass(frozen=True, slots=True)
class Device:
    kind: Literal["cuda", "mps"]
    # Its number among the devices that this process sees, which is the number that torch gives it.
    index: int
    # The same in every process, whatever CUDA_VISIBLE_DEVICES says, so it names the lock.
    uuid: str
    name: str = ""
    # 0 where it is not known.
    memory_bytes: int = 0
    bfloat16: bool = False

    @property
    def torch_name(self) -> str:
        return f"cuda:{self.index}" if self.kind == "cuda" else "mps"


def find_devices() -> tuple[Device, ...]:
    if sys.platform == "darwin" and platform.machine() == "arm64":
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        return (Device("mps", 0, "mps", "Apple GPU", memory),)
    installed = _nvidia_devices()
    if installed:
        # CUDA would otherwise number the fastest card first, and a lease could name another card than torch uses.
        os.environ["CUDA_DEVICE_ORDER"] = "PCI_BUS_ID"
    return visible_devices(installed, os.environ.get("CUDA_VISIBLE_DEVICES"))


def _nvidia_devices() -> list[Device]:
    program = shutil.which("nvidia-smi")
    if program is None:
        return []
    try:
        listing = subprocess.run([program, *_QUERY], capture_output=True, text=True, timeout=60, check=True).stdout
    except (OSError, subprocess.SubprocessError):  # The tool is installed, but no driver answers.
        return []
    devices: list[Device] = []
    for line in listing.splitlines():
        if line.startswith("GPU-"):
            uuid, mebibytes, capability, name = (cell.strip() for cell in line.split(",", 3))
            devices.append(
                Device("cuda", len(devices), uuid, name, _whole(mebibytes) << 20, bfloat16=_whole(capability) >= 8)
            )
    return devices


def _whole(cell: str) -> int:
    """The tool prints `[N/A]` for what it does not know."""
    digits = cell.partition(".")[0]
    return int(digits) if digits.isdecimal() else 0


def visible_devices(installed: Sequence[Device], setting: str | None) -> tuple[Device, ...]:
    """CUDA's reading of CUDA_VISIBLE_DEVICES: numbers or starts of UUIDs, up to the first that names no device."""
    if setting is None or not installed:
        return tuple(installed)
    visible: list[Device] = []
    for entry in (each.strip() for each in setting.split(",")):
        if entry.startswith("MIG-"):
            # A slice of a card. Only cards with bfloat16 can be sliced.
            matches = [Device("cuda", 0, entry, "MIG slice", bfloat16=True)]
        elif entry.startswith("GPU-"):
            matches = [device for device in installed if device.uuid.startswith(entry)]
        else:
            matches = [device for device in installed if str(device.index) == entry]
        if len(matches) != 1:
            break
        if any(device.uuid == matches[0].uuid for device in visible):
            return ()  # CUDA refuses a list with a repeat.
        visible.append(replace(matches[0], index=len(visible)))
    return tuple(visible)


def _machine_lock_folder() -> Path:
    # Neither the home nor TMPDIR: two runs that differ in those still share the cards.
    temporary = "/tmp" if os.name == "posix" else tempfile.gettempdir()
    return Path(os.environ.get(LOCKS_VARIABLE) or Path(temporary) / "legal-assets-gpus")


class Gpus:
    """Leases devices with OS locks, which end with their process however that dies."""

    def __init__(self, devices: Sequence[Device] | None = None, lock_folder: Path | None = None) -> None:
        self._given = devices
        self._lock_folder = lock_folder or _machine_lock_folder()

    @cached_property
    def devices(self) -> tuple[Device, ...]:
        return find_devices() if self._given is None else tuple(self._given)

    @contextmanager
    def lease(
        self, model: str, *, memory_bytes: int = 0, count: int | None = None, among: Sequence[Device] | None = None
    ) -> Iterator[tuple[Device, ...]]:
        """Wait for `count` devices, or else the fewest that hold `memory_bytes` (all, if even those do not).

        On a machine with no accelerator the lease is empty.
        """
        candidates = self.devices if among is None else among
        if count and candidates and count > len(candidates):
            raise ConfigError(f"The model {model} asks for {count} GPUs, but {len(candidates)} are visible.")
        announced = False
        while True:
            # All or nothing: two runs that each kept half would wait for each other for ever.
            with ExitStack() as held:
                leased = self._take(candidates, held, memory_bytes, count)
                if leased is not None:
                    yield tuple(sorted(leased, key=lambda device: device.index))
                    return
            if not announced:
                print(f"{model} waits for a GPU that another run holds.", file=sys.stderr)
                announced = True
            time.sleep(_SECONDS_BETWEEN_TRIES)

    def _take(
        self, candidates: Sequence[Device], held: ExitStack, memory_bytes: int, count: int | None
    ) -> list[Device] | None:
        locks = {device: self._lock(device) for device in candidates}
        taken: list[Device] = []
        # Two models of one process may share a device, since waiting would never end, but a free one comes first.
        for device in sorted(locks, key=lambda each: (locks[each].is_locked, -each.memory_bytes)):
            try:
                held.enter_context(locks[device].acquire(blocking=False))
            except Timeout:
                continue
            taken.append(device)
            if len(taken) == count or (not count and sum(each.memory_bytes for each in taken) >= memory_bytes):
                return taken
        return taken if len(taken) == len(locks) else None

    def _lock(self, device: Device) -> BaseFileLock:
        with suppress(FileExistsError):
            self._lock_folder.mkdir(parents=True)
            self._lock_folder.chmod(0o777)  # All users' runs keep their locks here.
        path = self._lock_folder / f"{device.uuid.replace('/', '-')}.lock"
        return FileLock(path, mode=0o666, thread_local=False, is_singleton=True)
