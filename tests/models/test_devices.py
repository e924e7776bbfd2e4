"""Finding and leasing GPUs, on simulated devices: a stand-in for nvidia-smi, and real processes and locks."""

import os
import subprocess
import sys

import pytest

from legal_assets.core.errors import ConfigError
from legal_assets.models.devices import LOCKS_VARIABLE, Gpus, find_devices
from tests.support import ROOT

GIB = 2**30
LISTING = """\
GPU-aaa1, 40960, 8.0, NVIDIA A100
GPU-bbb2, 40960, 8.0, NVIDIA A100
GPU-bbc3, 16384, 7.5, Tesla T4, invented
"""
HOLDER = """
import sys
from legal_assets.models.devices import Gpus
with Gpus().lease("other", count=int(sys.argv[1])) as devices:
    print(*(device.uuid for device in devices), "torch" in sys.modules, flush=True)
    sys.stdin.read()
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="simulates an NVIDIA machine")


@pytest.fixture(autouse=True)
def nvidia_smi(tmp_path, monkeypatch):
    program = tmp_path / "nvidia-smi"
    program.write_text(f"#!/bin/sh\nprintf '{LISTING}'\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setenv(LOCKS_VARIABLE, str(tmp_path / "locks"))
    monkeypatch.setenv("CUDA_DEVICE_ORDER", "FASTEST_FIRST")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    return program


@pytest.fixture
def other_run():
    started = []

    def start(count, **environment):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-c", HOLDER, str(count)]
        started.append(subprocess.Popen(command, cwd=ROOT, env=os.environ | environment, text=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def uuids(devices):
    return " ".join(device.uuid for device in devices)


@pytest.mark.parametrize(
    ("setting", "visible"),
    [
        ("2, 0", "GPU-bbc3 GPU-aaa1"),
        ("GPU-bbb,0", "GPU-bbb2 GPU-aaa1"),
        ("GPU-bb", ""),
        ("0,-1,1", "GPU-aaa1"),
        ("1,7", "GPU-bbb2"),
        ("0,0", ""),
        ("", ""),
        ("MIG-ccc4", "MIG-ccc4"),
    ],
)
def test_cuda_visible_devices_is_read_as_cuda_reads_it(monkeypatch, setting, visible):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", setting)
    devices = find_devices()
    assert uuids(devices) == visible
    assert [device.torch_name for device in devices] == [f"cuda:{index}" for index in range(len(devices))]


def test_memory_and_number_format_are_found():
    found = [(device.memory_bytes // GIB, device.bfloat16) for device in find_devices()]
    assert found == [(40, True), (40, True), (16, False)]
    assert os.environ["CUDA_DEVICE_ORDER"] == "PCI_BUS_ID"


def test_a_machine_whose_driver_is_missing_has_an_empty_lease(nvidia_smi):
    nvidia_smi.write_text("#!/bin/sh\nexit 9\n")
    with Gpus().lease("model", count=4) as devices:
        assert devices == ()


def test_an_apple_machine_has_one_device(monkeypatch):
    monkeypatch.setattr("sys.platform", "darwin")
    monkeypatch.setattr("platform.machine", lambda: "arm64")
    assert [device.torch_name for device in find_devices()] == ["mps"]


@pytest.mark.parametrize(("gibibytes", "count"), [(0, 1), (40, 1), (41, 2), (90, 3), (500, 3)])
def test_a_lease_takes_the_fewest_devices_that_hold_the_model(gibibytes, count):
    with Gpus().lease("model", memory_bytes=gibibytes * GIB) as devices:
        assert len(devices) == count


def test_asking_for_more_than_there_are_is_an_error():
    with pytest.raises(ConfigError, match="asks for 4 GPUs, but 3 are visible"), Gpus().lease("model", count=4):
        pass


def test_runs_that_number_the_cards_differently_still_share_none(other_run, tmp_path):
    other = other_run(1, CUDA_VISIBLE_DEVICES="1", TMPDIR=str(tmp_path), LEGAL_ASSETS_HOME=str(tmp_path / "other"))
    assert other.stdout.readline() == "GPU-bbb2 False\n"
    with Gpus().lease("model", count=2) as devices:
        assert uuids(devices) == "GPU-aaa1 GPU-bbc3"


def test_a_run_waits_until_a_killed_run_frees_its_devices(other_run):
    first = other_run(2)
    assert first.stdout.readline().startswith("GPU-aaa1 GPU-bbb2")
    second = other_run(2)
    assert "waits for a GPU" in second.stderr.readline()
    # While it waits it holds nothing, so a smaller run gets by.
    assert other_run(1).stdout.readline().startswith("GPU-bbc3")
    first.kill()
    assert second.stdout.readline().startswith("GPU-aaa1 GPU-bbb2")


def test_a_lease_ends_with_its_block(other_run):
    with Gpus().lease("model", count=3):
        other = other_run(3)
        assert "waits for a GPU" in other.stderr.readline()
    assert other.stdout.readline().startswith("GPU-aaa1 GPU-bbb2 GPU-bbc3")


def test_two_models_of_one_process_spread_out_and_never_wait_for_each_other():
    with Gpus().lease("one") as one, Gpus().lease("two") as two, Gpus().lease("all", count=3) as every:
        assert (uuids(one), uuids(two), len(every)) == ("GPU-aaa1", "GPU-bbb2", 3)
