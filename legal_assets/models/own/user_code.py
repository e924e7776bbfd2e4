"""Importing a user's code as it is now, even in a process that has imported it before."""

import importlib
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import cache_from_source
from pathlib import Path
from types import ModuleType

from legal_assets.core.hashing import file_sha256, fingerprint

# Beyond this, a file is weights, and its size and time stand for its content.
_MOST_HASHED_BYTES = 8_000_000
_INSTALLED = tuple({sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")})


def cause_of(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".encode(errors="replace").decode()


def files_hash(paths: Iterable[Path]) -> str:
    stamps: list[object] = []
    for path in sorted(paths):
        with suppress(OSError):
            status = path.stat()
            large = status.st_size > _MOST_HASHED_BYTES
            stamps.append((path.name, (status.st_size, status.st_mtime_ns) if large else file_sha256(path)))
    return fingerprint(stamps)


def files_in(path: Path) -> list[Path]:
    """The file itself, or a folder's files without hidden ones and bytecode."""
    return [
        each
        for each in (path.rglob("*") if path.is_dir() else [path])
        if each.is_file() and not any(part.startswith((".", "__pycache__")) for part in each.relative_to(path).parts)
    ]


def user_modules() -> dict[str, ModuleType]:
    """The imported modules that are no part of Python, of an installed library or of this package."""
    modules = sys.modules.copy()  # Another thread or a finalizer can import while it is read.
    found = {name: module for name, module in modules.items() if _is_user_file(_file_of(module))}
    packages = {name.partition(".")[0] for name in found} - {"__main__", "__mp_main__", "legal_assets"}
    # A library may keep generated modules outside its own folder.
    packages -= {name for name in packages if name not in found and _file_of(modules.get(name))}
    return {name: module for name, module in modules.items() if name.partition(".")[0] in packages}


def files_of(modules: Iterable[ModuleType]) -> set[Path]:
    return {Path(file) for module in modules if (file := _file_of(module))}


def _file_of(module: object) -> str:
    # Some libraries' modules import more as soon as any attribute is read.
    return str(object.__getattribute__(module, "__dict__").get("__file__") or "") if _is_module(module) else ""


def _is_module(value: object) -> bool:
    return issubclass(type(value), ModuleType)


def _is_user_file(file: str) -> bool:
    is_installed = file.startswith(_INSTALLED) or "site-packages" in file or "dist-packages" in file
    return file.endswith(".py") and not is_installed and Path(file).is_absolute()


@contextmanager
def fresh_imports(folders: Sequence[Path], entry: Path | None) -> Iterator[None]:
    """Inside, each of the user's modules is read from its source when it is imported, also during a call."""
    set_aside, wrote_no_bytecode = user_modules(), sys.dont_write_bytecode
    for name in set_aside:
        del sys.modules[name]
    # Python trusts bytecode even after an edit of the same length within the same second.
    for file in files_of(set_aside.values()) | ({entry} if entry else set()):
        with suppress(OSError):
            Path(cache_from_source(file)).unlink()
    first = [str(folder) for folder in folders]
    sys.path[:] = [*first, *(each for each in sys.path if each not in first)]
    importlib.invalidate_caches()
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.dont_write_bytecode = wrote_no_bytecode
        # The calling program keeps its modules, except the packages that were imported anew.
        sys.modules.update({name: each for name, each in set_aside.items() if name.split(".")[0] not in sys.modules})
