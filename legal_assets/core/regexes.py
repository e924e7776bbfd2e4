"""Regular expressions that are compiled when they are first used."""

import re
from typing import Any, AnyStr, cast


class _LazyRegex:
    def __init__(self, pattern: Any, flags: int) -> None:
        self._arguments = pattern, flags

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # `copy` and `pickle` look for such names before the arguments are set.
            raise AttributeError(name)
        # Kept, so that later calls go straight to the compiled pattern's method.
        value = vars(self)[name] = getattr(re.compile(*self._arguments), name)
        return value


def lazy_regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """For a module's constants, most of which a command never uses. Call its methods; `re.sub` does not take it."""
    return cast("re.Pattern[AnyStr]", _LazyRegex(pattern, flags))
