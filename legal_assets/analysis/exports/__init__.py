"""Export formats: each module `<format>_format.py` here, and those that benchmarks add."""

import importlib
import pkgutil

from legal_assets.core.errors import unknown_name
from legal_assets.tasks.hooks import Exporter
from legal_assets.tasks.registry import benchmarks

_SUFFIX = "_format"


def exporter(name: str) -> Exporter:
    modules = (module.name for module in pkgutil.iter_modules(__path__))
    formats = [module.removesuffix(_SUFFIX) for module in modules if module.endswith(_SUFFIX)]
    if name in formats:
        write: Exporter = importlib.import_module(f"{__name__}.{name}{_SUFFIX}").export
        return write
    of_benchmarks = {name: write for each in benchmarks().values() for name, write in each.exporters().items()}
    if name not in of_benchmarks:
        raise unknown_name("format", name, [*formats, *of_benchmarks])
    return of_benchmarks[name]
