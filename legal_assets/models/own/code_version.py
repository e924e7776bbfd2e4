"""The version of a function in memory: a hash of its code and of all the values that it refers to.

A pickle will not do. It names a module's function without its code, and holds line numbers and a notebook cell's name.
"""

import dis
import hashlib
import inspect
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from legal_assets.core.hashing import fingerprint
from legal_assets.models.extractors.user_code import files_hash, is_installed, source_files

_PLAIN = (str, bytes, int, float, complex, bool, type(None), PurePath)
_DEEPEST = 50
_ABSENT = ""
_LONGEST_UNHASHED = 100
_MOST_PICKLED_BYTES = 256 * 2**20
# Python and the standard library write these into a class.
_BOOKKEEPING = frozenset({"__dict__", "__weakref__", "__firstlineno__", "__slotnames__", "_abc_impl"})

# A variable, as the id of what holds it and its name.
_Variable = tuple[int, str]
# For a variable and the hash that a function's own calls left it with: the hash before them, and what holds it.
_before_calls: dict[tuple[_Variable, str], tuple[str, object]] = {}


def code_version(function: Callable[..., Any]) -> str:
    return _Walk().hash_of(function)


@contextmanager
def own_changes_ignored(function: Callable[..., Any]) -> Iterator[None]:
    """What a function changes while it answers, such as a counter or a cache, does not make it a new version."""
    before = _Walk()
    before.hash_of(function)
    try:
        yield
    finally:
        _Walk(restoring=before.variables).hash_of(function)


class _Walk:
    def __init__(self, restoring: Mapping[_Variable, str] | None = None) -> None:
        self._restoring = restoring
        self.variables: dict[_Variable, str] = {}
        # By id. The value is kept, so that no other one can get its id.
        self._seen: dict[int, tuple[str, object]] = {}
        self._depth = 0

    def hash_of(self, value: object) -> str:
        if isinstance(value, _PLAIN):
            return text if len(text := repr(value)) <= _LONGEST_UNHASHED else fingerprint(text)
        if id(value) not in self._seen and self._depth < _DEEPEST:
            self._seen[id(value)] = "circular", value
            self._depth += 1
            self._seen[id(value)] = fingerprint(type(value).__qualname__, self._parts(value)), value
            self._depth -= 1
        return self._seen.get(id(value), ("deep",))[0]

    def _variables(self, variables: Iterable[tuple[object, str, object]]) -> list[tuple[str, str]]:
        """The name and hash of each, given with what holds it. One that the function's calls made is left out."""
        hashes = []
        for holder, name, value in list(variables):
            variable, found = (id(holder), name), self.hash_of(value)
            if self._restoring is not None and (before := self._restoring.get(variable, _ABSENT)) != found:
                _before_calls[variable, found] = before, holder
            self.variables[variable] = _before_calls.get((variable, found), (found,))[0]
            hashes.append((name, self.variables[variable]))
        return [each for each in hashes if each[1] != _ABSENT]

    def _parts(self, value: Any) -> object:
        if isinstance(value, dict):
            return [(self.hash_of(key), self.hash_of(each)) for key, each in list(value.items())]
        if isinstance(value, list | tuple):
            return list(map(self.hash_of, value))
        if isinstance(value, set | frozenset):
            return sorted(map(self.hash_of, value))
        if isinstance(value, CodeType):
            return value.co_code.hex(), value.co_exceptiontable.hex(), value.co_names, self.hash_of(value.co_consts)
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, MethodType):
            return self.hash_of((value.__func__, value.__self__))
        if isinstance(value, partial):
            return self.hash_of((value.func, value.args, value.keywords, vars(value)))
        if isinstance(value, property):
            return self.hash_of(value.fget)
        if isinstance(value, ModuleType):
            return value.__name__
        if isinstance(value, type):
            return self._class(value)
        return self._instance(value)

    def _function(self, function: FunctionType) -> object:
        code = function.__code__
        cells = []
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # The variable has no value yet.
                cells.append((cell, name, cell.cell_contents))
        if _is_library_file(code.co_filename):
            # A library's decorator holds the user's function.
            wrapped = vars(function).get("__wrapped__"), [value for *_, value in cells if callable(value)]
            return function.__module__, function.__qualname__, self.hash_of(wrapped)
        instructions = list(_instructions(code))
        names = sorted({each.argval for each in instructions if each.opcode in dis.hasname})
        loaded = sorted({each.argval for each in instructions if each.opname in ("LOAD_GLOBAL", "LOAD_NAME")})
        scope = function.__globals__
        variables = [*cells, *((scope, name, scope[name]) for name in loaded if name in scope)]
        # Of the user's own modules, what the function reaches as MODULE.NAME. The list grows as it is read.
        modules: set[str] = set()
        for *_, value in variables:
            if isinstance(value, ModuleType) and value.__name__ not in modules and _is_own_module(value):
                modules.add(value.__name__)
                variables += [(vars(value), name, vars(value)[name]) for name in names if name in vars(value)]
        imported = sorted({each.argval for each in instructions if each.opname == "IMPORT_NAME" and each.argval})
        return (
            self.hash_of((code, function.__defaults__, function.__kwdefaults__)),
            self._variables(variables),
            self._attributes(function),
            [_source_hash(name) for name in imported],
        )

    def _class(self, kind: type) -> object:
        if not _is_own_module(sys.modules.get(kind.__module__)):
            return kind.__module__, kind.__qualname__
        return self.hash_of(kind.__bases__), self._attributes(kind)

    def _attributes(self, value: object) -> object:
        held = dict(getattr(value, "__dict__", {}))
        slots = (name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ()))
        held |= {name: getattr(value, name, None) for name in slots}
        return self._variables((value, name, each) for name, each in held.items() if name not in _BOOKKEEPING)

    def _instance(self, value: object) -> object:
        if _is_own_module(sys.modules.get(type(value).__module__)):
            return self.hash_of(type(value)), self._attributes(value)
        if inspect.getattr_static(value, "__wrapped__", None) is not None:
            return self.hash_of(value.__wrapped__)  # type: ignore[attr-defined]
        pickler = _HashingPickler(self.hash_of)
        try:
            pickler.dump(value)
        except _TooLargeError:
            pass
        except Exception:  # A client or a connection cannot be pickled, and each kind raises an error of its own.
            held = getattr(value, "__dict__", {}).items()
            return self._variables((value, name, each) for name, each in held if not name.startswith("_"))
        return pickler.digest.hash.hexdigest()


