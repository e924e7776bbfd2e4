"""Arguments that several functions take."""

import inspect
import reprlib
from collections.abc import Callable, Iterable
from functools import wraps
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from legal_assets.core.arguments import Location, Names, several, texts
from legal_assets.core.errors import ConfigError, unknown_name

__all__ = ["HomeArgument", "Location", "Names", "checking_calls", "path_or_none", "several", "texts"]

HomeArgument = str | Path | None

# So that NumPy's numbers and other libraries' paths pass.
_WIDER: dict[type, type] = {int: Integral, float: Real, Path: PathLike}


def path_or_none(given: Location | None) -> Path | None:
    return None if given is None else Path(given).expanduser()


def checking_calls(function: Callable[..., object]) -> Callable[..., object]:
    """The function, but a call that does not fit its signature raises ConfigError before anything is done."""
    signature, name = inspect.signature(function), function.__name__
    parameters = signature.parameters
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())

    @wraps(function)
    def checked(*values: object, **named: object) -> object:
        if not takes_any and (unknown := named.keys() - parameters.keys()):
            raise unknown_name(f"argument of {name}", min(unknown), parameters)
        try:
            given = signature.bind(*values, **named).arguments
        except TypeError as error:
            raise ConfigError(f"Wrong call of {name}: {error}.") from None
        for argument, value in given.items():
            parameter = parameters[argument]
            is_left_out = value is None and parameter.default == ()
            each = value if parameter.kind is parameter.VAR_POSITIONAL else [value]
            if not is_left_out and not all(_fits(one, parameter.annotation) for one in each):
                wanted = inspect.formatannotation(parameter.annotation).replace("collections.abc.", "")
                raise ConfigError(f"The argument {argument} of {name} takes {wanted}, not {reprlib.repr(value)}.")
        return function(*values, **named)

    return checked


def _fits(value: object, annotation: Any) -> bool:
    """Nothing is converted and no iterator is used up, as a validating library would do."""
    kind, inner = get_origin(annotation) or annotation, get_args(annotation)
    if kind is Any:
        return True
    if kind in (Union, UnionType):
        return any(_fits(value, each) for each in inner)
    if kind is Literal:  # The function names the choices.
        return isinstance(value, type(inner[0]))
    if kind is tuple:
        return isinstance(value, tuple | list) and len(value) == len(inner) and all(map(_fits, value, inner))
    if kind is Iterable and isinstance(value, list | tuple | set | bytes):
        return all(_fits(each, inner[0]) for each in value)
    return isinstance(value, _WIDER.get(kind, kind)) and not (isinstance(value, bool) and kind in (int, float))
