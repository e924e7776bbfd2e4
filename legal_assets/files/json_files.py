"""JSON and JSON Lines, told apart by content and read one record at a time."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError
from legal_assets.files import limits
from legal_assets.files.text import read_chunks

# Files joined with `cat` keep their byte order marks between the records.
_VALUE_START = re.compile(r"[^\s\ufeff]")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
# A value or an error this near the end of the buffer may come from a number or an escape that was cut in two.
_MARGIN = 16
_CONTAINERS = frozenset({dict, list})


class _RepeatedKeyError(Exception):
    pass


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        for key, value in pairs:
            if record[key] != value:
                raise _RepeatedKeyError(key)
    return record


_DECODER = json.JSONDecoder(object_pairs_hook=_object)


class _Scanner:
    """A cursor in a file of JSON values, which holds little more than the current value in memory."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._chunks = read_chunks(path)
        self._text, self._position, self._ended = "", 0, False
        self.line = 1

    def peek(self) -> str:
        """Moves to the next character that is not blank and returns it, or nothing at the end of the file."""
        while not (found := _VALUE_START.search(self._text, self._position)):
            self._move_to(len(self._text))
            if self._ended:
                return ""
            self._read_more()
        self._move_to(found.start())
        return found.group()

    def take(self, character: str) -> bool:
        taken = self.peek() == character
        self._position += taken
        return taken

    def value(self) -> Any:
        self.peek()
        while (parsed := self._parse()) is None:
            self._check_length(len(self._text) - _MARGIN)
            self._read_more()
        value, end = parsed
        self._check_length(end)
        brackets = self._text.count("{", self._position, end) + self._text.count("[", self._position, end)
        if brackets > limits.MAX_NESTING and is_too_deep(value):
            raise self._nesting_error()
        if _ESCAPED_SURROGATE.search(self._text, self._position, end):
            # Half an emoji, as a cut-off reply can hold, cannot be stored. One stand-in for each keeps offsets right.
            value = json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
        self._move_to(end)
        return value

    def invalid(self, cause: str, lines_on: int = 0) -> InputError:
        if self._text.startswith(("```", "#", "//", "/*"), self._position):
            cause = "JSON allows no comment and no code fence"
        return InputError(self._path, f"is not valid JSON, or is cut off ({cause})", self.line + lines_on)

    def _parse(self) -> tuple[Any, int] | None:
        """The value at the cursor and its end, or None if more of the file is needed."""
        safe_end = len(self._text) - _MARGIN
        try:
            value, end = _DECODER.raw_decode(self._text, self._position)
        except json.JSONDecodeError as error:
            if not self._ended and (error.pos > safe_end or error.msg.startswith("Unterminated string")):
                return None
            raise self.invalid(
                error.msg.removesuffix(" at"), self._text.count("\n", self._position, error.pos)
            ) from error
        except _RepeatedKeyError as error:
            raise InputError(self._path, f"an object gives two values for the key {error}", self.line) from error
        except RecursionError as error:
            raise self._nesting_error() from error
        except ValueError as error:
            raise self.invalid("a number has too many digits") from error
        return (value, end) if self._ended or end <= safe_end else None

    def _read_more(self) -> None:
        """At least doubles what is held, so that parsing a long value again and again stays linear."""
        pieces, added = [self._text[self._position :]], 0
        for chunk in self._chunks:
            pieces.append(chunk)
            added += len(chunk)
            if added >= len(pieces[0]):
                break
        else:
            self._ended = True
        self._text, self._position = "".join(pieces), 0

    def _move_to(self, position: int) -> None:
        self.line += self._text.count("\n", self._position, position)
        self._position = position

    def _check_length(self, end: int) -> None:
        if end - self._position > limits.MAX_LINE_CHARACTERS:
            cause = f"a JSON value is longer than the limit of {limits.MAX_LINE_CHARACTERS:,} characters"
            raise InputError(self._path, cause, self.line)

    def _nesting_error(self) -> InputError:
        return InputError(self._path, f"is nested deeper than the limit of {limits.MAX_NESTING} levels", self.line)


def is_too_deep(value: Any) -> bool:
    level = [value] if type(value) in _CONTAINERS else []
    for _ in range(limits.MAX_NESTING):
        inner = chain.from_iterable(each.values() if type(each) is dict else each for each in level)
        level = [child for child in inner if type(child) in _CONTAINERS]
        if not level:
            return False
    return True


def read_json(path: Path) -> Any:
    """The file's one JSON value."""
    scanner = _Scanner(path)
    if not scanner.peek():
        raise InputError(path, "is empty")
    value = scanner.value()
    if scanner.peek():
        line = scanner.line
        scanner.value()
        raise InputError(path, "holds a second JSON value where one is expected", line)
    return value


def read_records(path: Path) -> Iterator[tuple[int, Any]]:
    """Each record of a JSON array or of JSON Lines, with the line on which it starts."""
    scanner = _Scanner(path)
    while scanner.peek():
        if not scanner.take("["):
            yield scanner.line, scanner.value()
            continue
        while not scanner.take("]"):
            yield scanner.line, scanner.value()
            if not scanner.take(",") and scanner.peek() != "]":
                raise scanner.invalid("Expecting ',' or ']'")
