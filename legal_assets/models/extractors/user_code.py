"""A user's own code: which files it consists of, and importing it fresh."""

import ast
import importlib
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from importlib.machinery import PathFinder, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from legal_assets.core.hashing import file_sha256, fingerprint

# Beyond this, a file is weights, and its size and time stand for its content.
_MOST_HASHED_BYTES = 8_000_000
_INSTALLED = tuple({sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")})
_listeners: list[set[Path]] = []


def files_hash(paths: Iterable[Path]) -> str:
    stamps: list[object] = []
    for path in sorted(paths):
        with suppress(OSError):
            status = path.stat()
            large = status.st_size > _MOST_HASHED_BYTES
            stamps.append((path.name, (status.st_size, status.st_mtime_ns) if large else file_sha256(path)))
    return fingerprint(stamps)


def package_hash(name: str) -> str:
    return files_hash(_files(_roots(name, [])))


def source_files(module: str, folders: Sequence[Path]) -> tuple[set[Path], set[str]]:
    """The files of the module's package and of all that it imports, even within functions, and the user's own names.

    An installed library is not followed. Its entry file stands for it, which changes with nearly every release.
    """
    top = module.partition(".")[0]
    files: set[Path] = set()
    own, seen, waiting = set(), {top, "legal_assets", *sys.stdlib_module_names}, [top]
    while waiting:
        name = waiting.pop()
        roots = _roots(name, folders)
        installed = any(map(is_installed, roots))
        if installed and name != top:
            files.update(root / "__init__.py" if root.is_dir() else root for root in roots)
            continue
        own |= set() if installed else {name}
        for path in _files(roots):
            files.add(path)
            unseen = _imported_names(path) - seen if path.suffix == ".py" else set()
            seen |= unseen
            waiting += unseen
    return files, own


def _roots(name: str, folders: Sequence[Path]) -> list[Path]:
    spec = PathFinder.find_spec(name, [str(folder) for folder in folders])
    # A bare folder of that name gives way to an installed package, as it does in an import.
    if spec is None or spec.origin is None:
        with suppress(ImportError, ValueError):
            spec = find_spec(name) or spec
    return [Path(each) for each in spec.submodule_search_locations or [spec.origin or ""] if each] if spec else []


def _files(roots: Sequence[Path]) -> Iterator[Path]:
    for root in roots:
        for path in root.rglob("*") if root.is_dir() else [root]:
            if path.is_file() and not any(
                part.startswith((".", "__pycache__")) for part in path.relative_to(root).parts
            ):
                yield path


def is_installed(path: Path) -> bool:
    return any(path.is_relative_to(folder) for folder in _INSTALLED) or "site-packages" in path.parts


def _imported_names(path: Path) -> set[str]:
    names: set[str] = set()
    with suppress(SyntaxError, ValueError):  # Importing it will name the cause.
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.add(node.module)
    return {name.partition(".")[0] for name in names}


def import_fresh(module: str, folders: Sequence[Path], own: set[str]) -> tuple[ModuleType, set[Path]]:
    """The module as its source is now, and the files of the user's that were read while importing it."""
    for name in [name for name in sys.modules if name.partition(".")[0] in own]:
        del sys.modules[name]
    sys.path[:0] = [str(folder) for folder in folders]
    sys.meta_path[:] = [_FromSource(own), *(each for each in sys.meta_path if not isinstance(each, _FromSource))]
    importlib.invalidate_caches()
    with _files_read() as read:
        imported = importlib.import_module(module)
    kept = (path for path in read if path.suffix != ".pyc" and any(map(path.is_relative_to, folders)))
    return imported, {path for path in kept if not is_installed(path)}


class _SourceOnly(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class _FromSource:
    """Passes over bytecode, which Python trusts even after an edit of the same length within the same second."""

    def __init__(self, names: set[str]) -> None:
        self._names = names

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        spec = PathFinder.find_spec(name, path) if name.partition(".")[0] in self._names else None
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _SourceOnly(name, spec.origin)
            return spec
        return None


@contextmanager
def _files_read() -> Iterator[set[Path]]:
    _listen()
    _listeners.append(set())
    try:
        yield _listeners[-1]
    finally:
        _listeners.pop()


@cache
def _listen() -> None:
    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if _listeners and event == "open" and arguments[1] == "r" and isinstance(arguments[0], str | Path):
            _listeners[-1].add(Path(arguments[0]).absolute())

    sys.addaudithook(on_event)
