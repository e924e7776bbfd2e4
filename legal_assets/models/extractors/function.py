"""`python:MODULE:FUNCTION`: any callable that takes a text and returns its citations."""

from collections.abc import Callable
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from legal_assets.core import versions
from legal_assets.core.errors import ConfigError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.records import Request
from legal_assets.models.base import Identity, ModelSpec, Settings, parse_settings
from legal_assets.models.extractors.base import Extractor
from legal_assets.models.extractors.results import user_record
from legal_assets.models.extractors.user_code import files_hash, import_fresh, source_files


class _Import(NamedTuple):
    module: ModuleType
    read: set[Path]
    version: str


# A module is imported again only after a change, because importing may load a large model.
_imports: dict[tuple[str, tuple[Path, ...]], _Import] = {}


class FunctionSettings(Settings):
    # Where the module is looked for first.
    folder: Path = Path()
    # Files that the function reads when it is called, as globs within `folder`.
    depends_on: tuple[str, ...] = ()


class PythonFunction(Extractor):
    def __init__(self, spec: ModelSpec, home: Home) -> None:
        super().__init__(spec, home)
        self.settings = parse_settings(FunctionSettings, spec)
        module, _, self._attribute = spec.target.rpartition(":")
        if not module or not self._attribute:
            raise ConfigError(f"Name the model {spec.name} as python:MODULE:FUNCTION or python:FILE.py:FUNCTION.")
        folder = self.settings.folder.absolute()
        self._folders: tuple[Path, ...] = (folder,)
        self._module = module
        if module.endswith(".py"):
            file = folder / Path(module).expanduser()
            self._module, self._folders = file.stem, (file.parent, folder)

    @cached_property
    def _loaded(self) -> tuple[Callable[[str], Any], Identity]:
        folder = self.settings.folder.absolute()
        declared = {path for pattern in self.settings.depends_on for path in folder.glob(pattern)}
        try:
            imported = _import(self._module, self._folders, declared)
            function = attrgetter(self._attribute)(imported.module)
        except (Exception, SystemExit) as error:  # Importing runs the user's code.
            raise ConfigError(
                f"The model {self.spec.name} cannot be loaded: {type(error).__name__}: {error}"
            ) from error
        if not callable(function):
            raise ConfigError(f"The model {self.spec.name} is a {type(function).__name__}, which cannot be called.")
        revision = fingerprint(imported.version, versions.EXTRACTORS.value)
        return function, Identity("python", revision, {"function": f"{self._module}:{self._attribute}"})

    def identity(self) -> Identity:
        return self._loaded[1]

    def load(self) -> None:
        self.identity()

    def extract(self, request: Request) -> Any:
        result = self._loaded[0](request.question)
        # A generator does its work only when it is read, and that belongs to the document's time.
        return list(result) if hasattr(result, "__next__") else result

    def as_record(self, result: Any, request: Request) -> dict[str, Any]:
        return user_record(result)


def _import(module: str, folders: tuple[Path, ...], declared: set[Path]) -> _Import:
    files, own = source_files(module, folders)
    known = _imports.get((module, folders))
    if known is None or known.version != files_hash(files | declared | known.read):
        imported, read = import_fresh(module, folders, own)
        known = _imports[module, folders] = _Import(imported, read, files_hash(files | declared | read))
    return known
