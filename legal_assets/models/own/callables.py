"""The functions that this process has passed as models."""

import inspect
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from legal_assets.core.errors import ConfigError
from legal_assets.models.base import ModelSpec
from legal_assets.models.own.code_version import code_version

PASSED = "passed"
_SHOWN_OF_VERSION = 6
_by_version: dict[str, Callable[[str], Any]] = {}


def function_spec(function: Callable[[str], Any]) -> ModelSpec:
    """A function is stored under its own name. A lambda or a partial has none, so its version is added."""
    named: Any = function
    while isinstance(named, partial) and not hasattr(named, "__name__"):
        named = named.func
    own_name = str(getattr(named, "__name__", type(named).__name__))
    name = re.sub(r"[^\w.-]+", "", own_name)
    _check_arguments(name, function)
    version = code_version(function)
    _by_version[version] = function
    spec = ModelSpec(f"python:{name}", "python", name, {PASSED: version})
    return spec if named is function and own_name != "<lambda>" else with_version_in_name(spec)


def with_version_in_name(spec: ModelSpec) -> ModelSpec:
    name = f"{spec.target}-{spec.settings[PASSED][:_SHOWN_OF_VERSION]}"
    return ModelSpec(f"python:{name}", spec.backend, name, spec.settings)


def passed_function(version: str) -> Callable[[str], Any] | None:
    return _by_version.get(version)


def has_changed(version: str) -> bool:
    """Whether a function of this process now has another version. Running a notebook's cell again replaces it."""
    function = _by_version[version]
    now = getattr(function, "__globals__", {}).get(getattr(function, "__qualname__", None), function)
    return version not in (code_version(now), code_version(inspect.unwrap(now)))


def _check_arguments(name: str, function: Callable[[str], Any]) -> None:
    try:
        signature = inspect.signature(function, follow_wrapped=False)
    except (TypeError, ValueError):  # Some built-in functions declare none.
        return
    try:
        signature.bind("")
    except TypeError as error:
        raise ConfigError(f"The function {name} must take the prompt's text as its one argument: {error}.") from None