class _HashingPickler(pickle.Pickler):
    """For a library's object, which may hold functions and classes of the user's."""

    def __init__(self, hash_of: Callable[[object], str]) -> None:
        self.digest, self._hash_of = _Digest(), hash_of
        super().__init__(self.digest, protocol=5)

    def persistent_id(self, value: object) -> str | None:
        return self._hash_of(value) if isinstance(value, FunctionType | type) else None


class _TooLargeError(Exception):
    pass


class _Digest:
    """A file that keeps only the hash of its first bytes."""

    def __init__(self) -> None:
        self.hash, self._size = hashlib.sha256(), 0

    def write(self, chunk: Any) -> None:
        raw = pickle.PickleBuffer(chunk).raw()
        self.hash.update(raw)
        self._size += len(raw)
        if self._size > _MOST_PICKLED_BYTES:
            raise _TooLargeError


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _source_hash(module: str) -> str:
    """For a module that a function imports when it is called."""
    if module.partition(".")[0] in sys.stdlib_module_names:
        return module
    files, own = source_files(module, [])
    return files_hash(files) if own else module


def _is_library_file(name: str) -> bool:
    return name.startswith("<frozen") or is_installed(Path(name))


def _is_own_module(module: ModuleType | None) -> bool:
    """A notebook's module has no file, and neither has one that is built into Python."""
    if module is None or module.__name__ == "__main__":
        return True
    if module.__name__.partition(".")[0] in (*sys.stdlib_module_names, "legal_assets"):
        return False
    return not _is_library_file(getattr(module, "__file__", None) or "")
