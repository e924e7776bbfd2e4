"""The functions that this process has passed as models, and how a function takes its arguments."""

import inspect
import re
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath
from typing import Any

from legal_assets.core.errors import ConfigError
from legal_assets.core.hashing import fingerprint
from legal_assets.models.base import ModelSpec

PASSED = "passed"
_ITEM = "item"
_PLAIN = (str, int, float, PurePath, type(None))
_SHOWN_OF_SUMMARY = 6


@dataclass
class Passed:
    function: Callable[..., Any]
    # A hash of its source text and of the plain values that it was made with.
    summary: str
    # Whether its module knew it by its name when it was last passed.
    is_global: bool = False

    @property
    def revision(self) -> str | None:
        declared = (getattr(self.function, name, None) for name in ("revision", "version"))
        return next((str(each) for each in declared if isinstance(each, str | int | float | tuple)), None)


_passed: dict[str, Passed] = {}


def function_spec(function: Callable[..., Any]) -> ModelSpec:
    """A function is stored under its own name. A lambda or a partial has none, so a hash is added."""
    named: Any = function
    while isinstance(named, partial) and not hasattr(named, "__name__"):
        named = named.func
    own_name = str(getattr(named, "__name__", type(named).__name__))
    name = re.sub(r"[^\w.-]+", "", own_name)
    Caller(name, function)
    handle = next((key for key, each in _passed.items() if _is_same(each.function, function)), uuid.uuid4().hex)
    _passed.setdefault(handle, Passed(function, _summary(function, named))).is_global = _is_global(function)
    spec = ModelSpec(f"python:{name}", "python", name, {PASSED: handle})
    return spec if named is function and own_name != "<lambda>" else _with_summary(spec)


def named_apart(specs: Sequence[ModelSpec]) -> list[ModelSpec]:
    """Different functions of one name, such as two closures, get a hash, and a number if that is the same too."""

    def namesakes(spec: ModelSpec, among: Sequence[ModelSpec]) -> list[str]:
        handles = (each.settings.get(PASSED, "") for each in among if each.name == spec.name)
        return list(dict.fromkeys(handles)) if spec.settings.get(PASSED) in _passed else []

    hashed = [_with_summary(spec) if len(namesakes(spec, specs)) > 1 else spec for spec in specs]
    return [
        _renamed(spec, handles.index(spec.settings[PASSED]) + 1)
        if len(handles := namesakes(spec, hashed)) > 1
        else spec
        for spec in hashed
    ]


def passed_function(spec: ModelSpec) -> Passed:
    if (passed := _passed.get(spec.settings[PASSED])) is None:
        raise ConfigError(
            f"The model {spec.name} is a function that was passed to evaluate() in another process. "
            "Pass it again, or put it in a file and name it as python:FILE.py:FUNCTION."
        )
    if passed.is_global and not _is_global(passed.function):
        raise ConfigError(f"The function {spec.target} was defined again after it was passed. Pass the new one.")
    return passed


def _with_summary(spec: ModelSpec) -> ModelSpec:
    suffix = _passed[spec.settings[PASSED]].summary[:_SHOWN_OF_SUMMARY]
    return spec if spec.name.endswith(suffix) else _renamed(spec, suffix)


def _renamed(spec: ModelSpec, suffix: object) -> ModelSpec:
    return replace(spec, name=f"{spec.name}-{suffix}", target=f"{spec.target}-{suffix}")


def _is_same(known: object, function: object) -> bool:
    return known is function or (inspect.ismethod(known) and known == function)


def _is_global(function: Any) -> bool:
    scope = getattr(inspect.unwrap(function), "__globals__", {})
    return scope.get(getattr(function, "__qualname__", None)) is function


def _summary(function: Any, named: Any) -> str:
    source, values = "", [*getattr(function, "args", ()), *getattr(function, "keywords", {}).items()]
    with suppress(OSError, TypeError):  # A function that was typed at a prompt has no source text.
        source = inspect.getsource(named if inspect.isroutine(named) else type(named))
    if not inspect.isfunction(named):
        values += getattr(getattr(named, "__self__", named), "__dict__", {}).items()
    values += getattr(named, "__defaults__", None) or ()
    for cell in getattr(named, "__closure__", None) or ():
        with suppress(ValueError):  # The variable has no value yet.
            values.append(cell.cell_contents)
    return fingerprint(source, [repr(each) for each in values if _is_plain(each)])


def _is_plain(value: object) -> bool:
    return all(map(_is_plain, value)) if isinstance(value, tuple) else isinstance(value, _PLAIN)


class Caller:
    """Gives a function the prompt's text, the item, or both, as its parameters ask."""

    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self._function = function
        self._by_name: dict[str, str]
        try:
            parameters = inspect.signature(function).parameters
            outermost = inspect.signature(function, follow_wrapped=False)
        except (TypeError, ValueError):  # Some built-in functions declare none.
            self._positional, self._by_name = ["prompt"], {}
            return
        self._positional, self._by_name = _roles(parameters)
        try:
            outermost.bind(*self._positional, **self._by_name)
        except TypeError as error:
            raise ConfigError(
                f"The function {name} must take the prompt's text as its one argument, "
                f"with or without a parameter named `item`: {error}."
            ) from None

    @property
    def takes_item(self) -> bool:
        return _ITEM in (*self._positional, *self._by_name)

    def __call__(self, prompt: str, item: object) -> Any:
        given = {"prompt": prompt, _ITEM: item}
        by_name = {name: given[role] for name, role in self._by_name.items()}
        return self._function(*(given[role] for role in self._positional), **by_name)


def _roles(parameters: Mapping[str, inspect.Parameter]) -> tuple[list[str], dict[str, str]]:
    """What is passed by position, and what is passed under each name."""
    if _ITEM not in parameters:
        return ["prompt"], {}
    first = next(iter(parameters.values()))
    if first.name != _ITEM and first.kind is not first.KEYWORD_ONLY:
        by_position = parameters[_ITEM].kind is first.POSITIONAL_ONLY
        return (["prompt", _ITEM], {}) if by_position else (["prompt"], {_ITEM: _ITEM})
    named = (each for each in parameters.values() if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD))
    wanting = [each.name for each in named if each.name == "prompt" or each.default is each.empty]
    by_name = dict.fromkeys([name for name in wanting if name != _ITEM][:1], "prompt")
    return ([], by_name | {_ITEM: _ITEM}) if first.kind is first.KEYWORD_ONLY else ([_ITEM], by_name)
