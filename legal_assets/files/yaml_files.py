"""Settings files: strict YAML whose every error names its line."""

import difflib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from legal_assets.core.errors import InputError
from legal_assets.files import limits
from legal_assets.files.text import read_text

Model = TypeVar("Model", bound=BaseModel)

_MOST_VALUES = 200_000
_LAYOUT = re.compile(r"^[ \xa0]*(?:-[ \xa0]+)?(?:[\w.-]+:[ \xa0]+)?", re.MULTILINE)
_HINTS = {
    "'\\t'": "indent with spaces, not tabs",
    "'`'": "remove the code fence",
    "unhashable key": "put a value that starts with {{ in quotes",
}
_MERGE = "tag:yaml.org,2002:merge"
_SURROGATE = re.compile("[\ud800-\udfff]")
# Close to YAML 1.2. Under PyYAML's own rules `No` is a boolean, `010` is 8, `1:30` is 90 and `1e-5` is a string.
_SCALARS = {
    "null": "~|null|Null|NULL|",
    "bool": "true|True|TRUE|false|False|FALSE",
    "int": "[-+]?(0|[1-9][0-9]{0,99})",
    "float": r"[-+]?(([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]{1,2})",
    "merge": "<<",
}


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        None: [(f"tag:yaml.org,2002:{tag}", re.compile(f"(?:{form})$")) for tag, form in _SCALARS.items()]
    }


@dataclass(frozen=True)
class YamlFile:
    path: Path
    # None for a file that holds nothing but comments.
    value: Any
    _root: yaml.Node | None

    def line(self, *place: str | int) -> int | None:
        """The line of the key or list entry at that place, or of the nearest one around it."""
        node, line = self._root, None
        for step in place:
            if isinstance(node, yaml.MappingNode):
                entries = {str(key.value): (key, value) for key, value in node.value}
            elif isinstance(node, yaml.SequenceNode):
                entries = {str(index): (value, value) for index, value in enumerate(node.value)}
            else:
                break
            if str(step) in entries:
                start, node = entries[str(step)]
                line = start.start_mark.line + 1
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
            where = (*place, *first["loc"])
            if first["type"] == "extra_forbidden":
                cause = _unknown_key(str(where[-1]), model.model_fields if len(first["loc"]) == 1 else ())
            else:
                cause = _placed(where, first["msg"].removeprefix("Value error, "))
            raise self.error(cause, *where) from error


def _unknown_key(key: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(key.lower(), list(known), n=1)
    return f"unknown key {key!r}" + (f"; did you mean {close[0]!r}?" if close else "")


def _placed(place: Sequence[str | int], message: str) -> str:
    return f"{'.'.join(map(str, place))}: {message}" if place else message


def read_yaml(path: Path) -> YamlFile:
    text = read_text(path, limits.MAX_YAML_BYTES)
    # Text copied from a web page has no-break spaces, which YAML would take for part of a key or a value.
    text = _LAYOUT.sub(lambda found: found.group().replace("\xa0", " "), text)
    try:
        loader = _Loader(text)
        root = loader.get_single_node()
        if root is None:
            return YamlFile(path, None, None)
        _check_nodes(path, root)
        return YamlFile(path, loader.construct_document(root), root)
    except yaml.MarkedYAMLError as error:
        cause = " ".join(filter(None, (error.context, error.problem)))
        hint = next((f"; {advice}" for sign, advice in _HINTS.items() if sign in cause), "")
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(path, f"is not valid YAML ({cause}){hint}", line) from error
    except yaml.reader.ReaderError as error:
        raise InputError(path, "holds a control character", text.count("\n", 0, error.position) + 1) from error
    except RecursionError as error:
        raise InputError(path, f"is nested deeper than the limit of {limits.MAX_NESTING} levels") from error
    except (ValueError, KeyError, AttributeError, OverflowError) as error:
        raise InputError(path, f"holds a value that does not suit its tag ({error})") from error


def _check_nodes(path: Path, root: yaml.Node) -> None:
    """Follows aliases as a reader of the value would, so a few lines cannot stand for billions of values."""
    waiting, seen = [(root, 0)], 0
    while waiting:
        node, depth = waiting.pop()
        seen += 1
        if depth > limits.MAX_NESTING:
            cause = f"is nested deeper than the limit of {limits.MAX_NESTING} levels"
            raise InputError(path, cause, node.start_mark.line + 1)
        if seen > _MOST_VALUES:
            raise InputError(path, f"holds more than the limit of {_MOST_VALUES:,} values, with its aliases expanded")
        if isinstance(node, yaml.MappingNode):
            _refuse_repeated_keys(path, node)
            waiting += [(child, depth + 1) for pair in node.value for child in pair]
        elif isinstance(node, yaml.SequenceNode):
            waiting += [(child, depth + 1) for child in node.value]
        else:
            node.value = _SURROGATE.sub("\ufffd", _joined_surrogates(node.value))


def _joined_surrogates(text: str) -> str:
    """PyYAML leaves the two escapes of an emoji, as JSON writes them, apart."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _refuse_repeated_keys(path: Path, mapping: yaml.MappingNode) -> None:
    lines: dict[str, int] = {}
    for key, _ in mapping.value:
        if isinstance(key, yaml.ScalarNode) and key.tag != _MERGE:
            line = key.start_mark.line + 1
            if key.value in lines:
                raise InputError(path, f"the key {key.value!r} was already given on line {lines[key.value]}", line)
            lines[key.value] = line
