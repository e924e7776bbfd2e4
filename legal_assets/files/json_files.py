"""JSON and JSON Lines, told apart by content and read one record at a time.

The standard decoder does the parsing. ijson gives no line numbers, and refuses the NaN that Python and pandas write.
"""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError
from legal_assets.core.regexes import lazy_regex
from legal_assets.files import limits
from legal_assets.files.text import read_chunks

# Files joined with `cat` keep their byte order marks between the records.
_VALUE_START = lazy_regex(r"[^\s\ufeff]")
_ESCAPED_SURROGATE = lazy_regex(r"\\u[dD][89a-fA-F]")
# A value or an error this near the end of the buffer may come from a number or an escape that was cut in two.
_MARGIN = 16


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs) and (repeated := [key for key, value in pairs if record[key] != value]):
        raise KeyError(repeated[0])
    return record


_DECODER = json.JSONDecoder(object_pairs_hook=_object)


class _Scanner:
    """A cursor in a file of JSON values, which holds little more than the current value in memory."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self._path, self._chunks = path, read_chunks(path, encoding=encoding)
        self._text, self._position, self._ended, self.line = "", 0, False, 1

    def peek(self) -> str:
        """Moves to the next character that is not blank and returns it, or nothing at the end of the file."""
        while not (found := _VALUE_START.search(self._text, self._position)) and not self._ended:
            self._move_to(len(self._text))
            self._read_more()
        self._move_to(found.start() if found else len(self._text))
        return found.group() if found else ""

    def take(self, character: str) -> bool:
        taken = self.peek() == character
        self._position += taken
        return taken

    def value(self) -> Any:
        self.peek()
        while (parsed := self._parse()) is None and len(self._text) - self._position <= limits.MAX_LINE_CHARACTERS:
            self._read_more()
        if parsed is None or parsed[1] - self._position > limits.MAX_LINE_CHARACTERS:
            raise self._error(f"a JSON value is longer than the limit of {limits.MAX_LINE_CHARACTERS:,} characters")
        value, source = parsed[0], self._text[self._position : parsed[1]]
        if source.count("{") + source.count("[") > limits.MAX_NESTING and is_too_deep(value):
            raise self._error(f"is nested deeper than the limit of {limits.MAX_NESTING} levels")
        if _ESCAPED_SURROGATE.search(source):
            # Half an emoji, as a cut-off reply can hold, cannot be stored. One stand-in for each keeps offsets right.
            value = json.loads(re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(value, ensure_ascii=False)))
        self._move_to(parsed[1])
        return value

    def invalid(self, cause: str, lines_on: int = 0) -> InputError:
        if self._text.startswith(("```", "#", "//", "/*"), self._position):
            cause = "JSON allows no comment and no code fence"
        return self._error(f"is not valid JSON, or is cut off ({cause})", lines_on)

    def _error(self, cause: str, lines_on: int = 0) -> InputError:
        return InputError(self._path, cause, self.line + lines_on)

    def _parse(self) -> tuple[Any, int] | None:
        """The value at the cursor and its end, or None if more of the file is needed."""
        safe_end = len(self._text) - _MARGIN
        try:
            value, end = _DECODER.raw_decode(self._text, self._position)
        except json.JSONDecodeError as error:
            if not self._ended and (error.pos > safe_end or error.msg.startswith("Unterminated string")):
                return None
            lines_on = self._text.count("\n", self._position, error.pos)
            raise self.invalid(error.msg.removesuffix(" at"), lines_on) from error
        except KeyError as error:
            raise self._error(f"an object gives two values for the key {error.args[0]}") from error
        except RecursionError as error:
            raise self._error(f"is nested deeper than the limit of {limits.MAX_NESTING} levels") from error
        except ValueError as error:
            raise self.invalid("a number has too many digits") from error
        return (value, end) if self._ended or end <= safe_end else None

    def _read_more(self) -> None:
        """At least doubles what is held, so that parsing a long value again and again stays linear."""
        pieces, added = [self._text[self._position :]], 0
        while added <= len(pieces[0]) and not self._ended:
            pieces.append(next(self._chunks, ""))
            added, self._ended = added + len(pieces[-1]), not pieces[-1]
        self._text, self._position = "".join(pieces), 0

    def _move_to(self, position: int) -> None:
        self.line += self._text.count("\n", self._position, position)
        self._position = position


def is_too_deep(value: Any) -> bool:
    level = [value] if type(value) in (dict, list) else []
    for _ in range(limits.MAX_NESTING):
        inner = chain.from_iterable(each.values() if type(each) is dict else each for each in level)
        if not (level := [child for child in inner if type(child) in (dict, list)]):
            return False
    return True


def read_json(path: Path) -> Any:
    """The file's one JSON value."""
    scanner = _Scanner(path)
    if not scanner.peek():
        raise InputError(path, "is empty")
    value = scanner.value()
    if scanner.peek():
        line, _ = scanner.line, scanner.value()
        raise InputError(path, "holds a second JSON value where one is expected", line)
    return value


def read_records(path: Path, encoding: str | None = None) -> Iterator[tuple[int, Any]]:
    """Each record of a JSON array or of JSON Lines, with the line on which it starts."""
    scanner = _Scanner(path, encoding)
    while scanner.peek():
        if not scanner.take("["):
            yield scanner.line, scanner.value()
            continue
        while not scanner.take("]"):
            yield scanner.line, scanner.value()
            if not scanner.take(",") and scanner.peek() != "]":
                raise scanner.invalid("Expecting ',' or ']'")
