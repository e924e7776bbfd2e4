"""What benchmarks add to the models, in their `tasks/NAME/backends.py`."""

import importlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from legal_assets.core.records import Form


@dataclass(frozen=True)
class Additions:
    """Each class is named as `MODULE:CLASS`, so that it is imported only when it is used."""

    # By the prefix of a model's name.
    backends: Mapping[str, str] = field(default_factory=dict)
    # Each a `Layout` that `predictions:` can read.
    layouts: Sequence[str] = ()
    # For a form whose answers are no text, the `ResultReader` of what a user's system gives.
    readers: Mapping[Form, str] = field(default_factory=dict)


@cache
def additions() -> list[Additions]:
    files = sorted(Path(__file__).parent.parent.glob("tasks/*/backends.py"))
    return [importlib.import_module(f"legal_assets.tasks.{file.parent.name}.backends").ADDITIONS for file in files]
