"""Export formats: each module `<format>_format.py` here, and those that benchmarks add."""

import importlib
import pkgutil
from functools import partial
from pathlib import Path

from legal_assets.analysis.results import on_older_items
from legal_assets.core.errors import unknown_name
from legal_assets.store.partitions import Selection
from legal_assets.store.rehearsal import Rehearsal
from legal_assets.store.store import Store
from legal_assets.tasks.hooks import Exporter
from legal_assets.tasks.registry import benchmarks

_SUFFIX = "_format"


def exporter(name: str, *, history: bool = False) -> Exporter:
    """Without `history`, it writes only current results."""
    modules = (module.name for module in pkgutil.iter_modules(__path__))
    formats = [module.removesuffix(_SUFFIX) for module in modules if module.endswith(_SUFFIX)]
    if name in formats:
        return partial(importlib.import_module(f"{__name__}.{name}{_SUFFIX}").export, history=history)
    of_benchmarks = {name: write for each in benchmarks().values() for name, write in each.exporters().items()}
    if name not in of_benchmarks:
        raise unknown_name("format", name, [*formats, *of_benchmarks])
    return of_benchmarks[name] if history else partial(_without_older_results, of_benchmarks[name])


def _without_older_results(write: Exporter, store: Store, selection: Selection, output: Path | None) -> Path:
    current = Rehearsal(store.home)
    current.retire(on_older_items(store))
    return write(current, selection, output)
