"""Arguments that several functions take: one value or several, and the cap."""

import math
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


def check_cap(max_cost: float | None) -> None:
    if max_cost is not None and not (isinstance(max_cost, int | float) and 0 <= max_cost < math.inf):
        raise ConfigError(f"--max-cost is an amount of US dollars, 0 or more, not {max_cost!r}.")
