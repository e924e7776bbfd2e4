"""Arguments that may be one value or several."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TypeVar

from legal_assets.core.errors import ConfigError

Value = TypeVar("Value")
Location = str | Path
Names = str | Iterable[str]


def several(given: Value | Iterable[Value] | None) -> list[Value]:
    """One value stands for a list of one. A text is never taken for its letters."""
    if given is None:
        return []
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(given)
    return [given]


def texts(name: str, given: Location | Iterable[Location] | None) -> list[str]:
    values: list[Location] = several(given)
    if wrong := [each for each in values if not isinstance(each, str | PathLike)]:
        raise ConfigError(f"{name} takes texts or paths, not {wrong[0]!r}.")
    return list(map(str, values))
