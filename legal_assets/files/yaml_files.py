"""Settings files: strict YAML whose every error names its line."""

import difflib
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from legal_assets.core.errors import InputError
from legal_assets.core.regexes import lazy_regex
from legal_assets.files import limits
from legal_assets.files.text import read_text

Model = TypeVar("Model", bound=BaseModel)

_LAYOUT = lazy_regex(r"^[ \xa0]*(?:-[ \xa0]+)?(?:[\w.-]+:[ \xa0]+)?", re.MULTILINE)
_CAUSES = {
    # The library's own message would show both values, and one may be an API key.
    'duplicate key "(.*?)"': r"the key '\1' was already given",
    "unacceptable character": "holds a control character",
    "recursion|depth": f"is nested deeper than the limit of {limits.MAX_NESTING} levels",
    r"'\\t'": "is not valid YAML; indent with spaces, not tabs",
    "'`'": "is not valid YAML; remove the code fence",
}
_WHOLE = lazy_regex("[-+]?(0|[1-9][0-9]{0,99})")
_FRACTION = lazy_regex(r"[-+]?(([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]{1,2})")


@dataclass(frozen=True)
class YamlFile:
    path: Path
    # None for a file that holds nothing but comments.
    value: Any
    _marked: Any

    def line(self, *place: str | int) -> int | None:
        """The line of the key or list entry at that place, or of the nearest one around it."""
        node, line = self._marked, None
        for step in place:
            marks = (node.lc.data or {}) if hasattr(node, "lc") else {}
            if (key := next((key for key in marks if str(key) == str(step)), None)) is not None:
                node, line = node[key], marks[key][0] + 1
        return line

    def error(self, cause: str, *place: str | int) -> InputError:
        return InputError(self.path, cause, self.line(*place))

    def validate(self, model: type[Model], value: Any, *place: str | int) -> Model:
        """Checks `value`, which stands at `place` in this file, against a pydantic model."""
        try:
            return model.model_validate(value)
        except ValidationError as error:
            # A mistyped key also makes the right one missing, and is the better thing to report.
            first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
            where, cause = (*place, *first["loc"]), first["msg"].removeprefix("Value error, ")
            if first["type"] == "extra_forbidden":
                key, known = str(where[-1]), list(model.model_fields) if len(first["loc"]) == 1 else []
                close = difflib.get_close_matches(key.lower(), known, n=1)
                cause = f"unknown key {key!r}" + (f"; did you mean {close[0]!r}?" if close else "")
            elif where:
                cause = f"{'.'.join(map(str, where))}: {cause}"
            raise self.error(cause, *where) from error


def _as_typed(_: object, node: Any) -> Any:
    """`010`, `1_000` and `2024-01-31` stay text, because they are more often names than numbers."""
    text = node.value
    return int(text) if _WHOLE.fullmatch(text) else float(text) if _FRACTION.fullmatch(text) else text


@cache
def _constructor() -> Any:
    from ruamel.yaml.constructor import RoundTripConstructor

    constructor: Any = type("Constructor", (RoundTripConstructor,), {})
    for tag in ("int", "float", "timestamp", "value"):
        constructor.add_constructor(f"tag:yaml.org,2002:{tag}", _as_typed)
    # The library marks each fold of a `>` block with a bell character.
    constructor.add_constructor("tag:yaml.org,2002:str", lambda _, node: node.value.replace("\a", ""))
    constructor.add_constructor("tag:yaml.org,2002:bool", lambda _, node: node.value.lower() in ("true", "yes", "on"))
    return constructor


def read_yaml(path: Path) -> YamlFile:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    # Text copied from a web page has no-break spaces, which YAML would take for part of a key or a value.
    text = _LAYOUT.sub(lambda found: found.group().replace("\xa0", " "), read_text(path, limits.MAX_YAML_BYTES))
    loader = YAML()
    loader.Constructor, loader.max_depth = _constructor(), limits.MAX_NESTING
    try:
        with warnings.catch_warnings(action="ignore"):
            marked = loader.load(text)
        return YamlFile(path, _plain(marked, count()), marked)
    except (YAMLError, ValueError, TypeError, AssertionError, RecursionError) as error:
        cause, mark = getattr(error, "problem", None) or str(error), getattr(error, "problem_mark", None)
        known = (found.expand(ours) for sign, ours in _CAUSES.items() if (found := re.search(sign, cause)))
        line = mark.line + 1 if mark else text.count("\n", 0, at) + 1 if (at := getattr(error, "position", 0)) else None
        raise InputError(path, next(known, f"is not valid YAML ({cause})"), line) from error


def _plain(value: Any, seen: Iterator[int]) -> Any:
    """Without the library's own types. Aliases are counted as they are followed, or a few lines could be billions."""
    if next(seen) > limits.MAX_YAML_VALUES:
        raise ValueError(f"more than the limit of {limits.MAX_YAML_VALUES:,} values, with its aliases expanded")
    if getattr(getattr(value, "tag", None), "value", None):
        raise ValueError(f"the tag {value.tag} is not allowed")
    if isinstance(value, dict):
        if not all(key is None or isinstance(key, str | int | float) for key in value):
            raise ValueError("a key is a list or a mapping; put a value that starts with {{ in quotes")
        return {_plain(key, seen): _plain(each, seen) for key, each in value.items()}
    if isinstance(value, list):
        return [_plain(each, seen) for each in value]
    # This joins the two escapes of an emoji, as JSON writes them.
    return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace") if isinstance(value, str) else value
