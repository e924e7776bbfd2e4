"""Extras that are too large to install in a test. They need a package index, so `make wheel` runs these."""

import subprocess
import sys

import pytest

from tests.support import ROOT


@pytest.mark.parametrize("python", ["3.11", "3.12"])
def test_the_vllm_extra_resolves(python):
    """uv reads only the metadata of each wheel, where pip's dry run can download gigabytes."""
    target = ["--python-version", python, "--python-platform", "x86_64-manylinux_2_35", "--python", sys.executable]
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--extra", "vllm", *target]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "\nvllm==" in done.stdout
