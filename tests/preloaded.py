"""What the process from which commands are forked does once, so that no command has to."""

import gc
import importlib
from pathlib import Path

import legal_assets
from legal_assets.cli import build_app
from legal_assets.store.schema import tables

_PACKAGE = Path(legal_assets.__file__).parent
_OWN = [*_PACKAGE.glob("api/*.py"), *_PACKAGE.glob("tasks/*/benchmark.py"), *_PACKAGE.glob("analysis/*.py")]

for name in (
    *(".".join(path.relative_to(_PACKAGE.parent).with_suffix("").parts) for path in _OWN if path.stem != "__init__"),
    "legal_assets.analysis.report.writing",
    "legal_assets.defs.launching",
    "legal_assets.models.openai.client",
    "dagster._core.storage.legacy_storage",
    "dagster._core.storage.runs",
    "dagster._core.storage.schedules",
    "openpyxl",
    "pandas",
    "ruamel.yaml",
    "scipy.special",
    "tests.prebuilt_instance",
    "upath",
):
    importlib.import_module(name)
build_app()
tables()
# A fork's collector would otherwise copy every page that holds one of these objects.
gc.freeze()
