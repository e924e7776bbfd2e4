"""Export formats. Each is the module `<format>_format.py`, whose `export` returns the path that it wrote."""

import importlib
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from legal_assets.core.errors import unknown_name
from legal_assets.store.partitions import Key
from legal_assets.store.store import Store

_SUFFIX = "_format"


@dataclass(frozen=True)
class Selection:
    models: Sequence[str] = ()
    tasks: Sequence[str] = ()
    split: str | None = None

    def includes(self, key: Key) -> bool:
        return (
            (not self.models or not key.model or key.model in self.models)
            and (not self.tasks or any(fnmatchcase(key.task, glob) for glob in self.tasks))
            and self.split in (None, key.split)
        )


Exporter = Callable[[Store, Selection, Path | None], Path]


def exporter(name: str) -> Exporter:
    modules = (module.name for module in pkgutil.iter_modules(__path__))
    formats = [module.removesuffix(_SUFFIX) for module in modules if module.endswith(_SUFFIX)]
    if name not in formats:
        raise unknown_name("format", name, formats)
    write: Exporter = importlib.import_module(f"{__name__}.{name}{_SUFFIX}").export
    return write
