"""`python:MODULE:FUNCTION`: loading a user's function, and running it as a citation extractor."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import replace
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
from legal_assets.models.extractors.base import Extractor, cause_of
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
    # Declares a change that no file shows.
    revision: str | int | float | None = None
    # The version of a function that was passed to `evaluate`, and so has no file.
    passed: str | None = None


class PythonFunction(Extractor):
    def __init__(self, spec: ModelSpec, home: Home) -> None:
        super().__init__(spec, home)
        self.settings = parse_settings(FunctionSettings, spec)

    def find(self) -> tuple[Callable[[str], Any], Identity]:
        """The function, and the identity of its code."""
        module, _, attribute = self.spec.target.rpartition(":")
        if not module or not attribute:
            raise ConfigError(f"Name the model {self.spec.name} as python:MODULE:FUNCTION or python:FILE.py:FUNCTION.")
        folder = self.settings.folder.absolute()
        folders: tuple[Path, ...] = (folder,)
        if module.endswith(".py"):
            file = folder / Path(module).expanduser()
            if not file.is_file():
                raise ConfigError(f"The model {self.spec.name} cannot be loaded: there is no file {file}.")
            module, folders = file.stem, (file.parent, folder)
        declared = {path for pattern in self.settings.depends_on for path in _matching(folder, pattern)}
        try:
            with redirect_stdout(sys.stderr):
                imported = _import(module, folders, declared)
            function = attrgetter(attribute)(imported.module)
        except (Exception, SystemExit) as error:  # Importing runs the user's code.
            raise ConfigError(f"The model {self.spec.name} cannot be loaded: {cause_of(error)}") from error
        if not callable(function):
            raise ConfigError(f"The model {self.spec.name} is a {type(function).__name__}, which cannot be called.")
        revision = fingerprint(imported.version, versions.EXTRACTORS.value)
        return function, Identity("python", revision, {"function": f"{module}:{attribute}"})

    @cached_property
    def _loaded(self) -> tuple[Callable[[str], Any], Identity]:
        return self.find()

    @property
    def function(self) -> Callable[[str], Any]:
        return self._loaded[0]

    def identity(self) -> Identity:
        identity, revision = self._loaded[1], self.settings.revision
        return identity if revision is None else replace(identity, settings={**identity.settings, "revision": revision})

    def caveats(self) -> list[str]:
        unmatched = (each for each in self.settings.depends_on if not _matching(self.settings.folder, each))
        return [
            f"`depends_on` names {pattern}, which matches no file in {self.settings.folder}." for pattern in unmatched
        ]

    def load(self) -> None:
        self.identity()

    def extract(self, request: Request) -> Any:
        result = self.function(request.question)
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


def _matching(folder: Path, pattern: str) -> set[Path]:
    """A folder stands for the files in it."""
    found = folder.absolute().glob(pattern)
    return {path for each in found for path in (each.rglob("*") if each.is_dir() else [each]) if path.is_file()}
